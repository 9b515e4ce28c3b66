"""What the rest of crowdtell asks of the database."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Self

import msgspec
from sqlalchemy import Connection

from crowdtell.schema import Batch, reduce_events
from crowdtell.schema.columns import Row

from .append import FIND_ERASED, MAX_GROUP_EVENTS, append, worker_digest
from .credentials import Credentials
from .database import Database
from .projects import Project, Projects
from .reading import Changes, Cursor, read_batches, read_changes


class Store(Database):
    """Projects and their events, at a SQLite file's path or a PostgreSQL URL."""

    def __init__(self, db: str | Path, *, create: bool = True) -> None:
        super().__init__(db, create=create)
        self.projects = Projects(self)
        self.credentials = Credentials(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def add(self, project: Project, trusted: Iterable[Batch]) -> int:
        """Store batches with no check of key, origin or signature. Counts the new events."""
        added = 0
        for group in _groups(trusted):
            own = [(project, msgspec.structs.replace(b, project=project.key)) for b in group]
            with self.write() as connection:
                added += sum(filter(None, append(connection, own)))
        return added

    def events(self, project: Project, worker: str | None = None) -> Iterator[Batch]:
        """Stream the raw events from one snapshot, worker by worker, in order of arrival."""
        with self.read() as connection:
            yield from read_batches(connection, project, worker)

    def answers(
        self, project: Project, workers: Iterable[str] | None = None, *, previews: bool = False
    ) -> Iterator[Row]:
        """Stream the answers table's rows, holding one worker's events at a time."""
        with self.read() as connection:
            for worker in [None] if workers is None else workers:
                stream = read_batches(connection, project, worker)
                for _, own in groupby(stream, attrgetter("page.worker")):
                    yield from reduce_events(own, previews=previews)

    @staticmethod
    def is_erased(connection: Connection, project: Project, worker: str) -> bool:
        """Ask in the transaction that would write a worker's id."""
        return bool(connection.scalar(FIND_ERASED, {"keys": [worker_digest(project, worker)]}))

    def changes(self, project: Project, since: Cursor | None = None) -> Changes:
        """The workers with events after a cursor."""
        with self.read() as connection:
            return read_changes(connection, project, since)


def _groups(stream: Iterable[Batch]) -> Iterator[list[Batch]]:
    group, events = [], 0
    for batch in stream:
        group.append(batch)
        events += len(batch.events) + 1
        if events >= MAX_GROUP_EVENTS:
            yield group
            group, events = [], 0
    if group:
        yield group
