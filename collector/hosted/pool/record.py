"""Close assignments as their answers are stored, in the same transaction."""

import time
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, func, insert, select, update

from crowdtell.schema.events import Page, Submit
from crowdtell.schema.kinds import is_report

from ...store import Project
from ..tables import assignments, items, participants
from .looks import look_evidence
from .pool import AT_ONCE, Pool
from .reports import weigh_reports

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
        reports=participants.c.reports + bindparam("reported"),
        seen=participants.c.seen + bindparam("looked"),
        unseen=participants.c.unseen + bindparam("blind"),
        seen_at=bindparam("now"),
        current=func.nullif(participants.c.current, bindparam("item")),
    )
    .returning(participants.c.seen, participants.c.unseen)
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
    firsts = defaultdict[str, dict[int, Submit]](dict)
    for worker, submit in submits:
        if submit.task in numbers:
            firsts[worker].setdefault(numbers[submit.task], submit)

    assigned: list[dict[str, Any]] = []
    imported = []  # only an import brings answers that were not assigned
    with pool.changing(numbers.values()) as places:
        for worker, own in firsts.items():
            found = pool.run(FIND_ASSIGNMENTS, who=worker, numbers=list(own))
            known = {row.number: row for row in found}
            for number, submit in own.items():
                reported = all(is_report(answer.label) for answer in submit.answers)
                outcome = "reported" if reported else "answered"
                if number not in known:
                    imported.append({"who": worker, "number": number, "outcome": outcome})
                elif known[number].outcome:
                    continue
                else:
                    evidence = look_evidence(pool, worker, submit.task)
                    assigned.append(
                        {"who": worker, "item": number, "outcome": outcome, "evidence": evidence}
                    )
                    places[number].held -= known[number].held_until is not None
                    if outcome == "answered" and evidence == "unseen":
                        places[number].unseen += pool.looks_needed
                places[number].answers += outcome == "answered"
                places[number].reports += outcome == "reported"
    pool.run_each(ADD, imported)
    pool.run_each(SAVE_ASSIGNMENT, [row | {"held_until": None} for row in assigned])
    pool.set(spent=pool.spent + len(assigned), received=pool.received + len(assigned + imported))
    for row in assigned:
        _credit(pool, **row)
    if assigned or imported:
        pool.await_model()


def _credit(pool: Pool, who: str, item: int, outcome: str, evidence: str | None) -> None:
    reported = outcome == "reported"
    looked, blind = (int(evidence == name and not reported) for name in ("seen", "unseen"))
    counts = {"reported": int(reported), "looked": looked, "blind": blind}
    person = pool.run(CREDIT, who=who, item=item, now=time.time(), **counts).first()
    if person and reported:
        weigh_reports(pool, who)
    # Only near a tie can this answer have changed whether they usually look.
    elif person and (looked or blind) and abs(person.seen - person.unseen) <= 1:
        pool.weigh_looks()
