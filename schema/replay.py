"""Playing one page load's events into a worker's attempts."""

from collections import defaultdict
from typing import Any, Literal

from msgspec import Struct

from .attempt import Attempt
from .columns import Row
from .events import Activity, Away, Back, Choose, Conceal, Leave, Lost, Reveal, Show, Submit
from .loads import Load
from .ordering import Gap, in_order


class Submission(Struct, gc=False):
    at: float  # milliseconds since 1970
    timed: bool  # if not, `at` is only when the page load began
    browser: str | None
    rows: list[Row]


class Span(Struct, gc=False):
    """A stretch that counts toward a task's `view_seconds` or `away_seconds`, in page time."""

    task: str
    name: Literal["viewing", "away"]
    start: float
    end: float


def replay(
    load: Load,
    attempts: defaultdict[str, Attempt],
    submitted: list[Submission],
    spans: list[Span] | None = None,
) -> None:
    """Add the load's submissions to `submitted`, and its spans to `spans` if that is given.

    This loop is hot. So it compares exact types, which is several times faster than `match`, and
    adds time to the current attempt only at the events that need it.
    """
    events, timed = in_order(load.events)
    revealed: dict[str, tuple[Attempt, float]] = {}  # and since when
    current: Attempt | None = None
    shown, away, since = "", False, 0.0

    event: Any  # `kind` says which
    for event in events:
        kind = type(event)
        if kind is Reveal:
            attempt = attempts[event.task]
            attempt.views[event.part] = attempt.views.get(event.part, 0) + 1
            if revealed:
                _conceal(revealed, event.task, event.t, spans)
            revealed[event.task] = attempt, event.t
            continue
        if kind is Conceal:
            _conceal(revealed, event.task, event.t, spans)
            continue
        if kind is Activity:
            attempts[event.task].add_activity(event)
            continue

        now = event.t
        if current is not None:
            current.elapsed += now - since
            if away:
                _count_away(current, Span(shown, "away", since, now), spans)
        since = now
        if kind is Show:
            shown, current = event.task, attempts[event.task]
            current.shown = True
            current.concealed |= event.concealed
            current.chars = event.chars or current.chars
        elif kind is Choose:
            attempts[event.task].choose(event)
        elif kind is Submit and event.answers:
            task = event.task
            attempt = attempts[task]
            if revealed:
                _conceal(revealed, task, now, spans)
            if current is attempt:
                current = None
            if event.seq in load.replaced:
                continue
            attempt.timed &= timed
            rows = []
            for answer in event.answers:
                rows.append(attempt.row(load.page, event, answer))
            submitted.append(Submission(load.start + now, timed, load.page.browser, rows))
            del attempts[task]
        elif kind is Away or kind is Back:
            away = kind is Away
        elif kind is Leave:
            current = None
            while revealed:
                _conceal(revealed, next(iter(revealed)), now, spans)
        elif kind is Lost:
            attempts[event.task].lose(event.count)
        elif kind is Gap and current is not None:
            current.complete = False

    if current is not None:
        current.elapsed += events[-1].t - since
        if away:
            _count_away(current, Span(shown, "away", since, events[-1].t), spans)
    while revealed:
        _conceal(revealed, next(iter(revealed)), events[-1].t, spans)
    if not timed:
        for task in attempts.keys() & {getattr(event, "task", "") for event in events}:
            attempts[task].timed = False


def _conceal(
    revealed: dict[str, tuple[Attempt, float]], task: str, now: float, spans: list[Span] | None
) -> None:
    if view := revealed.pop(task, None):
        attempt, since = view
        attempt.viewed += now - since
        if spans is not None:
            spans.append(Span(task, "viewing", since, now))


def _count_away(attempt: Attempt, span: Span, spans: list[Span] | None) -> None:
    attempt.away += span.end - span.start
    if spans is not None:
        spans.append(span)
