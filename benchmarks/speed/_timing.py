"""What the benchmarks in one process share."""

import time
from collections.abc import Callable
from typing import Any

CORE = ["task", "worker", "label"]


def timed(work: Callable[[], Any], runs: int = 3) -> tuple[float, Any]:
    """CPU seconds and the result: the best of up to so many `runs`, or one if it takes 2 s."""
    times: list[float] = []
    while len(times) < runs and sum(times) < 2:
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return min(times), result
