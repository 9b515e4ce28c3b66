"""Whether an answer was given with a look at its content. One that was not is bought again."""

from sqlalchemy import bindparam, select

from crowdtell.schema import reduce_events
from crowdtell.schema.columns import Row

from ...store.reading import decode
from ...store.tables import batches
from .pool import Pool

LATEST_BATCHES = 40  # of a worker, among which a task's events are looked for

LATEST = (
    select(batches.c.body)
    .where(batches.c.project_id == bindparam("project"), batches.c.worker == bindparam("who"))
    .order_by(batches.c.id.desc())
    .limit(LATEST_BATCHES)
)


def recent_answer(pool: Pool, worker: str, task: str) -> list[Row]:
    """The rows of the answer that stands, if the worker gave it lately."""
    recent = [decode(body) for body in pool.run(LATEST, who=worker).scalars()]
    loads = {b.page.id for b in recent if any(getattr(e, "task", "") == task for e in b.events)}
    rows = reduce_events(batch for batch in reversed(recent) if batch.page.id in loads)
    return [row for row in rows if row.task == task]


def look_evidence(pool: Pool, worker: str, task: str) -> str | None:
    """Is "seen" or "unseen". None where nothing was concealed, or the record is not whole."""
    rows = recent_answer(pool, worker, task)
    if not rows or rows[0].views is None:
        return None
    if rows[0].views:
        return "seen"
    return None if rows[0].lost_events else "unseen"
