"""The right to fit a project, which one collector holds at a time."""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, Self

from sqlalchemy import Connection, insert, select, update

from crowdtell.collector import Store
from crowdtell.collector.hosted.tables import fits

RELEASE = version("crowdtell")
CLAIM_SECONDS = 15  # unless renewed, so that a collector that dies soon frees it


class Cancelled(Exception):
    """A worker was erased, the settings changed, or another collector took over."""


@dataclass(frozen=True)
class Claim:
    project_id: int
    token: str
    revision: int

    @classmethod
    def take(cls, store: Store, project_id: int) -> Self | None:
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

    @contextmanager
    def writing(self, store: Store, **values: Any) -> Iterator[Connection]:
        """A write transaction while the claim stands. It renews it, and sets `values` in `fits`."""
        own = fits.c.project_id == self.project_id, fits.c.claim == self.token
        values.setdefault("busy_until", time.time() + CLAIM_SECONDS)
        with store.write() as connection:
            if not connection.execute(update(fits).where(*own).values(values)).rowcount:
                raise Cancelled
            yield connection

    def note(self, store: Store, **values: Any) -> None:
        with self.writing(store, **values):
            pass
