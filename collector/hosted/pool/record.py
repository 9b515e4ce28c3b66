"""Close assignments as their answers are stored, in the same transaction.

The statements do not grow in number with the answers, so requests that arrive together share them.
"""

import time
from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct
from sqlalchemy import Connection

from crowdtell.schema.events import Page, Submit
from crowdtell.schema.kinds import is_report

from ...store import Project
from ...store.bulk import run_on_rows
from .assigned import Assignment, find_assignments
from .looks import look_evidence, recent_answers
from .pool import Pool
from .reports import weigh_reports

CLOSE = """
INSERT INTO assignments (project_id, worker, number, outcome, evidence) VALUES {}
ON CONFLICT (project_id, worker, number)
DO UPDATE SET outcome = excluded.outcome, evidence = excluded.evidence, held_until = NULL
"""
CREDIT = """
WITH new (project_id, worker, tasks, reports, seen, unseen, seen_at, current) AS (VALUES {})
UPDATE participants AS p
SET tasks = p.tasks + new.tasks, reports = p.reports + new.reports, seen = p.seen + new.seen,
    unseen = p.unseen + new.unseen, seen_at = new.seen_at, current = nullif(p.current, new.current)
FROM new WHERE p.project_id = new.project_id AND p.worker = new.worker
"""


class Result(Struct, gc=False):
    """What came of an assignment."""

    assignment: Assignment
    reported: bool  # as not displayed, in place of an answer
    evidence: str | None = None

    @property
    def seen(self) -> int:
        return int(self.evidence == "seen" and not self.reported)

    @property
    def unseen(self) -> int:
        return int(self.evidence == "unseen" and not self.reported)


def record_submits(connection: Connection, submits: Sequence[tuple[Project, Page, Submit]]) -> None:
    """A worker's first answer to an item counts. It is paid if it was assigned."""
    by_project = defaultdict[int, dict[tuple[str, str], Submit]](dict)
    for project, page, submit in submits:
        if submit.answers and not page.preview:
            by_project[project.id].setdefault((page.worker, submit.task), submit)
    for project_id, firsts in by_project.items():
        if pool := Pool.of(connection, project_id):
            _record(pool, firsts)


def _record(pool: Pool, submits: dict[tuple[str, str], Submit]) -> None:
    results = [
        Result(assignment, all(is_report(answer.label) for answer in submits[key].answers))
        for key, assignment in find_assignments(pool, submits).items()
        if not assignment.outcome
    ]
    if not results:
        return
    paid = [result for result in results if result.assignment.given]  # the rest were imported
    answers = recent_answers(pool, [result.assignment for result in paid])
    for result, rows in zip(paid, answers, strict=True):
        result.evidence = look_evidence(rows)
    _close(pool, results)
    pool.set(spent=pool.spent + len(paid), received=pool.received + len(results))
    _credit(pool, paid)
    pool.await_model()


def _close(pool: Pool, results: list[Result]) -> None:
    closed = []
    with pool.changing({result.assignment.number for result in results}) as everything:
        for result in results:
            assignment = result.assignment
            places = everything[assignment.number]
            places.held -= assignment.held
            places.answers += not result.reported
            places.reports += result.reported
            places.unseen += result.unseen * pool.looks_needed
            key = pool.project_id, assignment.worker, assignment.number
            closed.append((*key, "reported" if result.reported else "answered", result.evidence))
    run_on_rows(pool.connection, CLOSE, closed)


def _credit(pool: Pool, paid: list[Result]) -> None:
    by_worker = defaultdict(list)
    for result in paid:
        by_worker[result.assignment.worker].append(result)
    now, credits, reporters, reweigh = time.time(), [], [], False
    for worker, results in by_worker.items():
        reports = seen = unseen = finished = 0
        for result in results:
            reports += result.reported
            seen += result.seen
            unseen += result.unseen
            if result.assignment.is_current:
                finished = result.assignment.number
        credits.append(
            (pool.project_id, worker, len(results), reports, seen, unseen, now, finished)
        )
        if reports:
            reporters.append(worker)
        before = results[0].assignment
        looked = _usually_looks(before.seen, before.unseen)
        looks = _usually_looks(before.seen + seen, before.unseen + unseen)
        # One more worker who does what the job already assumes cannot change its need for looks.
        reweigh |= looks not in (looked, pool.looks_needed)
    run_on_rows(pool.connection, CREDIT, credits)
    for worker in reporters:
        weigh_reports(pool, worker)
    if reweigh:
        pool.weigh_looks()


def _usually_looks(seen: int, unseen: int) -> bool | None:
    return seen > unseen if seen or unseen else None
