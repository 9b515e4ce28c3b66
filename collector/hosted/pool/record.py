"""Close assignments as their answers are stored, in the same transaction."""

import time
from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, func, insert, select, update

from crowdtell.schema.events import Page, Submit
from crowdtell.schema.kinds import is_report

from ...store import Project
from ..tables import assignments, items, participants
from .pool import Pool

AT_ONCE = 5000  # below the databases' limits on a statement's parameters

FIND_ITEMS = select(items.c.task, items.c.number).where(
    items.c.project_id == bindparam("project"),
    items.c.task.in_(bindparam("tasks", expanding=True)),
    items.c.role != "practice",
)
OWN = assignments.c.project_id == bindparam("project"), assignments.c.worker == bindparam("who")
FIND_ASSIGNMENTS = select(assignments).where(
    *OWN, assignments.c.number.in_(bindparam("numbers", expanding=True))
)
ADD = insert(assignments).values(project_id=bindparam("project"), worker=bindparam("who"))
SAVE_ASSIGNMENT = update(assignments).where(*OWN, assignments.c.number == bindparam("item"))
CREDIT = (
    update(participants)
    .where(
        participants.c.project_id == bindparam("project"), participants.c.worker == bindparam("who")
    )
    .values(
        tasks=participants.c.tasks + 1,
        seen_at=bindparam("now"),
        current=func.nullif(participants.c.current, bindparam("item")),
    )
)


def record_submits(connection: Connection, submits: Sequence[tuple[Project, Page, Submit]]) -> None:
    """A worker's first answer to an item counts, however late. It is paid if it was assigned."""
    by_project = defaultdict(list)
    for project, page, submit in submits:
        if submit.answers and not page.preview and "\0" not in submit.task:
            by_project[project.id].append((page.worker, submit))
    for project_id, own in by_project.items():
        if pool := Pool.of(connection, project_id):
            for start in range(0, len(own), AT_ONCE):
                _record(pool, own[start : start + AT_ONCE])


def _record(pool: Pool, submits: list[tuple[str, Submit]]) -> None:
    numbers = dict(pool.run(FIND_ITEMS, tasks=[submit.task for _, submit in submits]).all())
    outcomes = defaultdict[str, dict[int, str]](dict)
    for worker, submit in submits:
        if submit.task in numbers:
            outcome = "reported" if is_report(submit.answers[0].label) else "answered"
            outcomes[worker].setdefault(numbers[submit.task], outcome)

    now, assigned, unasked = time.time(), [], []
    with pool.changing(numbers.values()) as places:
        for worker, own in outcomes.items():
            found = pool.run(FIND_ASSIGNMENTS, who=worker, numbers=list(own))
            known = {row.number: row for row in found}
            for number, outcome in own.items():
                if number not in known:
                    unasked.append({"who": worker, "number": number, "outcome": outcome})
                elif known[number].outcome:
                    continue
                else:
                    assigned.append({"who": worker, "item": number, "outcome": outcome})
                    places[number].held -= known[number].held_until is not None
                places[number].answers += outcome == "answered"
                places[number].reports += outcome == "reported"
    pool.run_each(ADD, unasked)
    pool.run_each(SAVE_ASSIGNMENT, [row | {"held_until": None} for row in assigned])
    pool.run_each(CREDIT, [{"who": r["who"], "item": r["item"], "now": now} for r in assigned])
    pool.set(spent=pool.spent + len(assigned), received=pool.received + len(assigned + unasked))
    if assigned or unasked:
        pool.await_model()
