"""Telling a worker id in use from several browsers at once from a move to another device."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable

AT_ONCE = 300_000  # milliseconds


def browser_counter(submits: list[tuple[float, str]]) -> Callable[[float], int]:
    """From one worker's submits, in order of time, how many browsers were at work at each.

    Another browser counts if it submitted both shortly before and shortly after.
    """
    if len({browser for _, browser in submits}) < 2:
        return lambda _: 1
    latest: dict[str, float] = {}
    opens, closes = [], []
    for at, browser in submits:
        before = latest.get(browser, at)
        latest[browser] = at
        if 0 < at - before < 2 * AT_ONCE:
            opens.append(max(before, at - AT_ONCE))
            closes.append(min(at, before + AT_ONCE))
    opens.sort()
    closes.sort()
    return lambda at: 1 + bisect_left(opens, at) - bisect_right(closes, at)
