"""Read the log: a worker's batches, or what came lately, at a cost that follows only that."""

from collections.abc import Collection, Generator, Iterator
from typing import NamedTuple

import msgspec
from sqlalchemy import ColumnElement, Connection, func, select

from crowdtell.schema import Batch

from .projects import Project
from .tables import batches, erased

ROWS_AT_ONCE = 200
WINDOW = 5000  # batches of all projects, in which a project's latest are looked for
MOST_RECENT, MOST_RECENT_BYTES = 100, 300_000

decode = msgspec.json.Decoder(Batch).decode


class Cursor(NamedTuple):
    batch: int = 0
    erasures: int = 0


class Changes(NamedTuple):
    cursor: Cursor
    workers: list[str]
    complete: bool  # these are all the workers, so forget any others: they were erased


def read_batches(
    connection: Connection, project: Project, workers: Collection[str] | None = None
) -> Generator[Batch, None, None]:
    """Of these workers or of all: worker by worker, in order of arrival."""
    query = select(batches.c.body).where(batches.c.project_id == project.id)
    if workers is not None:
        query = query.where(batches.c.worker.in_(workers))
    query = query.order_by(batches.c.worker, batches.c.id).execution_options(yield_per=ROWS_AT_ONCE)
    with connection.execute(query) as result:
        yield from map(decode, result.scalars())


def has_events(connection: Connection, project_id: int, worker: str) -> bool:
    own = batches.c.project_id == project_id, batches.c.worker == worker
    return connection.scalar(select(batches.c.id).where(*own).limit(1)) is not None


def read_changes(connection: Connection, project: Project, since: Cursor | None) -> Changes:
    erasures = select(func.count()).where(erased.c.project_id == project.id)
    cursor = Cursor(_last_id(connection), connection.execute(erasures).scalar_one())
    if since is None or since.erasures != cursor.erasures:
        wanted, complete = batches.c.project_id == project.id, True
    else:
        wanted, complete = _after(since.batch, project.id), False
    workers = connection.scalars(select(batches.c.worker).distinct().where(wanted))
    return Changes(cursor, sorted(workers), complete)


class LatestBatches:
    """Finds each project's latest batches, without an index that ingest would have to keep."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[int, int]] = {}  # searched up to, and found

    def last_id(self, connection: Connection, project_id: int) -> int:
        """0 if the project has none."""
        searched, found = self._known.get(project_id, (0, 0))
        last = _last_id(connection)
        start = max(searched, last - WINDOW)
        recent = select(batches.c.id).where(_after(start, project_id))
        latest = connection.scalar(recent.order_by(batches.c.id.desc()).limit(1))
        if latest is None and start > searched:
            anywhere = select(func.max(batches.c.id + 0)).where(batches.c.project_id == project_id)
            latest = connection.scalar(anywhere)
        self._known[project_id] = last, latest or found
        return latest or found

    def read(self, connection: Connection, project_id: int) -> Iterator[tuple[float, Batch]]:
        """The last few, newest first, each with the time when it was stored."""
        last, size = self.last_id(connection, project_id), 0
        query = select(batches.c.received_at, batches.c.body).where(
            _after(last - WINDOW, project_id), batches.c.id <= last
        )
        with connection.execute(query.order_by(batches.c.id.desc()).limit(MOST_RECENT)) as rows:
            for stored_at, body in rows:
                yield stored_at, decode(body)
                if (size := size + len(body)) > MOST_RECENT_BYTES:
                    break


def _last_id(connection: Connection) -> int:
    return connection.scalar(select(func.max(batches.c.id))) or 0


def _after(batch_id: int, project_id: int) -> ColumnElement[bool]:
    # `+ 0` keeps the planner on the range of ids, off the project's whole index.
    return (batches.c.id > batch_id) & (batches.c.project_id + 0 == project_id)
