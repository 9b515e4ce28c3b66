"""The requester's own verdicts, which take the place of the model's."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from .estimates import find_estimate
from .fits import revise
from .log import log
from .tables import overrides

TO_OTHERS = "Set by the requester. The model said {verdict}: {reason}"
TO_REQUESTER = "Set by you. The model says {verdict}: {reason}"


class Verdict(NamedTuple):
    name: str
    reason: str
    overridden: bool = False
    settled: bool = False  # whether the model's evidence is enough to act on while a job runs


def apply_override(modelled: Verdict, override: str | None, wording: str = TO_OTHERS) -> Verdict:
    if override is None:
        return modelled
    reason = wording.format(verdict=modelled.name, reason=modelled.reason)
    return Verdict(override, reason, overridden=True)


def verdict_in_force(connection: Connection, project_id: int, worker: str) -> Verdict:
    estimate = find_estimate(connection, project_id, worker)
    if estimate:
        modelled = Verdict(
            estimate.verdict,
            estimate.details["reason"],
            settled=estimate.details.get("settled", False),
        )
    else:
        modelled = Verdict("unsure", "The model has not seen this worker yet.")
    return apply_override(modelled, read_overrides(connection, project_id, [worker]).get(worker))


def read_overrides(
    connection: Connection, project_id: int, workers: Sequence[str] | None = None
) -> dict[str, str]:
    """The verdicts by worker, of these workers or of all."""
    query = select(overrides).where(overrides.c.project_id == project_id)
    if workers is not None:
        query = query.where(overrides.c.worker.in_(workers))
    return {row.worker: row.verdict for row in connection.execute(query)}


def set_override(connection: Connection, project_id: int, worker: str, verdict: str | None) -> None:
    """None restores the model's verdict."""
    key = {"project_id": project_id, "worker": worker}
    connection.execute(delete(overrides).filter_by(**key))
    if verdict:
        connection.execute(insert(overrides), key | {"verdict": verdict})
    done = f"You set the verdict to {verdict}." if verdict else "You restored the model’s verdict."
    log(connection, project_id, done, worker)
    revise(connection, project_id)
