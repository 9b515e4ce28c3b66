"""A worker's way through a job: consent, instructions, practice, tasks and the end."""

import secrets
import time
from typing import Any, NamedTuple

from crowdtell.schema import Batch
from crowdtell.schema.events import Answer, Label, Page, Submit

from .lookup import numbered_item
from .measures import follow_reports, follow_verdict
from .participant import Participant
from .pool import Pool
from .pool.assign import assign, has_work, release
from .pool.assigned import Assignment, find_assignments
from .pool.looks import recent_answers
from .pool.pool import LAG_SECONDS
from .receive import receive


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
    number = index - steps.index("practice") + 1
    return Step("practice", numbered_item(pool.connection, pool.project_id, number))


def next_step(pool: Pool, person: Participant) -> Step:
    """What this worker is to see now. A task is thereby assigned to them."""
    follow_reports(pool, person)
    follow_verdict(pool, person, introduction(pool))
    if person.has_done_all(pool.job) or person.measure == "exclude":
        release(pool, person)
        return Step("finished")
    if person.step < len(introduction(pool)):
        if not pool.paused and has_work(pool, person):
            return introductory_step(pool, person.step)
    elif (number := assign(pool, person)) is not None:
        return Step("task", numbered_item(pool.connection, pool.project_id, number))
    if pool.complete:
        return Step("finished")
    if pool.paused:
        return Step("paused")
    # The next fit may reopen tasks. Waiting is unpaid, so it is brief.
    patient = time.time() - person.seen_at <= LAG_SECONDS
    awaited = pool.job.adaptive and pool.unjudged_since is not None and not pool.lagging
    return Step("waiting" if awaited and patient else "finished")


def find_assignment(pool: Pool, worker: str, task: str) -> Assignment | None:
    """None unless this worker was given this task."""
    assignment = find_assignments(pool, [(worker, task)]).get((worker, task))
    return assignment if assignment and assignment.given else None


def contradicts(pool: Pool, assignment: Assignment, labels: dict[str, Label]) -> bool:
    """Whether another answer to this assignment already stands."""

    def unordered(label: Label) -> Label:
        return sorted(label) if isinstance(label, list) else label

    (rows,) = recent_answers(pool, [assignment])
    return any(unordered(row.label) != unordered(labels.get(row.question, "")) for row in rows)


def keep_answer(pool: Pool, person: Participant, task: str, answers: list[Answer]) -> None:
    """Log an answer that the snippet did not deliver. It has no behaviors."""
    project, worker = person.project, person.worker
    page = Page(id=secrets.token_hex(8), worker=worker, origin=time.time() * 1000)
    batch = Batch(v=1, project=project.key, page=page, events=[Submit(0, 0, task, answers)])
    receive(pool.connection, [(project, batch)])
