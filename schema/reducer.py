"""From events to the answers table. No other code computes a behavior."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from .attempt import Attempt, Row
from .columns import COLUMNS
from .events import (
    Activity,
    AnyEvent,
    Away,
    Back,
    Batch,
    Choose,
    Conceal,
    Leave,
    Lost,
    Page,
    Reveal,
    Show,
    Submit,
)

if TYPE_CHECKING:
    import pandas as pd

PageLoads = dict[Page, dict[int, AnyEvent]]


def reduce_events(batches: Iterable[Batch]) -> Iterator[Row]:
    """The answers in these batches, however they are ordered, split or repeated.

    Workers are independent, so a large log can be reduced one worker at a time.
    """
    workers: defaultdict[str, PageLoads] = defaultdict(dict)
    for batch in batches:
        if not batch.page.preview:
            events = workers[batch.page.worker].setdefault(batch.page, {})
            events.update((event.seq, event) for event in batch.events)
    for worker in sorted(workers):
        yield from _reduce_worker(workers[worker])


def answers_table(rows: Iterable[Row]) -> "pd.DataFrame":
    """The reducer's rows as a data frame, with `question` only where there are several."""
    import pandas as pd

    table = pd.DataFrame(rows, columns=list(COLUMNS))
    return table if table["question"].nunique() > 1 else table.drop(columns="question")


def _reduce_worker(pages: PageLoads) -> Iterable[Row]:
    attempts: defaultdict[str, Attempt] = defaultdict(Attempt)
    answers: dict[tuple[str, str], Row] = {}
    for page in sorted(pages, key=lambda page: (page.origin, page.id)):
        events = (event for _, event in sorted(pages[page].items()))
        for row in _replay(page, events, attempts):
            first = answers.setdefault((row["task"], row["question"]), row)
            first["repeats"] += first is not row
    return answers.values()


def _replay(
    page: Page, events: Iterable[AnyEvent], attempts: defaultdict[str, Attempt]
) -> Iterator[Row]:
    """Play one page load into the worker's attempts, yielding rows as they are submitted."""
    current: Attempt | None = None
    revealed: set[str] = set()
    away, now = False, 0.0
    for event in events:
        passed = max(event.t - now, 0)
        now += passed
        if current:
            current.elapsed += passed
            current.away += passed * away
        for task in revealed:
            attempts[task].viewed += passed

        match event:
            case Show():
                current = attempts[event.task]
                current.shown = True
                current.concealed |= event.concealed
                current.chars = event.chars
            case Reveal():
                attempts[event.task].views += 1
                revealed.add(event.task)
            case Conceal():
                revealed.discard(event.task)
            case Choose():
                attempts[event.task].choose(event)
            case Activity():
                attempts[event.task].add_activity(event)
            case Lost():
                attempts[event.task].lost += event.count
            case Submit():
                revealed.discard(event.task)
                yield from attempts.pop(event.task, Attempt()).rows(page, event)
            case Away() | Back():
                away = isinstance(event, Away)
            case Leave():
                current = None
                revealed.clear()
