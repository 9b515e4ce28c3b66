"""What a job does about a worker: retrain them, let them go, or stop taking their reports."""

from ..oversight.log import log
from ..oversight.overrides import verdict_in_force
from .participant import Participant
from .pool import Pool
from .pool.assign import has_work, release
from .pool.reports import weigh_reports

# The model is asked again and again, so a run of bad luck at the start must not be enough.
TASKS_BEFORE_ACTING = 20
TASKS_BETWEEN_RETRAININGS = 30  # a verdict needs new answers before it can change
RETRAINING = {"instructions": "the instructions", "practice": "the practice round"}


def follow_reports(pool: Pool, person: Participant) -> None:
    if not person.reports:
        return
    history = weigh_reports(pool, person.worker)
    # A button that is on their page already must still work.
    if history.discredited and not person.lost_button and person.current is None:
        person.lost_button = True
        text = f"Lost the “Not displayed” button: others saw {history.disproved} such items."
        log(pool.connection, pool.project_id, text, person.worker)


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
        note("Was excused the rest of the retraining.")
    if measure == "exclude":
        thanked = "Was thanked and given the completion code."
        note(f"{thanked if person.tasks else 'Was sent away before any task.'} {grounds}")
    elif measure == "retrain" and _can_retrain(pool, person, steps):
        release(pool, person)
        person.step = steps.count("consent")
        person.retrained_after = person.tasks
        again = " and ".join(name for step, name in RETRAINING.items() if step in steps)
        note(f"Was sent through {again} again. {grounds}")
    elif measure == "retrain":
        measure = ""
    person.measure = measure


def _can_retrain(pool: Pool, person: Participant, steps: list[str]) -> bool:
    """Only if they will see it now, and there are tasks to use it on."""
    last = person.retrained_after
    if last is not None and person.tasks < last + TASKS_BETWEEN_RETRAININGS:
        return False
    if person.step < len(steps) or RETRAINING.keys().isdisjoint(steps):
        return False
    return not (pool.paused or person.has_done_all(pool.job)) and has_work(pool, person)


def _measure_due(pool: Pool, person: Participant) -> tuple[str, str]:
    """The verdict that the job acts on, "retrain", "exclude" or none, and the grounds."""
    switches = {"retrain": pool.job.retrain, "exclude": pool.job.exclude}
    if set(switches.values()) == {"off"}:
        return "", ""
    verdict = verdict_in_force(pool.connection, pool.project_id, person.worker)
    switch = switches.get(verdict.name, "off")
    if verdict.overridden and switch != "off":
        return verdict.name, "It is your own verdict."
    sure = verdict.settled or verdict.name == person.measure  # or a small change would undo it
    if switch == "automatic" and sure and person.tasks >= TASKS_BEFORE_ACTING:
        return verdict.name, verdict.reason
    return "", ""
