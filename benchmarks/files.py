"""`crowdtell analyze` from CSV to report: a small job against an import, and growth with size.

    python benchmarks/files.py [--peer PYTHON_WITH_CROWD_KIT] [--millions 10]

The answers are simulated, with every column that the snippet records. Needs a Unix.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

SIMULATE = """
import sys
from crowdtell.outputs.tables import write_table
from crowdtell.simulator import simulate
tasks, seed = int(sys.argv[2]) // 5, int(sys.argv[3])
answers = simulate(tasks=tasks, workers=tasks // 20, seed=seed).answers
for ids in ("task", "worker"):
    answers[ids] += f"-{seed}"
write_table(answers, sys.argv[1])
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.cpu_seconds:.2f} s of CPU), {self.gigabytes:.2f} GB"


def run(*command: object, times: int = 1) -> Cost:
    costs = []
    for _ in range(times):
        start = time.perf_counter()
        child = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            sys.exit(f"failed: {command}")
        peak = usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e9 / 1024)
        costs.append(Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak))
    return min(costs)


def analyze(folder: Path, answers: int, parts: int = 1, times: int = 1) -> Cost:
    """Time one file, made of `parts` crowds that each give so many answers."""
    part, whole = folder / "part.csv", folder / "answers.csv"
    with whole.open("wb") as file:
        for seed in range(parts):
            run(sys.executable, "-c", SIMULATE, part, answers, seed)
            with part.open("rb") as lines:
                header = lines.readline()
                file.write(b"" if seed else header)
                file.writelines(lines)
    return run(sys.executable, "-m", "crowdtell", "analyze", whole, "--out", folder, times=times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", default=sys.executable, help="a Python that has crowd-kit")
    parser.add_argument("--millions", type=int, default=10, help="the largest size; 0 skips it")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        small = analyze(folder, 5_000, times=3)
        peer = run(options.peer, "-c", "import crowdkit.aggregation", times=3)
        print(f"5,000 answers: {small}\nimporting crowdkit.aggregation: {peer}")
        print(f"  ratio {small.seconds / peer.seconds:.2f}, target under 2", flush=True)
        if not options.millions:
            return
        million = analyze(folder, 1_000_000)
        size = (folder / "report.html").stat().st_size / 1e6
        print(f"a million answers: {million}\n  report {size:.2f} MB, target under 5", flush=True)
        large = analyze(folder, 1_000_000, options.millions)
        print(f"{options.millions} million answers: {large}, target at 10 million under 4 GB")
        ratio = large.seconds / million.seconds
        print(f"  ratio {ratio:.1f}, target at most {1.2 * options.millions:g}")


if __name__ == "__main__":
    main()
