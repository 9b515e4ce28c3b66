"""Playing one page load's events into a worker's attempts."""

from collections import defaultdict
from operator import attrgetter, le
from typing import Any

from msgspec import Struct

from .attempt import Attempt, Row
from .clock import Load
from .events import (
    Accept,
    Activity,
    AnyEvent,
    Away,
    Back,
    Choose,
    Conceal,
    Leave,
    Lost,
    Reveal,
    Show,
    Submit,
)

LONGEST_PAGE_LOAD = 90 * 86_400_000  # milliseconds
TASKLESS = {Away, Back, Leave}


class Submission(Struct, gc=False):
    at: float  # milliseconds since 1970
    timed: bool  # if not, `at` is only when the page load began
    browser: str | None
    rows: list[Row]


def replay(load: Load, attempts: defaultdict[str, Attempt]) -> list[Submission]:
    """The submissions of one page load."""
    page, events = load.page, load.events
    timed, has_gaps = True, False
    if not _is_whole(events):
        events = sorted({event.seq: event for event in events}.values(), key=attrgetter("seq"))
        timed, has_gaps = _has_sound_clock(events), events[-1].seq >= len(events)
    submitted: list[Submission] = []
    tentative: dict[str, list[Submission]] = {}
    revealed: dict[str, Attempt] = {}
    current: Attempt | None = None
    away, now, expected_seq, unexplained = False, 0.0, 0, 0

    event: Any  # `kind` says which
    for event in events:
        if timed:
            passed, now = event.t - now, event.t
            if current is not None:
                current.elapsed += passed
                if away:
                    current.away += passed
            if revealed:
                for attempt in revealed.values():
                    attempt.viewed += passed

        # Events that never arrived leave a gap, unless a `Lost` event has stood in for them.
        if has_gaps:
            unexplained += event.seq - expected_seq
            expected_seq = event.seq + 1
            if unexplained > 0 and current is not None:
                current.complete = False

        # Comparing exact types is several times faster than `match`, and this loop is hot.
        kind = type(event)
        if kind in TASKLESS:
            if kind is Leave:
                current = None
                revealed.clear()
            else:
                away = kind is Away
            continue

        task = event.task
        attempt = attempts[task]
        if unexplained > 0:
            attempt.lose(unexplained)
            unexplained = 0
        if not timed:
            attempt.timed = False

        if kind is Reveal:
            attempt.views += 1
            revealed[task] = attempt
        elif kind is Conceal:
            revealed.pop(task, None)
        elif kind is Choose:
            attempt.choose(event)
        elif kind is Show:
            current = attempt
            attempt.shown = True
            attempt.concealed |= event.concealed
            attempt.chars = event.chars or attempt.chars
        elif kind is Activity:
            attempt.add_activity(event)
        elif kind is Submit and event.answers:
            revealed.pop(task, None)
            if current is attempt:
                current = None
            rows = attempt.rows(page, event)
            submission = Submission(load.start + now, timed, page.browser, rows)
            earlier = tentative.pop(task, None)
            if not event.tentative:
                del attempts[task]
                submitted.append(submission)
            elif earlier and not event.corrects and not _adds_to(earlier[-1], submission):
                tentative[task] = [*earlier, submission]
            else:
                tentative[task] = [submission]
        elif kind is Accept and task in tentative:
            del attempts[task]
            submitted.append(tentative.pop(task)[-1])
        elif kind is Lost:
            attempt.lose(event.count)
            unexplained -= max(event.count - 1, 0)

    # With no sign that the page refused them, submits count, and so the first will stand.
    for task, submissions in tentative.items():
        del attempts[task]
        submitted += submissions
    return submitted


def _is_whole(events: list[AnyEvent]) -> bool:
    """Whether each event arrived once, in order and with a sound time, as nearly all do."""
    seq, now = 0, 0.0
    for event in events:
        if event.seq != seq or not event.t >= now:
            return False
        seq, now = seq + 1, event.t
    return now <= LONGEST_PAGE_LOAD


def _has_sound_clock(events: list[AnyEvent]) -> bool:
    """One time that is negative, not a number, or out of order discredits the load's others."""
    times = [0, *map(attrgetter("t"), events), LONGEST_PAGE_LOAD]
    return all(map(le, times, times[1:]))


def _adds_to(earlier: Submission, later: Submission) -> bool:
    """Whether a question that was left blank has now been answered, as validation would ask."""
    before, after = ({row["question"] for row in s.rows if row["label"]} for s in (earlier, later))
    return before < after
