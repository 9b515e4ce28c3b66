"""Verdicts in force, the log of what was done about them, and when a fit is out of date."""

import time

from sqlalchemy import Connection, delete, insert, select, update

from .pool import Pool
from .tables import actions, estimates, fits, overrides

# The model is asked again and again, so a run of bad luck at the start must not be enough.
TASKS_BEFORE_ACTING = 20


def log(connection: Connection, project_id: int, text: str, worker: str | None = None) -> None:
    row = {"project_id": project_id, "worker": worker, "at": time.time(), "text": text}
    connection.execute(insert(actions), row)


def measure_due(pool: Pool, worker: str, tasks: int) -> tuple[str, str]:
    """The verdict that the job acts on, "retrain", "exclude" or none, and the grounds."""
    switches = {"retrain": pool.job.retrain, "exclude": pool.job.exclude}
    if set(switches.values()) == {"off"}:
        return "", ""
    own, modelled = (
        pool.connection.execute(
            select(table).where(table.c.project_id == pool.project_id, table.c.worker == worker)
        ).first()
        for table in (overrides, estimates)
    )
    if own and switches.get(own.verdict, "off") != "off":
        return own.verdict, "It is your own verdict."
    seasoned = tasks >= TASKS_BEFORE_ACTING
    if not own and modelled and seasoned and switches.get(modelled.verdict) == "automatic":
        return modelled.verdict, modelled.details["reason"]
    return "", ""


def revise(connection: Connection, project_id: int, *, cancel: bool = False) -> None:
    """Note that something a fit depends on has changed. `cancel` discards a fit under way."""
    own = update(fits).where(fits.c.project_id == project_id)
    changes = {"claim": None, "busy_until": None} if cancel else {}
    connection.execute(own.values(revision=fits.c.revision + 1, **changes))


def forget_erased(connection: Connection, project_id: int) -> None:
    """Drop what was derived from an erased worker's answers. Others' evidence may name them."""
    connection.execute(delete(estimates).where(estimates.c.project_id == project_id))
    connection.execute(delete(fits).where(fits.c.project_id == project_id))
    if pool := Pool.of(connection, project_id):
        pool.recount()
