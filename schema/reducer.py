"""From events to the answers table. No other code computes a behavior."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from operator import attrgetter

from .attempt import Attempt
from .browsers import browser_counter
from .columns import Row
from .events import Batch
from .loads import Load, page_loads
from .replay import Submission, replay
from .standing import mark_replaced

FIRST_DATE, LAST_DATE = 1e12, 1e13  # milliseconds since 1970: the years 2001 and 2286


def reduce_events(batches: Iterable[Batch], *, previews: bool = False) -> Iterator[Row]:
    """The answers in these batches, however they are ordered, split or repeated.

    Workers are independent, so a large log can be reduced one worker at a time.

    batches: from `Store.events`, a log or a simulation.
    previews: also count the pages that were previews or the requester's own trials.

    Returns an iterator with a `Row` for each answer, for `answers_table`.

    >>> from crowdtell.schema import reduce_events
    >>> from crowdtell.simulator import simulate
    >>> crowd = simulate(tasks=4, workers=3, answers_per_task=2)
    >>> batches = list(crowd.batches())
    >>> len(list(reduce_events(batches + batches)))
    8
    """
    return chain.from_iterable(map(_reduce_worker, page_loads(batches, previews).values()))


def _reduce_worker(loads: list[Load]) -> Iterable[Row]:
    submissions = _submissions(loads)
    # Most workers submit each task once, and then there is nothing to choose between.
    if len({submission.rows[0].task for submission in submissions}) < len(submissions):
        mark_replaced(loads)
        if any(load.replaced for load in loads):
            submissions = _submissions(loads)

    browsers_at = browser_counter([(s.at, s.browser) for s in submissions if s.browser])
    answers: dict[tuple[str, str], Row] = {}
    for submission in submissions:
        at = submission.at
        for row in submission.rows:
            first = answers.setdefault((row.task, row.question), row)
            if first is not row:
                first.repeats += 1
                continue
            if submission.timed and FIRST_DATE < at < LAST_DATE:
                row.submitted_at = round(at)
            if submission.browser:
                row.browsers = browsers_at(at)
    return answers.values()


def _submissions(loads: list[Load]) -> list[Submission]:
    attempts: defaultdict[str, Attempt] = defaultdict(Attempt)
    submissions: list[Submission] = []
    for load in loads:
        replay(load, attempts, submissions)
    return sorted(submissions, key=attrgetter("at"))
