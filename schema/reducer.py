"""From events to the answers table. No other code computes a behavior."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import chain, groupby, islice
from math import isfinite
from operator import attrgetter, itemgetter
from typing import TYPE_CHECKING

from .attempt import Attempt, Row
from .browsers import browser_counter
from .clock import Load, line_up
from .columns import COLUMNS
from .events import Batch, Page
from .replay import Submission, replay

if TYPE_CHECKING:
    import pandas as pd

FIRST_DATE, LAST_DATE = 1e12, 1e13  # milliseconds since 1970: the years 2001 and 2286
ROWS_AT_ONCE = 10_000  # few enough to stay in the processor's cache
NO_DIGITS = str.maketrans("", "", "0123456789")


def reduce_events(batches: Iterable[Batch], *, previews: bool = False) -> Iterator[Row]:
    """The answers in these batches, however they are ordered, split or repeated.

    Workers are independent, so a large log can be reduced one worker at a time.
    """
    workers: defaultdict[str, dict[Page, Load]] = defaultdict(dict)
    for batch in batches:
        page = batch.page
        if page.preview and not previews:
            continue
        load = workers[page.worker].setdefault(page, Load(page, []))
        load.events += batch.events
        if batch.sent and batch.received and isfinite(behind := batch.received - batch.sent):
            load.behind = behind if load.behind is None else min(behind, load.behind)
    for worker in sorted(workers):
        yield from _reduce_worker(workers.pop(worker).values())


def answers_table(rows: Iterable[Row]) -> "pd.DataFrame":
    """The reducer's rows as a data frame, with `question` only where a task asks several."""
    import numpy as np
    import pandas as pd

    records, parts = map(itemgetter(*COLUMNS), rows), []
    while len(cells := np.fromiter(chain.from_iterable(islice(records, ROWS_AT_ONCE)), object)):
        part = pd.DataFrame(cells.reshape(-1, len(COLUMNS)), columns=COLUMNS, dtype=object)
        parts.append(part.infer_objects())
    # A part where a column is all missing cannot know its type.
    table = pd.concat(parts or [pd.DataFrame(columns=COLUMNS)], ignore_index=True).infer_objects()
    asked = zip(table["task"], table["worker"], table["question"], strict=True)
    several = table["question"].nunique() > 1 and asks_several(asked)
    return table if several else table.drop(columns="question")


def asks_several(asked: Iterable[tuple[str, str, str]]) -> bool:
    """Whether a task asks several questions, from each row's task, worker and question.

    Tasks that share a form need a field name each, and yet may all ask the same thing. So a task
    that was `q2` on one worker's page and `q5` on another's has one question.
    """
    stems: dict[str, str] = {}
    for _, own in groupby(asked, key=itemgetter(1)):
        answered = set()
        for task, _, question in own:
            stem = question.translate(NO_DIGITS)
            if task in answered or stems.setdefault(task, stem) != stem:
                return True
            answered.add(task)
    return False


def _reduce_worker(loads: Iterable[Load]) -> Iterable[Row]:
    attempts: defaultdict[str, Attempt] = defaultdict(Attempt)
    submissions: list[Submission] = []
    for load in line_up(loads):
        submissions += replay(load, attempts)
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
