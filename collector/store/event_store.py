"""Projects and their log of events, whether or not they host a job."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Self

from sqlalchemy import Connection

from crowdtell.schema import Batch
from crowdtell.schema.columns import Row

from .append import FIND_ERASED, worker_digest
from .credentials import Credentials
from .database import Database
from .projects import Project, Projects
from .reading import Changes, Cursor, read_batches, read_changes
from .reduced import read_answers


class EventStore(Database):
    """Projects and their events, at a SQLite file's path or a PostgreSQL URL."""

    def __init__(self, db: str | Path, *, create: bool = True) -> None:
        super().__init__(db, create=create)
        self.projects = Projects(self)
        self.credentials = Credentials(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def events(self, project: Project, worker: str | None = None) -> Iterator[Batch]:
        """Stream the raw events from one snapshot, worker by worker, in order of arrival."""
        with self.read() as connection:
            yield from read_batches(connection, project, None if worker is None else [worker])

    def answers(
        self, project: Project, workers: Iterable[str] | None = None, *, previews: bool = False
    ) -> Iterator[Row]:
        """Stream the answers table's rows, of these workers or of all, in little memory."""
        return read_answers(self, project, workers, previews)

    @staticmethod
    def is_erased(connection: Connection, project: Project, worker: str) -> bool:
        """Ask in the transaction that would write a worker's id."""
        return bool(connection.scalar(FIND_ERASED, {"keys": [worker_digest(project, worker)]}))

    def changes(self, project: Project, since: Cursor | None = None) -> Changes:
        """The workers with events after a cursor."""
        with self.read() as connection:
            return read_changes(connection, project, since)
