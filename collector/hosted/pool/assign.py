"""Choose a worker's next item, and hold a place on it for them."""

import time
from collections.abc import Iterator
from itertools import starmap
from math import inf
from typing import NamedTuple

from sqlalchemy import bindparam, exists, func, insert, select, update

from ...store.tables import batches
from ..participant import Participant
from ..tables import assignments, items
from .pairing import NEW_TO_WORKER, Numbers, fill, next_pair
from .places import Queue
from .pool import Pool
from .seats import Seat, find_seat, gold_each, take_seat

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
NEXT_FROM_LIST = NEXT.where(NEW_TO_WORKER)
ADD = insert(assignments).values(
    project_id=bindparam("project"),
    worker=bindparam("who"),
    after_batch=func.coalesce(select(func.max(batches.c.id)).scalar_subquery(), 0),
)
OWN = (
    assignments.c.project_id == bindparam("project"),
    assignments.c.worker == bindparam("who"),
    assignments.c.number == bindparam("item"),
)
HELD_UNTIL = select(assignments.c.held_until).where(*OWN)
SAVE_ASSIGNMENT = update(assignments).where(*OWN)
EXPIRE = (
    update(assignments)
    .where(
        assignments.c.project_id == bindparam("project"),
        assignments.c.held_until < bindparam("now"),
    )
    .values(held_until=None)
    .returning(assignments.c.number)
)


class Offer(NamedTuple):
    number: int
    held: bool = False
    seat: Seat | None = None  # for an item that is new to them
    pair: Numbers | None = None  # from a list, in case the task is still empty


def assign(pool: Pool, person: Participant) -> int | None:
    """The number of the item that this worker is to answer now, if there is one."""
    if not (offer := _offer(pool, person)):
        return None
    number = offer.number
    if offer.held:
        return number
    if offer.pair:
        fill(pool, number, offer.pair)
    if offer.seat:
        take_seat(pool, person, offer.seat)
        pool.run(ADD, who=person.worker, number=number, held_until=_deadline(pool))
    else:
        pool.run(SAVE_ASSIGNMENT, who=person.worker, item=number, held_until=_deadline(pool))
    with pool.changing([number]) as places:
        places[number].held += 1
    person.current = number
    if places[number].role == "task":
        person.position = number
    return number


def has_work(pool: Pool, person: Participant) -> bool:
    """Whether `assign` would give them an item. Nothing is kept of them."""
    return _offer(pool, person) is not None


def reserve(pool: Pool, person: Participant) -> bool:
    """Hold an item while the worker reads and practises, so that they do not do so for nothing."""
    if (number := assign(pool, person)) is not None:
        pool.run(SAVE_ASSIGNMENT, who=person.worker, item=number, held_until=_deadline(pool))
    return number is not None


def release(pool: Pool, person: Participant) -> None:
    """Return the worker's item to the pool. It stays theirs if they come back before it fills."""
    if person.current is not None and _is_held(pool, person):
        pool.run(SAVE_ASSIGNMENT, who=person.worker, item=person.current, held_until=0)
        _expire(pool)


def _offer(pool: Pool, person: Participant) -> Offer | None:
    _expire(pool)
    number = person.current
    if number is not None and _is_held(pool, person):
        return Offer(number, held=True)
    if pool.paused or pool.unspent < 1:
        return None
    if number is not None and pool.places([number])[number].has_room(pool.job):
        return Offer(number)
    seat = find_seat(pool, person)
    if not (seat and (number := _choose(pool, person, seat.position))):
        return None
    if not pool.job.listed:
        return Offer(number, seat=seat)
    pair = next_pair(pool, person.worker)
    return pair and Offer(number, seat=seat, pair=pair)


def _deadline(pool: Pool) -> float:
    return time.time() + pool.job.minutes_per_task * 60


def _is_held(pool: Pool, person: Participant) -> bool:
    return pool.run(HELD_UNTIL, who=person.worker, item=person.current).scalar_one() is not None


def _expire(pool: Pool) -> None:
    if abandoned := pool.run(EXPIRE, now=time.time()).scalars().all():
        with pool.changing(set(abandoned)) as places:
            for number in abandoned:
                places[number].held -= 1


def _choose(pool: Pool, person: Participant, position: int) -> int | None:
    search = NEXT_FROM_LIST if pool.job.listed else NEXT

    def first(queue: Queue, after: float = -inf, before: float = inf) -> int | None:
        bounds = {"after": after, "before": before}
        return pool.run(search, who=person.worker, queue=queue.value, **bounds).scalar()

    def candidates() -> Iterator[int | None]:
        if pool.job.adaptive:
            yield from starmap(first, _searches(pool, person))
            return
        for queues in _fixed_queues(pool):
            # Going on from their last task saves passing over all that they have answered.
            for after, before in ((position, inf), (-inf, position + 1)):
                numbers = [first(queue, after, before) for queue in queues]
                yield min(filter(None, numbers), default=None)

    number = next(filter(None, candidates()), None)
    # Gold only while there is real work, or a finished job would go on paying for it.
    at_work = number is not None or person.tasks + 1 == pool.job.tasks_per_worker
    if at_work and pool.golds and _is_gold_due(pool, person) and _can_spare(pool):
        return first(Queue.GOLD) or number
    return number


def _is_gold_due(pool: Pool, person: Participant) -> bool:
    """Once in each block of tasks. With a set number of tasks, everyone gets the same amount."""
    length, quota = pool.job.gold_every, pool.job.tasks_per_worker
    block, place = divmod(person.tasks, length)
    if quota:
        if block >= gold_each(pool):
            return False
        length = min(length, quota - block * length)
    return place == int.from_bytes(person.project.draw(f"gold {block}", person.worker)) % length


def _fixed_queues(pool: Pool) -> Iterator[tuple[Queue, ...]]:
    """The queues to take the next item from in order, best first."""
    if not pool.job.rationed:
        yield (Queue.OPEN,)
        return
    yield (Queue.NEW, Queue.OPEN) if _can_spare(pool) else (Queue.NEW,)
    if pool.unspent > pool.untouched:
        yield (Queue.OPEN,)


def _searches(pool: Pool, person: Participant) -> Iterator[tuple[Queue, float, float]]:
    """The ranges of an adaptive job's queues to look in, best first."""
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
    """A budget or a cap keeps, for the tasks not yet begun, their share of it."""
    if pool.job.limit is None or pool.job.leaves_to_machines:
        return True
    extra = max(pool.job.limit / pool.tasks - 1, 0) * max(pool.untouched - HEAD_START, 0)
    return pool.unspent > pool.untouched + extra
