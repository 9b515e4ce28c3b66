"""The log of what the requester did, and of what the job did to its workers."""

import time
from typing import NamedTuple

from sqlalchemy import Connection, insert, select

from .tables import actions


class Entry(NamedTuple):
    at: float
    worker: str | None
    text: str


def log(connection: Connection, project_id: int, text: str, worker: str | None = None) -> None:
    row = {"project_id": project_id, "worker": worker, "at": time.time(), "text": text}
    connection.execute(insert(actions), row)


def read_log(
    connection: Connection, project_id: int, limit: int, skip: int = 0, worker: str | None = None
) -> list[Entry]:
    """The latest come first."""
    query = select(*actions.c[Entry._fields]).where(actions.c.project_id == project_id)
    if worker is not None:
        query = query.where(actions.c.worker == worker)
    query = query.order_by(actions.c.id.desc()).offset(skip).limit(limit)
    return [Entry(*row) for row in connection.execute(query)]
