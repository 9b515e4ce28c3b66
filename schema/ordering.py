"""One page load's events, put in order however they arrived."""

from collections.abc import Iterator
from operator import attrgetter, le

from msgspec import Struct
from msgspec.structs import replace

from .events import AnyEvent, Lost

LONGEST_PAGE_LOAD = 90 * 86_400_000  # milliseconds


class Gap(Struct):
    """Events that never arrived belong here."""

    t: float


def in_order(events: list[AnyEvent]) -> tuple[list, bool]:
    """The events once each, in order and with their gaps marked; and whether their times hold.

    One time that is negative, not a number, or out of order voids the others. All become 0.
    """
    now = 0.0
    for seq, event in enumerate(events):
        if event.seq != seq or not event.t >= now:  # not `<`, which a NaN would pass
            break
        now = event.t
    else:
        if now <= LONGEST_PAGE_LOAD:
            return events, True  # as nearly always

    by_seq = {event.seq: event for event in events}
    events = [by_seq[seq] for seq in sorted(by_seq)]
    times = [0, *map(attrgetter("t"), events), LONGEST_PAGE_LOAD]
    timed = all(map(le, times, times[1:]))
    if not timed:
        events = [replace(event, t=0.0) for event in events]
    return list(_with_gaps(events)), timed


def _with_gaps(events: list[AnyEvent]) -> Iterator[AnyEvent | Gap]:
    """A gap is charged to the next task named, unless a `Lost` event has stood in for it."""
    expected = unexplained = 0
    for event in events:
        unexplained += event.seq - expected
        expected = event.seq + 1
        if unexplained > 0:
            yield Gap(event.t)
            if task := getattr(event, "task", None):
                yield Lost(event.seq, event.t, task, unexplained)
                unexplained = 0
        if isinstance(event, Lost):
            unexplained -= max(event.count - 1, 0)
        yield event
