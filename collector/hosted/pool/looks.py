"""Whether an answer was given with a look at its content. One that was not is bought again."""

from collections.abc import Iterator, Sequence

from crowdtell.schema import Batch, reduce_events
from crowdtell.schema.columns import Row

from ...store.bulk import run_on_rows
from ...store.reading import decode
from .assigned import Assignment
from .pool import Pool

LATEST_BATCHES = 40  # of a worker, among which a task's events are looked for
MAX_BATCH_BYTES = 100_000  # far above the snippet's; larger ones would hold up the write lock
ANSWERS_AT_ONCE = 64

SINCE_GIVEN = f"""
WITH asked (position, project_id, worker, after_batch) AS (VALUES {{}})
SELECT asked.position, b.body
FROM asked
LEFT JOIN batches AS b ON b.project_id = asked.project_id AND b.worker = asked.worker
    AND b.id > coalesce(
        (
            SELECT id FROM batches
            WHERE project_id = asked.project_id AND worker = asked.worker AND id > asked.after_batch
            ORDER BY id DESC LIMIT 1 OFFSET {LATEST_BATCHES}
        ),
        asked.after_batch
    )
    AND length(b.body) <= {MAX_BATCH_BYTES}
WHERE b.id IS NOT NULL
ORDER BY b.id
"""


def recent_answers(pool: Pool, assignments: Sequence[Assignment]) -> Iterator[list[Row]]:
    """For each, the rows of the answer that stands, if the worker gave it lately."""
    for start in range(0, len(assignments), ANSWERS_AT_ONCE):
        some = assignments[start : start + ANSWERS_AT_ONCE]
        asked = [(n, pool.project_id, each.worker, each.after_batch) for n, each in enumerate(some)]
        recent: list[list[Batch]] = [[] for _ in some]
        for position, body in run_on_rows(pool.connection, SINCE_GIVEN, asked):
            recent[position].append(decode(body))
        for assignment, batches in zip(some, recent, strict=True):
            yield _answer(batches, assignment.task)


def look_evidence(rows: list[Row]) -> str | None:
    """Is "seen" or "unseen". None where nothing was concealed, or the record is not whole."""
    if not rows or rows[0].views is None:
        return None
    if rows[0].views:
        return "seen"
    return None if rows[0].lost_events else "unseen"


def _answer(batches: list[Batch], task: str) -> list[Row]:
    loads = {b.page.id for b in batches if any(getattr(e, "task", "") == task for e in b.events)}
    rows = reduce_events(batch for batch in batches if batch.page.id in loads)
    return [row for row in rows if row.task == task]
