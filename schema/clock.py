"""Putting one worker's page loads on one timeline, although their devices' clocks may be wrong."""

from collections import defaultdict
from collections.abc import Mapping
from math import isfinite

from .events import Page

TOLERANCE = 60_000  # milliseconds; a smaller difference may be only the network's delay


def start_times(pages: Mapping[Page, float | None]) -> dict[Page, float]:
    """When each page load began, given how far behind the collector's its clock was, if known.

    Loads in one browser share a correction until it changes by more than delay could explain,
    so that a slow request never reorders them.
    """
    browsers: defaultdict[str, list[tuple[float, str, Page]]] = defaultdict(list)
    for page in pages:
        start = page.origin + page.skew
        browsers[page.browser or ""].append((start if isfinite(start) else 0, page.id, page))
    starts = {}
    for loads in browsers.values():
        loads.sort(key=lambda load: load[:2])
        correction = 0.0
        for start, _, page in loads:
            behind = pages[page]
            if behind is not None and abs(behind - correction) > TOLERANCE:
                correction = behind
            starts[page] = start + correction
    return starts
