"""The default model's time beside crowd-kit's Dawid-Skene, and its memory on awkward shapes.

    python benchmarks/speed/model.py

Times are CPU seconds, from data frame in to results out, with default settings on both sides.
"""

import tracemalloc
from functools import partial
from importlib.util import find_spec

from _timing import CORE, timed
from threadpoolctl import threadpool_limits

from crowdtell.estimators import analyze
from crowdtell.simulator import simulate

SHAPES = {
    "3 classes": {},
    "10 classes": {"labels": [f"c{n}" for n in range(10)]},
    "100 classes": {"labels": [f"c{n}" for n in range(100)]},
    "1,000 labels in a multi-select": {"labels": [f"c{n}" for n in range(1000)], "kind": "multi"},
    "100,000 workers, 100 classes": {"labels": [f"c{n}" for n in range(100)], "workers": 100_000},
}


def against_peer() -> None:
    from crowdkit.aggregation import DawidSkene

    answers = simulate(tasks=200_000, workers=10_000).answers
    theirs, _ = timed(lambda: DawidSkene().fit(answers[CORE]))
    for name, table in (("with every behavior", answers), ("answers alone", answers[CORE])):
        ours, _ = timed(partial(analyze, table))
        print(
            f"a million answers, {name:20} ours {ours:5.1f} s  crowd-kit {theirs:5.1f} s  "
            f"ratio {theirs / ours:4.1f}  target 2"
        )


def shapes() -> None:
    for name, changes in SHAPES.items():
        answers = simulate(**{"tasks": 200_000, "workers": 10_000} | changes).answers[CORE]
        took, _ = timed(partial(analyze, answers))
        tracemalloc.start()
        analyze(answers)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"a million answers, {name:32} {took:5.1f} s  {peak / 1e6:5.0f} MB")


if __name__ == "__main__":
    with threadpool_limits(1):
        if find_spec("crowdkit"):
            against_peer()
        shapes()
