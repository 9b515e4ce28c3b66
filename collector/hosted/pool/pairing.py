"""Pairs from a list of items. A task is empty until it is first assigned, and gets its pair then.

So the job buys a fixed number of tasks like any other, and each pair is chosen as late as can be.
"""

import random
from collections import Counter
from itertools import combinations
from math import isqrt

from sqlalchemy import bindparam, delete, exists, func, select, update

from ...store.bulk import run_on_rows
from ..tables import alternatives, assignments, items, suggestions
from .places import Queue
from .pool import Pool

Numbers = tuple[int, int]  # of two alternatives, the lower first

CLOSED_PAIRS_TO_RETIRE = 3
SUGGESTIONS_TO_TRY = 200

OWN_ITEM = items.c.project_id == bindparam("project")
LISTED = alternatives.c.project_id == bindparam("project"), alternatives.c.uses.is_not(None)
SUGGESTED = suggestions.c.project_id == bindparam("project")
PAIRS = select(items.c.first, items.c.second).where(OWN_ITEM, items.c.role == "task")
GIVEN = PAIRS.where(
    assignments.c.project_id == bindparam("project"),
    assignments.c.worker == bindparam("who"),
    assignments.c.number == items.c.number,
)
EARLIER = items.alias()
# For a task that has its pair already, since another worker left it.
NEW_TO_WORKER = items.c.first.is_(None) | ~exists().where(
    assignments.c.project_id == bindparam("project"),
    assignments.c.worker == bindparam("who"),
    EARLIER.c.project_id == bindparam("project"),
    EARLIER.c.number == assignments.c.number,
    EARLIER.c.first == items.c.first,
    EARLIER.c.second == items.c.second,
)
BEST = (
    select(suggestions.c.first, suggestions.c.second)
    .where(SUGGESTED)
    .order_by(suggestions.c.turn)
    .limit(SUGGESTIONS_TO_TRY)
)
FILL = update(items).where(OWN_ITEM, items.c.number == bindparam("item"), items.c.first.is_(None))
DROP_SUGGESTION = delete(suggestions).where(
    SUGGESTED,
    suggestions.c.first == bindparam("first"),
    suggestions.c.second == bindparam("second"),
)
COUNT_USE = (
    update(alternatives)
    .where(*LISTED, alternatives.c.number == bindparam("item"))
    .values(uses=alternatives.c.uses + 1)
)
SUGGEST = "INSERT INTO suggestions (project_id, turn, first, second) VALUES {}"
LEAST_USED = select(alternatives.c.number).where(*LISTED).order_by("uses", "draw")


def next_pair(pool: Pool, worker: str) -> Numbers | None:
    """One that is new to the worker: the model's best, or else one of the items compared least."""
    given = {(row.first, row.second) for row in pool.run(GIVEN, who=worker)}
    retired = _retired(pool)
    for first, second in pool.run(BEST).all():
        if (first, second) not in given and retired.isdisjoint((first, second)):
            return first, second
    enough = isqrt(2 * len(given)) + 2 + len(retired)  # to make more pairs than they were given
    numbers = [n for n in pool.run(LEAST_USED.limit(enough)).scalars() if n not in retired]
    pairs = ((min(pair), max(pair)) for pair in combinations(numbers, 2))
    return next((pair for pair in pairs if pair not in given), None)


def fill(pool: Pool, number: int, pair: Numbers) -> None:
    """A task that was ever assigned keeps its pair, since a late answer may still come."""
    first, second = pair
    if pool.run(FILL, item=number, first=first, second=second).rowcount:
        pool.run(DROP_SUGGESTION, first=first, second=second)
        for each in pair:
            pool.run(COUNT_USE, item=each, draw=random.random())


def listed_numbers(pool: Pool) -> dict[str, int]:
    """Of the items that may yet be paired, by name."""
    retired = _retired(pool)
    rows = pool.run(select(*alternatives.c["name", "number"]).where(*LISTED))
    return {name: number for name, number in rows if number not in retired}


def suggest(pool: Pool, pairs: list[Numbers]) -> None:
    """These, best first, take the place of earlier suggestions."""
    pool.run(delete(suggestions).where(SUGGESTED))
    rows = [(pool.project_id, turn, min(pair), max(pair)) for turn, pair in enumerate(pairs)]
    run_on_rows(pool.connection, SUGGEST, rows)


def count_filled(pool: Pool) -> int:
    filled = OWN_ITEM, items.c.role == "task", items.c.first.is_not(None)
    return pool.run(select(func.count()).where(*filled)).scalar_one()


def drop_empty(pool: Pool, most: int) -> None:
    empty = OWN_ITEM, items.c.first.is_(None)
    last = select(items.c.number).where(*empty).order_by(items.c.number.desc()).limit(most)
    gone = delete(items).where(OWN_ITEM, items.c.number.in_(last.correlate(None)))
    queues = pool.run(gone.returning(items.c.queue)).scalars().all()
    pool.set(tasks=pool.tasks - len(queues), untouched=pool.untouched - queues.count(Queue.NEW))


def _retired(pool: Pool) -> set[int]:
    """The items that do not display: several of their pairs were closed, and none was answered."""
    if pool.undisplayed < CLOSED_PAIRS_TO_RETIRE:
        return set()
    closed = pool.run(PAIRS.where(items.c.queue == Queue.UNDISPLAYED.value))
    counts = Counter(number for pair in closed for number in pair)
    suspects = {number for number, count in counts.items() if count >= CLOSED_PAIRS_TO_RETIRE}
    with_suspect = items.c.first.in_(suspects) | items.c.second.in_(suspects)
    answered = pool.run(PAIRS.where(with_suspect, items.c.answers > items.c.reports))
    return suspects - {number for pair in answered for number in pair}
