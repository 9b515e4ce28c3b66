"""Where each worker does a set number of tasks, a seat is the run of items that they start on.

Runs are laid end to end, round and round the items, until each item lies in as many as it needs
answers. A job with exactly enough workers then finishes, however fast or late each of them is.
"""

import time
from math import ceil, comb
from typing import NamedTuple

from sqlalchemy import select, update

from ..participant import Participant
from ..tables import assignments, items, participants
from .pool import Pool


class Seat(NamedTuple):
    number: int | None  # None for one who does what the last seat left
    position: int  # the item before their first
    left_by: str | None = None


def gold_each(pool: Pool) -> int:
    """How many of a worker's set number of tasks are gold."""
    quota, every = pool.job.tasks_per_worker or 0, pool.job.gold_every
    blocks = max((quota + every // 2) // every, 1)  # to the nearest, but everyone is checked
    return max(min(pool.golds, blocks, quota - 1), 0)


def count_seats(pool: Pool) -> int | None:
    """How many workers the job needs. None where that is not known beforehand."""
    job = pool.job
    if job.adaptive or not job.tasks_per_worker:
        return None
    seats = ceil(pool.tasks * job.answers_per_task / _run(pool))
    return min(seats, ceil(job.cap / (_run(pool) + gold_each(pool)))) if job.cap else seats


def find_seat(pool: Pool, person: Participant) -> Seat | None:
    """None if the tasks that are left are all due to workers who are at work."""
    seats = count_seats(pool)
    if seats is None or person.tasks or person.current is not None:
        return Seat(person.seat, person.position)
    own = participants.c.project_id == pool.project_id, participants.c.seat.is_not(None)
    seated = pool.connection.execute(select(participants).where(*own).order_by("seat")).all()
    taken = {row.seat for row in seated}
    for seat in range(seats):
        if seat not in taken:
            return Seat(seat, _first_item(pool, seat, seats) - 1)

    held = assignments.c.project_id == pool.project_id, assignments.c.held_until > time.time()
    holders = set(pool.connection.scalars(select(assignments.c.worker).where(*held)))
    lately = time.time() - pool.job.minutes_per_task * 60
    unfinished = [row for row in seated if row.tasks < pool.job.tasks_per_worker]
    for row in unfinished:
        between_tasks = row.current is None and row.seen_at > lately and row.measure != "exclude"
        if row.worker not in holders and not between_tasks:
            return Seat(row.seat, row.position - (row.current == row.position), row.worker)
    return None if unfinished else Seat(None, 0)


def take_seat(pool: Pool, person: Participant, seat: Seat) -> None:
    person.seat = seat.number
    person.position = seat.position
    if seat.left_by:
        own = participants.c.project_id == pool.project_id, participants.c.worker == seat.left_by
        pool.connection.execute(update(participants).where(*own).values(seat=None))


def _run(pool: Pool) -> int:
    distinct = min(comb(pool.job.listed, 2) or pool.tasks, pool.tasks)
    return min((pool.job.tasks_per_worker or 0) - gold_each(pool), distinct)


def _first_item(pool: Pool, seat: int, seats: int) -> int:
    """Seats are given out in order of their start, so that early workers overlap."""
    run = _run(pool)
    start = sorted(each * run % pool.tasks for each in range(seats))[seat]
    tasks = select(items.c.number).where(items.c.project_id == pool.project_id)
    query = tasks.where(items.c.role == "task").order_by(items.c.number).offset(start).limit(1)
    return pool.connection.execute(query).scalar_one()
