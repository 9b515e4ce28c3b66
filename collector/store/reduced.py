"""The reducer's rows for each worker, kept so that only workers with new events are reduced again.

They are a cache. One is used only if this very reducer made it from all of its worker's batches.
"""

import hashlib
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from itertools import groupby, islice, starmap
from operator import attrgetter
from pathlib import Path
from typing import Any

import msgspec
from sqlalchemy import Connection, delete, func, insert, select

from crowdtell import schema
from crowdtell.schema.columns import Row

from .database import Database, Unavailable
from .projects import Project
from .reading import read_batches
from .tables import batches, reduced

WORKERS_AT_ONCE = 500
BODIES_AT_ONCE = 20
BYTES_A_WRITE, WORKERS_A_WRITE = 2**21, 2000  # so that ingest never waits long for the lock

SOURCES = sorted(Path(schema.__file__).parent.glob("*.py"))
REDUCER = hashlib.sha256(b"".join(map(Path.read_bytes, SOURCES))).hexdigest()[:16]


def read_answers(
    database: Database, project: Project, workers: Iterable[str] | None, previews: bool
) -> Iterator[Row]:
    """From one snapshot, worker by worker."""
    cache = Cache(database, project, reducer=f"{REDUCER} with previews" if previews else REDUCER)
    with database.read() as connection:
        for last_batches in _last_batches(connection, project, workers):
            current = cache.current(connection, last_batches)
            others = read_batches(connection, project, last_batches.keys() - current)
            by_worker = groupby(others, attrgetter("page.worker"))
            with closing(others), closing(cache.read(connection, current)) as cached:
                for worker, last_batch in last_batches.items():  # all three are in one order
                    if worker in current:
                        yield from next(cached)
                    else:
                        _, own = next(by_worker)
                        rows = list(schema.reduce_events(own, previews=previews))
                        cache.add(worker, last_batch, rows)
                        yield from rows
    cache.save()


def _last_batches(
    connection: Connection, project: Project, workers: Iterable[str] | None
) -> Iterator[dict[str, int]]:
    """The id of each worker's last batch, for some workers at a time."""
    query = (
        select(batches.c.worker, func.max(batches.c.id))
        .where(batches.c.project_id == project.id)
        .group_by(batches.c.worker)
        .order_by(batches.c.worker)
    )
    if workers is None:
        with connection.execute(query.execution_options(yield_per=WORKERS_AT_ONCE)) as result:
            yield from map(dict, result.partitions())
        return
    wanted = iter(workers)
    while some := list(islice(wanted, WORKERS_AT_ONCE)):
        yield dict(connection.execute(query.where(batches.c.worker.in_(some))).all())


class Cache:
    def __init__(self, database: Database, project: Project, reducer: str) -> None:
        self._database = database
        self._of_project = reduced.c.project_id == project.id
        self._marks = {"project_id": project.id, "reducer": reducer}
        self._unsaved: dict[int, dict[str, Any]] = {}  # by last batch
        self._unsaved_bytes = 0
        self._writable = True

    def current(self, connection: Connection, last_batches: dict[str, int]) -> set[str]:
        """Those of these workers whose rows are up to date."""
        query = select(reduced.c.worker, reduced.c.last_batch).filter_by(**self._marks)
        found = connection.execute(query.where(reduced.c.worker.in_(last_batches)))
        return {worker for worker, last_batch in found if last_batch == last_batches[worker]}

    def read(
        self, connection: Connection, workers: set[str]
    ) -> Generator[Iterator[Row], None, None]:
        query = select(reduced.c.body).where(self._of_project, reduced.c.worker.in_(workers))
        query = query.order_by(reduced.c.worker).execution_options(yield_per=BODIES_AT_ONCE)
        with connection.execute(query) as result:
            for body in result.scalars():
                yield starmap(Row, msgspec.msgpack.decode(body))

    def add(self, worker: str, last_batch: int, rows: list[Row]) -> None:
        body = msgspec.msgpack.encode(list(map(msgspec.structs.astuple, rows)))
        entry = {"worker": worker, "last_batch": last_batch, "body": body}
        self._unsaved[last_batch] = self._marks | entry
        self._unsaved_bytes += len(body)
        if self._unsaved_bytes > BYTES_A_WRITE or len(self._unsaved) >= WORKERS_A_WRITE:
            self.save()

    def save(self) -> None:
        """A store that is locked, full or read-only still gives its answers."""
        if self._unsaved and self._writable:
            try:
                with self._database.write() as connection:
                    self._replace(connection)
            except Unavailable:
                self._writable = False
        self._unsaved, self._unsaved_bytes = {}, 0

    def _replace(self, connection: Connection) -> None:
        # A worker who was erased since the snapshot has no batches, and must not come back.
        remaining = connection.scalars(select(batches.c.id).where(batches.c.id.in_(self._unsaved)))
        if entries := [self._unsaved[last_batch] for last_batch in remaining]:
            own = reduced.c.worker.in_([entry["worker"] for entry in entries])
            connection.execute(delete(reduced).where(self._of_project, own))
            connection.execute(insert(reduced), entries)
