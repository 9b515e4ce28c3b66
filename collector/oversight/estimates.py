"""What the latest fit says of each worker."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, delete, insert, select

from .tables import estimates


class Estimate(NamedTuple):
    worker: str
    turn: int  # from 0; those who need attention come first
    verdict: str  # the model's own, as are the `verdict` and `reason` in `details`
    details: dict[str, Any]  # the worker's row of the report


def read_estimates(
    connection: Connection,
    project_id: int,
    limit: int | None = None,
    skip: int = 0,
    containing: str = "",
) -> list[Estimate]:
    """In turn, of the workers whose id contains a text."""
    query = _of_project(project_id).order_by(estimates.c.turn).limit(limit)
    if containing:
        query = query.where(estimates.c.worker.icontains(containing, autoescape=True)).offset(skip)
    else:
        query = query.where(estimates.c.turn >= skip)
    return [Estimate(*row) for row in connection.execute(query)]


def find_estimate(connection: Connection, project_id: int, worker: str) -> Estimate | None:
    row = connection.execute(_of_project(project_id).where(estimates.c.worker == worker)).first()
    return Estimate(*row) if row else None


def save_estimates(connection: Connection, project_id: int, rows: Sequence[Estimate]) -> None:
    delete_estimates(connection, project_id, [row.worker for row in rows])
    connection.execute(
        insert(estimates), [{"project_id": project_id} | row._asdict() for row in rows]
    )


def delete_estimates(connection: Connection, project_id: int, workers: Sequence[str]) -> None:
    own = estimates.c.project_id == project_id, estimates.c.worker.in_(workers)
    connection.execute(delete(estimates).where(*own))


def _of_project(project_id: int) -> Select:
    return select(*estimates.c[Estimate._fields]).where(estimates.c.project_id == project_id)
