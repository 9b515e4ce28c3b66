"""Store events, and count the answers among them toward their jobs in the same transaction."""

import logging
from collections.abc import Sequence

from sqlalchemy import Connection
from sqlalchemy.exc import OperationalError

from crowdtell.schema import Batch
from crowdtell.schema.events import Page, Submit

from ..store import Project
from ..store.append import append
from .pool import record_submits

log = logging.getLogger(__name__)


def receive(connection: Connection, arrivals: Sequence[tuple[Project, Batch]]) -> list[int | None]:
    """Returns each batch's count of new events, or None if its worker is erased."""
    stored = append(connection, arrivals)
    submits = [
        (project, new.page, event)
        for (project, _), new in zip(arrivals, stored, strict=True)
        if new is not None
        for event in new.events
        if isinstance(event, Submit)
    ]
    if submits:
        _count_toward_jobs(connection, submits)
    return [None if new is None else len(new.events) for new in stored]


def _count_toward_jobs(connection: Connection, submits: list[tuple[Project, Page, Submit]]) -> None:
    """A fault in a hosted job's bookkeeping is undone and logged, so it never costs an event."""
    try:
        with connection.begin_nested():
            record_submits(connection, submits)
    except OperationalError:
        raise  # the database is at fault, so nothing may be acknowledged
    except Exception:
        if len(submits) == 1:
            log.exception("An answer was stored, but could not be counted toward its job")
            return
        for submit in submits:
            _count_toward_jobs(connection, [submit])
