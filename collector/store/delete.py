"""Remove a project from the store for good."""

from sqlalchemy import bindparam, delete

from .append import seen_blocks
from .database import Unavailable
from .erase import overwrite_free_space
from .event_store import EventStore
from .projects import Project
from .reading import read_batches
from .tables import metadata, projects, seen


def delete_project(store: EventStore, project: Project) -> None:
    with store.write() as connection:
        batches = read_batches(connection, project, None)
        if blocks := {key for batch in batches for key in seen_blocks(project, batch).values()}:
            forget = delete(seen).where(seen.c.block == bindparam("key"))
            connection.execute(forget, [{"key": block} for block in blocks])
        for table in reversed(metadata.sorted_tables):
            if "project_id" in table.c:
                connection.execute(delete(table).where(table.c.project_id == project.id))
        connection.execute(delete(projects).where(projects.c.id == project.id))
    try:
        overwrite_free_space(store)
    except Unavailable as error:
        raise Unavailable(
            "The project is deleted, but the database was too busy to overwrite its rows on disk."
        ) from error
