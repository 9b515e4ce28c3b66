"""Playing one page load's events into a worker's attempts."""

from collections import defaultdict
from collections.abc import Iterator
from operator import le
from typing import NamedTuple

from .attempt import BLANK, Attempt, Row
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
    Page,
    Reveal,
    Show,
    Submit,
)

LONGEST_PAGE_LOAD = 90 * 86_400_000  # milliseconds


class Submission(NamedTuple):
    t: float
    timed: bool  # if not, `t` is 0
    rows: list[Row]


def replay(
    page: Page, events: list[AnyEvent], attempts: defaultdict[str, Attempt]
) -> Iterator[Submission]:
    """The submissions of one page load. `events` are in order of sequence number."""
    context = BLANK | {"worker": page.worker, "variant": page.variant, "batch": page.batch}
    timed = _has_sound_clock(events)
    tentative: dict[str, list[Submission]] = {}
    revealed: dict[str, Attempt] = {}
    current: Attempt | None = None
    away, now, expected_seq, unexplained = False, 0.0, 0, 0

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
        unexplained += event.seq - expected_seq
        expected_seq = event.seq + 1
        if unexplained > 0 and current is not None:
            current.complete = False

        # Exact types, commonest first: this loop is most of the reducer's time.
        if type(event) is Away or type(event) is Back:
            away = type(event) is Away
            continue
        if type(event) is Leave:
            current = None
            revealed.clear()
            continue

        task: str = event.task  # type: ignore[union-attr]
        attempt = attempts[task]
        if unexplained > 0:
            attempt.lose(unexplained)
            unexplained = 0
        if not timed:
            attempt.timed = False

        if type(event) is Reveal:
            attempt.views += 1
            revealed[task] = attempt
        elif type(event) is Conceal:
            revealed.pop(task, None)
        elif type(event) is Choose:
            attempt.choose(event)
        elif type(event) is Show:
            current = attempt
            attempt.shown = True
            attempt.concealed |= event.concealed
            attempt.chars = event.chars or attempt.chars
        elif type(event) is Activity:
            attempt.add_activity(event)
        elif type(event) is Submit and event.answers:
            revealed.pop(task, None)
            if current is attempt:
                current = None
            submission = Submission(now, timed, attempt.rows(context, event))
            earlier = tentative.pop(task, None)
            if not event.tentative:
                del attempts[task]
                yield submission
            elif earlier and not event.corrects and not _adds_to(earlier[-1], submission):
                tentative[task] = [*earlier, submission]
            else:
                tentative[task] = [submission]
        elif type(event) is Accept and task in tentative:
            del attempts[task]
            yield tentative.pop(task)[-1]
        elif type(event) is Lost:
            attempt.lose(event.count)
            unexplained -= max(event.count - 1, 0)

    # With no sign that the page refused them, submits count, and so the first will stand.
    for task, submissions in tentative.items():
        del attempts[task]
        yield from submissions


def _has_sound_clock(events: list[AnyEvent]) -> bool:
    """One time that is negative, not a number, or out of order discredits the load's others."""
    times = [0, *[event.t for event in events], LONGEST_PAGE_LOAD]
    return all(map(le, times, times[1:]))


def _adds_to(earlier: Submission, later: Submission) -> bool:
    """Whether a question that was left blank has now been answered, as validation would ask."""
    before, after = ({row["question"] for row in s.rows if row["label"]} for s in (earlier, later))
    return before < after
