"""From events to the answers table. No other code computes a behavior."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from math import isfinite
from operator import itemgetter
from typing import TYPE_CHECKING

from .attempt import Attempt, Row
from .browsers import browser_counter
from .clock import start_times
from .columns import COLUMNS
from .events import AnyEvent, Batch, Page
from .replay import replay

if TYPE_CHECKING:
    import pandas as pd

FIRST_DATE, LAST_DATE = 1e12, 1e13  # milliseconds since 1970: the years 2001 and 2286


@dataclass(slots=True)
class Load:
    events: dict[int, AnyEvent] = field(default_factory=dict)
    behind: float | None = None  # the collector's clock minus the page's, at the least delay


def reduce_events(batches: Iterable[Batch]) -> Iterator[Row]:
    """The answers in these batches, however they are ordered, split or repeated.

    Workers are independent, so a large log can be reduced one worker at a time.
    """
    workers: defaultdict[str, defaultdict[Page, Load]] = defaultdict(lambda: defaultdict(Load))
    for batch in batches:
        if batch.page.preview:
            continue
        load = workers[batch.page.worker][batch.page]
        load.events.update({event.seq: event for event in batch.events})
        if batch.sent and batch.received and isfinite(behind := batch.received - batch.sent):
            load.behind = behind if load.behind is None else min(behind, load.behind)
    for worker in sorted(workers):
        yield from _reduce_worker(workers.pop(worker))


def answers_table(rows: Iterable[Row]) -> "pd.DataFrame":
    """The reducer's rows as a data frame, with `question` only where a task asks several."""
    import pandas as pd

    table = pd.DataFrame(map(itemgetter(*COLUMNS), rows), columns=list(COLUMNS))
    # Tasks that share a form need a field name each, and yet may all ask the same thing.
    several = table["question"].nunique() > 1 and (
        table.groupby("task")["question"].nunique().max() > 1
    )
    return table if several else table.drop(columns="question")


def _reduce_worker(loads: dict[Page, Load]) -> Iterable[Row]:
    starts = start_times({page: load.behind for page, load in loads.items()})
    attempts: defaultdict[str, Attempt] = defaultdict(Attempt)
    submissions = []
    for page in sorted(loads, key=lambda page: (starts[page], page.id)):
        start, by_seq = starts[page], loads[page].events
        events = [by_seq[seq] for seq in sorted(by_seq)]
        submissions += [
            (start + t, timed, page.browser, rows)
            for t, timed, rows in replay(page, events, attempts)
        ]
    submissions.sort(key=itemgetter(0))

    browsers_at = browser_counter((at, browser) for at, _, browser, _ in submissions)
    answers: dict[tuple[str, str], Row] = {}
    for at, timed, browser, rows in submissions:
        for row in rows:
            first = answers.setdefault((row["task"], row["question"]), row)
            if first is not row:
                first["repeats"] += 1
                continue
            row["repeats"] = 0
            if timed and FIRST_DATE < at < LAST_DATE:
                row["submitted_at"] = datetime.fromtimestamp(round(at) / 1000, UTC)
            if browser:
                row["browsers"] = browsers_at(at)
    return answers.values()
