"""A project's latest fit, and when it is out of date."""

import time
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, select, update

from .tables import estimates, fits


class Fit(NamedTuple):
    fitted_at: float | None
    error: str | None
    overview: dict[str, Any] | None  # the report's parts, if this release made them


class FitState(NamedTuple):
    busy: bool  # being fitted, or resting
    revised: bool  # since the last fit, or that was another release's
    batch: int  # the last one that it saw


def latest_fit(connection: Connection, project_id: int, release: str) -> Fit | None:
    row = connection.execute(select(fits).where(fits.c.project_id == project_id)).first()
    if not row:
        return None
    return Fit(row.fitted_at, row.error, row.overview if row.fitted_release == release else None)


def fit_states(connection: Connection, release: str) -> dict[int, FitState]:
    """By project id."""
    columns = (column for column in fits.c if column is not fits.c.overview)
    return {
        row.project_id: FitState(
            busy=(row.busy_until or 0) >= time.time(),
            revised=(row.fitted_revision, row.fitted_release) != (row.revision, release),
            batch=row.fitted_batch or 0,
        )
        for row in connection.execute(select(*columns))
    }


def revise(connection: Connection, project_id: int, *, cancel: bool = False) -> None:
    """Note that something a fit depends on has changed. `cancel` discards a fit under way."""
    own = update(fits).where(fits.c.project_id == project_id)
    changes = {"claim": None, "busy_until": None} if cancel else {}
    connection.execute(own.values(revision=fits.c.revision + 1, **changes))


def forget_fit(connection: Connection, project_id: int) -> None:
    """For when a worker is erased. Others' estimates go too, since their evidence may name them."""
    connection.execute(delete(estimates).where(estimates.c.project_id == project_id))
    connection.execute(delete(fits).where(fits.c.project_id == project_id))
