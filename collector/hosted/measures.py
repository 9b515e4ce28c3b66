"""What a job does about a verdict: send the worker through practice again, or let them go."""

from ..oversight.log import log
from ..oversight.overrides import verdict_in_force
from .participant import Participant
from .pool import Pool
from .pool.assign import release

# The model is asked again and again, so a run of bad luck at the start must not be enough.
TASKS_BEFORE_ACTING = 20
TASKS_BETWEEN_RETRAININGS = 30  # a verdict needs new answers before it can change


def follow_verdict(pool: Pool, person: Participant, steps: list[str]) -> None:
    """`steps` are those before the job's tasks."""
    measure, grounds = _measure_due(pool, person)
    if measure == person.measure:
        return

    def note(text: str) -> None:
        log(pool.connection, pool.project_id, text, person.worker)

    if person.measure == "exclude":
        note("Was let back in.")
    elif person.measure == "retrain" and person.step < len(steps):
        person.step = len(steps)
        note("Was excused the rest of the practice round.")
    last = person.retrained_after
    if measure == "exclude":
        note(f"Was thanked and given the completion code. {grounds}")
    elif measure == "retrain" and (
        last is None or person.tasks >= last + TASKS_BETWEEN_RETRAININGS
    ):
        release(pool, person)
        person.step = min(person.step, steps.count("consent"))
        person.retrained_after = person.tasks
        note(f"Was sent through the practice round again. {grounds}")
    elif measure == "retrain":
        measure = ""
    person.measure = measure


def _measure_due(pool: Pool, person: Participant) -> tuple[str, str]:
    """The verdict that the job acts on, "retrain", "exclude" or none, and the grounds."""
    switches = {"retrain": pool.job.retrain, "exclude": pool.job.exclude}
    if set(switches.values()) == {"off"}:
        return "", ""
    verdict = verdict_in_force(pool.connection, pool.project_id, person.worker)
    switch = switches.get(verdict.name, "off")
    if verdict.overridden and switch != "off":
        return verdict.name, "It is your own verdict."
    if switch == "automatic" and person.tasks >= TASKS_BEFORE_ACTING:
        return verdict.name, verdict.reason
    return "", ""
