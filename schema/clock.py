"""Putting one worker's page loads on one timeline, although their devices' clocks may be wrong."""

from collections.abc import Iterable
from math import isfinite
from operator import attrgetter

from msgspec import Struct

from .events import AnyEvent, Page

TOLERANCE = 60_000  # milliseconds; a smaller difference may be only the network's delay
BY_START = attrgetter("start", "page.id")


class Load(Struct, gc=False):
    page: Page
    events: list[AnyEvent]
    behind: float | None = None  # the collector's clock minus the page's, at the least delay
    start: float = 0  # milliseconds since 1970


def line_up(loads: Iterable[Load]) -> list[Load]:
    """Set when each page load began, and return them in that order.

    Loads in one browser share a correction until it changes by more than delay could explain,
    so that a slow request never reorders them.
    """
    ordered = list(loads)
    for load in ordered:
        start = load.page.origin + load.page.skew
        load.start = start if isfinite(start) else 0
    ordered.sort(key=BY_START)
    corrections: dict[str | None, float] = {}
    for load in ordered:
        correction = corrections.get(load.page.browser, 0)
        if load.behind is not None and abs(load.behind - correction) > TOLERANCE:
            correction = corrections[load.page.browser] = load.behind
        load.start += correction
    return sorted(ordered, key=BY_START) if corrections else ordered
