"""From events to the answers table. No other code computes a behavior."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import islice
from math import isfinite
from operator import attrgetter, itemgetter
from typing import TYPE_CHECKING

from .attempt import Attempt, Row
from .browsers import browser_counter
from .clock import start_times
from .columns import COLUMNS
from .events import AnyEvent, Batch, Page
from .replay import Submission, replay

if TYPE_CHECKING:
    import pandas as pd

FIRST_DATE, LAST_DATE = 1e12, 1e13  # milliseconds since 1970: the years 2001 and 2286
ROWS_AT_ONCE = 5_000  # few enough to stay in the processor's cache


@dataclass(slots=True)
class Load:
    events: list[AnyEvent] = field(default_factory=list)
    behind: float | None = None  # the collector's clock minus the page's, at the least delay

    def in_order(self) -> list[AnyEvent]:
        """Each event once, by sequence number. Nearly always they arrived that way."""
        numbers = list(map(attrgetter("seq"), self.events))
        if numbers == list(range(len(numbers))):
            return self.events
        by_number = dict(zip(numbers, self.events, strict=True))
        return [by_number[number] for number in sorted(by_number)]


def reduce_events(batches: Iterable[Batch]) -> Iterator[Row]:
    """The answers in these batches, however they are ordered, split or repeated.

    Workers are independent, so a large log can be reduced one worker at a time.
    """
    workers: defaultdict[str, defaultdict[Page, Load]] = defaultdict(lambda: defaultdict(Load))
    for batch in batches:
        if batch.page.preview:
            continue
        load = workers[batch.page.worker][batch.page]
        load.events += batch.events
        if batch.sent and batch.received and isfinite(behind := batch.received - batch.sent):
            load.behind = behind if load.behind is None else min(behind, load.behind)
    for worker in sorted(workers):
        yield from _reduce_worker(workers.pop(worker))


def answers_table(rows: Iterable[Row]) -> "pd.DataFrame":
    """The reducer's rows as a data frame, with `question` only where a task asks several."""
    import pandas as pd

    records = map(itemgetter(*COLUMNS), rows)
    chunks = iter(lambda: list(islice(records, ROWS_AT_ONCE)), [])
    parts = [pd.DataFrame(chunk, columns=list(COLUMNS)) for chunk in chunks]
    # A part where a column is all missing cannot know its type.
    table = pd.concat(parts or [pd.DataFrame(columns=COLUMNS)], ignore_index=True).infer_objects()
    # Tasks that share a form need a field name each, and yet may all ask the same thing.
    several = table["question"].nunique() > 1 and (
        table.groupby("task")["question"].nunique().max() > 1
    )
    return table if several else table.drop(columns="question")


def _reduce_worker(loads: dict[Page, Load]) -> Iterable[Row]:
    starts = start_times({page: load.behind for page, load in loads.items()})
    attempts: defaultdict[str, Attempt] = defaultdict(Attempt)
    submissions: list[Submission] = []
    for page in sorted(loads, key=lambda page: (starts[page], page.id)):
        submissions += replay(page, starts[page], loads[page].in_order(), attempts)
    submissions.sort(key=attrgetter("at"))

    browsers_at = browser_counter([(s.at, s.browser) for s in submissions if s.browser])
    answers: dict[tuple[str, str], Row] = {}
    for submission in submissions:
        at = submission.at
        for row in submission.rows:
            first = answers.setdefault((row["task"], row["question"]), row)
            if first is not row:
                first["repeats"] += 1
                continue
            if submission.timed and FIRST_DATE < at < LAST_DATE:
                row["submitted_at"] = datetime.fromtimestamp(round(at) / 1000, UTC)
            if submission.browser:
                row["browsers"] = browsers_at(at)
    return answers.values()
