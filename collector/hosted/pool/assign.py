"""Choose a worker's next item, and hold a place on it for them."""

import time
from collections.abc import Iterator
from math import inf

from sqlalchemy import bindparam, exists, select, update

from ..participant import Participant
from ..tables import assignments, items
from .places import Queue
from .pool import Pool
from .record import ADD, FIND_ASSIGNMENTS, SAVE_ASSIGNMENT

# A worker can be judged only on tasks that others answer too: their first ones, then a share.
NEWCOMER_TASKS = 10
OVERLAP_EVERY = 5
HEAD_START = 20  # tasks; lets overlap begin before the budget has earned any

NEXT = (
    select(items.c.number)
    .where(
        items.c.project_id == bindparam("project"),
        items.c.queue == bindparam("queue"),
        items.c.turn > bindparam("after"),
        items.c.turn < bindparam("before"),
        ~exists().where(
            assignments.c.project_id == bindparam("project"),
            assignments.c.worker == bindparam("who"),
            assignments.c.number == items.c.number,
        ),
    )
    .order_by(items.c.turn, items.c.number)
    .limit(1)
)
EXPIRE = (
    update(assignments)
    .where(
        assignments.c.project_id == bindparam("project"),
        assignments.c.held_until < bindparam("now"),
    )
    .values(held_until=None)
    .returning(assignments.c.number)
)


def assign(pool: Pool, person: Participant) -> int | None:
    """The number of the item that this worker is to answer now, if there is one."""
    _expire(pool)
    number = person.current
    if number is not None and _is_held(pool, person):
        return number
    if pool.paused or pool.unspent < 1:
        return None
    until = time.time() + pool.job.minutes_per_task * 60
    if number is not None and pool.places([number])[number].has_room(pool.job):
        pool.run(SAVE_ASSIGNMENT, who=person.worker, item=number, held_until=until)
    elif (number := _choose(pool, person)) is not None:
        pool.run(ADD, who=person.worker, number=number, held_until=until)
    else:
        return None
    with pool.changing([number]) as places:
        places[number].held += 1
    person.current = number
    if places[number].role == "task":
        person.position = number
    return number


def release(pool: Pool, person: Participant) -> None:
    """Return the worker's item to the pool. It stays theirs if they come back before it fills."""
    if person.current is not None and _is_held(pool, person):
        pool.run(SAVE_ASSIGNMENT, who=person.worker, item=person.current, held_until=0)
        _expire(pool)


def _is_held(pool: Pool, person: Participant) -> bool:
    found = pool.run(FIND_ASSIGNMENTS, who=person.worker, numbers=[person.current])
    return found.one().held_until is not None


def _expire(pool: Pool) -> None:
    if abandoned := pool.run(EXPIRE, now=time.time()).scalars().all():
        with pool.changing(set(abandoned)) as places:
            for number in abandoned:
                places[number].held -= 1


def _choose(pool: Pool, person: Participant) -> int | None:
    def first(queue: Queue, after: float = -inf, before: float = inf) -> int | None:
        bounds = {"after": after, "before": before}
        return pool.run(NEXT, who=person.worker, queue=queue.value, **bounds).scalar()

    found = (first(*search) for search in _searches(pool, person))
    number = next((number for number in found if number is not None), None)
    # Gold only while there is real work, or a finished job would go on paying for it.
    if number is not None and pool.golds and _can_spare(pool):
        block, place = divmod(person.tasks, pool.job.gold_every)
        if place == int.from_bytes(person.digest(f"gold {block}")) % pool.job.gold_every:
            return first(Queue.GOLD) or number
    return number


def _searches(pool: Pool, person: Participant) -> Iterator[tuple[Queue, float, float]]:
    """The stretches of the queues to look in, best first."""
    if not pool.job.adaptive:
        # Going on from their last task saves passing over all that they have answered.
        yield Queue.OPEN, person.position, inf
        yield Queue.OPEN, -inf, person.position
        return
    if (person.tasks < NEWCOMER_TASKS or person.tasks % OVERLAP_EVERY == 0) and _can_spare(pool):
        # Tasks with one fresh answer come first: they are a fair sample, and open ones are hard.
        yield Queue.SPARE, -inf, 2
        yield Queue.OPEN, -inf, inf
    yield Queue.NEW, -inf, inf
    if pool.unspent > pool.untouched:
        yield Queue.OPEN, -inf, inf
        if pool.lagging:
            yield Queue.SPARE, -inf, inf


def _can_spare(pool: Pool) -> bool:
    """A budget keeps, for the tasks not yet begun, their share of it."""
    if pool.job.budget is None:
        return True
    extra = max(pool.job.budget / pool.tasks - 1, 0) * max(pool.untouched - HEAD_START, 0)
    return pool.unspent > pool.untouched + extra
