"""A worker's way through a job: consent, instructions, practice, tasks and the end."""

import secrets
import time
from typing import Any, NamedTuple

from crowdtell.schema import Batch
from crowdtell.schema.events import Answer, Label, Page, Submit

from ..store import Project
from ..store.append import append
from .oversight import log, measure_due
from .participant import Participant
from .pool import Pool
from .pool.assign import assign, release
from .pool.pool import LAG_SECONDS
from .pool.record import FIND_ASSIGNMENTS
from .tables import items

TASKS_BETWEEN_RETRAININGS = 30  # a verdict needs new answers before it can change


class Step(NamedTuple):
    name: str
    item: Any = None


def introduction(pool: Pool) -> list[str]:
    """The steps before the tasks."""
    pages = [name for name in ("consent", "instructions") if getattr(pool.job, name)]
    return pages + ["practice"] * pool.practices


def introductory_step(pool: Pool, index: int) -> Step:
    steps = introduction(pool)
    if steps[index] != "practice":
        return Step(steps[index])
    return Step("practice", pool.item(index - steps.index("practice") + 1))


def next_step(pool: Pool, person: Participant) -> Step:
    """What this worker is to see now. A task is thereby assigned to them."""
    _follow_verdict(pool, person)
    done = person.tasks >= (pool.job.tasks_per_worker or float("inf"))
    if done or person.measure == "exclude":
        release(pool, person)
        return Step("finished")
    if person.step < len(introduction(pool)) and not (pool.complete or pool.paused):
        return introductory_step(pool, person.step)
    if (number := assign(pool, person)) is not None:
        return Step("task", pool.item(number))
    if pool.complete:
        return Step("finished")
    if pool.paused:
        return Step("paused")
    # The next fit may reopen tasks. Waiting is unpaid, so it is brief.
    patient = time.time() - person.seen_at <= LAG_SECONDS
    awaited = pool.job.adaptive and pool.unjudged_since is not None and not pool.lagging
    return Step("waiting" if awaited and patient else "finished")


def assignment(pool: Pool, worker: str, task: str) -> Any:
    """The item, with the `outcome` of its assignment, if this worker was given it."""
    item = None if "\0" in task else pool.find(items.c.task == task)
    found = item and pool.run(FIND_ASSIGNMENTS, who=worker, numbers=[item.number]).first()
    return (item, found.outcome) if found else (None, None)


def keep_answer(
    pool: Pool, project: Project, worker: str, task: str, labels: dict[str, Label]
) -> None:
    """Log an answer that the snippet did not deliver. It has no behaviors."""
    answers = [Answer(q.name, q.kind, labels[q.name]) for q in pool.job.questions]
    page = Page(id=secrets.token_hex(8), worker=worker, origin=time.time() * 1000)
    batch = Batch(v=1, project=project.key, page=page, events=[Submit(0, 0, task, answers)])
    append(pool.connection, [(project, batch)])


def _follow_verdict(pool: Pool, person: Participant) -> None:
    measure, grounds = measure_due(pool, person.worker, person.tasks)
    if measure == person.measure:
        return

    def note(text: str) -> None:
        log(pool.connection, pool.project_id, text, person.worker)

    steps = introduction(pool)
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
