"""Simulating a crowd, beside the time that crowd-kit's Dawid-Skene takes to fit as many answers.

    python benchmarks/speed/simulating.py [ANSWERS ...]

Times are CPU seconds. The target is set at a million answers.
"""

import sys
import tempfile
from collections import deque
from functools import partial

from _timing import CORE, timed
from crowdkit.aggregation import DawidSkene

from crowdtell.cli import main
from crowdtell.simulator import load_scenario, simulate

PRESETS = ("demo", "films", "ratings", "pairs", "transcripts")


def tables(preset: str, **size: int) -> object:
    crowd = simulate(preset, **size)
    return crowd.answers, crowd.truth, crowd.workers


def command(tasks: int, workers: int) -> None:
    with tempfile.TemporaryDirectory() as out:
        sizes = [f"--tasks={tasks}", f"--workers={workers}"]
        main(["simulate", *sizes, "--out", out], standalone_mode=False)


def compare(answers: int) -> None:
    size = {"tasks": answers // 5, "workers": answers // 100}
    crowd = simulate(**size)
    table = crowd.answers[CORE]
    peer, _ = timed(lambda: DawidSkene().fit_predict(table))
    works = {
        f"{load_scenario(preset).kind} tables": partial(tables, preset, answers_per_task=5, **size)
        for preset in PRESETS
    }
    works["survey tables"] = partial(tables, "survey", workers=answers // 60)
    works["events"] = lambda: deque(crowd.batches(), maxlen=0)
    works["crowdtell simulate"] = partial(command, **size)
    for name, work in works.items():
        ours, _ = timed(work)
        print(
            f"{answers:>10,} answers, {name:<20} ours {ours:6.2f} s, crowd-kit {peer:6.2f} s, "
            f"ratio {peer / ours:5.1f}, target {2 if answers >= 10**6 else 'none'}"
        )


if __name__ == "__main__":
    for answers in sys.argv[1:] or ["50000", "1000000"]:
        compare(int(answers))
