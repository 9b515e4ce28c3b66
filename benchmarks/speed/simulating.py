"""Simulating a crowd, beside the time that crowd-kit's Dawid-Skene takes to fit it.

    python benchmarks/speed/simulating.py [ANSWERS ...]

Times are CPU seconds. The target is set at a million answers.
"""

import sys
import tempfile
from collections import deque

from _timing import CORE, timed
from crowdkit.aggregation import DawidSkene

from crowdtell.cli import main
from crowdtell.simulator import simulate


def compare(answers: int) -> None:
    tasks, workers = answers // 5, answers // 100
    crowd = simulate(tasks=tasks, workers=workers)

    def tables(preset: str) -> object:
        fresh = simulate(preset, tasks=tasks, workers=workers, answers_per_task=5)
        return fresh.answers, fresh.truth, fresh.workers

    def command() -> None:
        with tempfile.TemporaryDirectory() as out:
            sizes = [f"--tasks={tasks}", f"--workers={workers}"]
            main(["simulate", *sizes, "--out", out], standalone_mode=False)

    table = crowd.answers[CORE]
    peer, _ = timed(lambda: DawidSkene().fit_predict(table))
    for name, work in {
        "tables": lambda: tables("demo"),
        "multi-select tables": lambda: tables("films"),
        "crowdtell simulate": command,
        "events": lambda: deque(crowd.batches(), maxlen=0),
    }.items():
        ours, _ = timed(work)
        print(
            f"{answers:>10,} answers, {name:<20} ours {ours:6.2f} s, crowd-kit {peer:6.2f} s, "
            f"ratio {peer / ours:5.1f}, target {1 if answers >= 10**6 else 'none'}"
        )


if __name__ == "__main__":
    for size in sys.argv[1:] or ["50000", "1000000"]:
        compare(int(size))
