"""Look up what a job knows of workers' tasks, for many answers at once."""

from collections.abc import Iterable

from msgspec import Struct

from ...store.bulk import run_on_rows
from .pool import Pool

# The outer joins also keep SQLite's planner on the indexes.
FIND = """
WITH asked (project_id, worker, task) AS (VALUES {})
SELECT asked.worker, asked.task, i.number, i.role, i.first IS NOT NULL, a.number IS NOT NULL,
    a.held_until IS NOT NULL, a.outcome, a.after_batch, p.current = i.number,
    p.lost_button, p.seen, p.unseen
FROM asked
LEFT JOIN items AS i ON i.project_id = asked.project_id AND i.task = asked.task
LEFT JOIN assignments AS a
    ON a.project_id = asked.project_id AND a.worker = asked.worker AND a.number = i.number
LEFT JOIN participants AS p ON p.project_id = asked.project_id AND p.worker = asked.worker
"""


class Assignment(Struct, gc=False):
    """A worker and one of the job's tasks. Unless it was `given`, only the item's fields hold."""

    worker: str
    task: str
    number: int
    role: str
    is_pair: bool
    given: bool
    held: bool
    outcome: str | None
    after_batch: int
    is_current: bool  # the one that the worker was given last
    # These are the worker's, over all their tasks.
    lost_button: bool
    seen: int
    unseen: int

    @property
    def lapsed(self) -> bool:
        """Whether the job has stopped setting pay aside for its answer."""
        return self.given and not (self.held or self.outcome)

    @property
    def may_report(self) -> bool:
        """A report that was taken before the worker lost the button may come again."""
        return bool(self.outcome) or not self.lost_button


def find_assignments(
    pool: Pool, asked: Iterable[tuple[str, str]]
) -> dict[tuple[str, str], Assignment]:
    """By worker and task. Practice items are left out, as are tasks that the job lacks."""
    # PostgreSQL fails on a NUL.
    rows = [(pool.project_id, worker, task) for worker, task in asked if "\0" not in task]
    found = (Assignment(*row) for row in run_on_rows(pool.connection, FIND, rows))
    return {(each.worker, each.task): each for each in found if each.role in ("task", "gold")}
