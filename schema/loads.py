"""A worker's page loads: gathered from batches, and put on one timeline."""

from collections import defaultdict
from collections.abc import Iterable
from math import inf, isfinite
from operator import attrgetter

from msgspec import Struct

from .events import AnyEvent, Batch, Page, Submit

TOLERANCE = 60_000.0  # milliseconds; a smaller difference may be only the network's delay
BY_START = attrgetter("start", "id")


class Load(Struct, gc=False):
    page: Page
    id: str
    start: float  # milliseconds since 1970
    events: list[AnyEvent]  # as they arrived, perhaps repeated or out of order
    behind: float = inf  # the collector's clock minus the page's, at the least delay
    received: dict[int, float] = {}  # on a hosted page, when each submit arrived, by its `seq`
    replaced: set[int] = set()  # the `seq` of each submit that another stands in for


def page_loads(batches: Iterable[Batch], previews: bool = False) -> dict[str, list[Load]]:
    """By worker, in the order in which they began, although devices' clocks may be wrong."""
    workers = defaultdict[str, dict[Page, Load]](dict)
    with_wrong_clock = set()
    for batch in batches:
        page = batch.page
        if page.preview and not previews:
            continue
        start = page.origin + page.skew
        new = Load(page, page.id, start if isfinite(start) else 0.0, [])
        load = workers[page.worker].setdefault(page, new)
        load.events += batch.events
        if page.hosted and batch.received:
            for seq in (event.seq for event in batch.events if type(event) is Submit):
                load.received[seq] = min(batch.received, load.received.get(seq, inf))
        if not (batch.sent and batch.received):
            continue
        behind = batch.received - batch.sent
        if behind > -inf:  # and so not NaN
            if behind < load.behind:
                load.behind = behind
            if abs(behind) > TOLERANCE:
                with_wrong_clock.add(page.worker)
    ordered = {worker: sorted(workers[worker].values(), key=BY_START) for worker in sorted(workers)}
    for worker in with_wrong_clock:
        _correct_clock(ordered[worker])
    return ordered


def _correct_clock(loads: list[Load]) -> None:
    """Move each load's start to the collector's clock.

    Loads in one browser share a correction until it changes by more than delay could explain, so
    that a slow request never reorders them.
    """
    corrections: dict[str | None, float] = {}
    for load in loads:
        correction = corrections.get(load.page.browser, 0.0)
        if TOLERANCE < abs(load.behind - correction) < inf:
            correction = corrections[load.page.browser] = load.behind
        load.start += correction
    loads.sort(key=BY_START)
