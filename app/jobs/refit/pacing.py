"""Short writes with gaps between them, so that workers' requests seldom wait for the lock."""

import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

ROWS_AT_ONCE = 200
T = TypeVar("T")


def paced(rows: Sequence[T]) -> Iterator[Sequence[T]]:
    for start in range(0, len(rows), ROWS_AT_ONCE):
        began = time.monotonic()
        yield rows[start : start + ROWS_AT_ONCE]
        if start + ROWS_AT_ONCE < len(rows):
            time.sleep(min(3 * (time.monotonic() - began), 0.1))
