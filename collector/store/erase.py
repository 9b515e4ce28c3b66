"""Remove a person, or a whole project, from the store for good."""

from collections.abc import Iterable

from sqlalchemy import Connection, bindparam, delete, insert

from crowdtell.schema import Batch

from .append import seen_blocks, worker_digest
from .database import WAIT_SECONDS, Unavailable
from .event_store import EventStore
from .projects import Project
from .reading import read_batches
from .tables import erased, metadata, projects, seen


def erase_rows(connection: Connection, project: Project, worker: str) -> int:
    """Delete all of a worker's rows, and refuse their id from now on. Returns the events' count."""
    events = _forget_seen(connection, project, read_batches(connection, project, [worker]))
    for table in reversed(metadata.sorted_tables):
        if "worker" in table.c:
            connection.execute(delete(table).filter_by(project_id=project.id, worker=worker))
    if not EventStore.is_erased(connection, project, worker):
        digest = worker_digest(project, worker)
        connection.execute(insert(erased).values(digest=digest, project_id=project.id))
    return events


def delete_project(store: EventStore, project: Project) -> None:
    with store.write() as connection:
        _forget_seen(connection, project, read_batches(connection, project))
        for table in reversed(metadata.sorted_tables):
            if "project_id" in table.c:
                connection.execute(delete(table).filter_by(project_id=project.id))
        connection.execute(delete(projects).filter_by(id=project.id))
    try:
        overwrite_free_space(store)
    except Unavailable as error:
        raise Unavailable(
            "The project is deleted, but the database was too busy to overwrite its rows on disk."
        ) from error


def _forget_seen(connection: Connection, project: Project, batches: Iterable[Batch]) -> int:
    """Returns the count of the batches' events."""
    events, blocks = 0, set[bytes]()
    for batch in batches:
        events += len(batch.events)
        blocks.update(seen_blocks(project, batch).values())
    if blocks:
        forget = delete(seen).where(seen.c.block == bindparam("key"))
        connection.execute(forget, [{"key": block} for block in blocks])
    return events


def overwrite_free_space(store: EventStore) -> None:
    """Deleted rows stay readable in a database's files until these are written anew."""
    try:
        with store.autocommit() as connection:
            if store.path:
                connection.exec_driver_sql("VACUUM")
                if connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                    raise Unavailable("An export or a backup is still reading the database")
            else:
                connection.exec_driver_sql(f"SET lock_timeout = '{WAIT_SECONDS}s'")
                for table in metadata.sorted_tables:
                    if "worker" in table.c:
                        connection.exec_driver_sql(f'VACUUM (FULL, ANALYZE) "{table.name}"')
    except Unavailable as error:
        raise Unavailable(
            f"{error}. The worker's rows are deleted, but not yet overwritten on disk: erase again."
        ) from error
