"""The right to fit a project, which one collector holds at a time."""

import secrets
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any, Self

from sqlalchemy import Connection, insert, select, update

from ..store import EventStore
from .tables import fits

CLAIM_SECONDS = 15  # unless renewed, so that a collector that dies soon frees it


class Cancelled(Exception):
    """A worker was erased, the settings changed, or another collector took over."""


@dataclass(frozen=True)
class Claim:
    project_id: int
    token: str
    revision: int

    @classmethod
    def take(cls, store: EventStore, project_id: int) -> Self | None:
        own = fits.c.project_id == project_id
        with store.write() as connection:
            fit = connection.execute(select(fits.c.revision, fits.c.busy_until).where(own)).first()
            if fit and (fit.busy_until or 0) > time.time():
                return None
            if not fit:
                connection.execute(insert(fits).values(project_id=project_id, revision=0))
            claim = cls(project_id, secrets.token_hex(8), fit.revision if fit else 0)
            held = {"claim": claim.token, "busy_until": time.time() + CLAIM_SECONDS}
            connection.execute(update(fits).where(own).values(held))
        return claim

    def writing(self, store: EventStore) -> AbstractContextManager[Connection]:
        """A write transaction while the claim stands. It renews the claim."""
        return self._setting(store)

    def renew(self, store: EventStore) -> None:
        with self.writing(store):
            pass

    def publishing(
        self,
        store: EventStore,
        release: str,
        batch: int,
        started: float,
        overview: dict[str, Any] | None,
    ) -> AbstractContextManager[Connection]:
        """The write that records a finished fit, which saw the events up to `batch`."""
        return self._setting(
            store,
            fitted_batch=batch,
            fitted_revision=self.revision,
            fitted_release=release,
            fitted_at=started,
            overview=overview,
        )

    def releasing(
        self, store: EventStore, rest: float, error: str | None
    ) -> AbstractContextManager[Connection]:
        """The write that gives up the claim. No one can take another for `rest` seconds."""
        return self._setting(store, claim=None, busy_until=time.time() + rest, error=error)

    @contextmanager
    def _setting(self, store: EventStore, **values: Any) -> Iterator[Connection]:
        own = fits.c.project_id == self.project_id, fits.c.claim == self.token
        values.setdefault("busy_until", time.time() + CLAIM_SECONDS)
        with store.write() as connection:
            if not connection.execute(update(fits).where(*own).values(values)).rowcount:
                raise Cancelled
            yield connection
