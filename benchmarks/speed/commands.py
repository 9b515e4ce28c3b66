"""Every command, as a user runs it: start-up, a small and a large job, and growth to ten million.

Answers are simulated, with every column that the snippet records. Times are by the wall clock.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

SIZES = (5_000, 500_000)
# In order, since each uses what the earlier ones wrote.
COMMANDS = (
    "simulate --tasks {tasks} --workers {workers} --events --out crowd",
    "analyze crowd/answers.csv --out results",
    "analyze crowd/answers.csv --method glad --xlsx --out results",
    "evaluate methods crowd/answers.csv --truth crowd/truth.csv",
    "classifier train crowd/answers.csv --out model.json",
    "classifier score crowd/answers.csv --model model.json --out scores.csv",
    "project create hosted --items crowd/items.csv --labels a,b",
    "import crowd/events.jsonl --project stored",
    "export --project stored --out answers.csv",
    "export --project stored --out events.jsonl",
    "analyze --project stored --out results",
    "backup --out backup.db",
    "erase --worker {worker}",
    "plan crowd/answers.csv --tasks {tasks} --out plan",
)
# In a process of its own, since a child's peak memory starts from its parent's.
ADD_A_MILLION = """
import sys
from crowdtell.outputs.tables import write_table
from crowdtell.simulator import simulate
seed, classes = map(int, sys.argv[1:])
labels = [f"class {number}" for number in range(classes)]
answers = simulate(tasks=200_000, workers=10_000, labels=labels, seed=seed).answers
for ids in ("task", "worker"):
    answers[ids] += f"-{seed}"
write_table(answers, "part.csv")
with open("part.csv", "rb") as part, open("answers.csv", "ab" if seed else "wb") as whole:
    header = part.readline()
    whole.write(b"" if seed else header)
    whole.writelines(part)
"""


class Cost(NamedTuple):
    seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:6.2f} s {self.gigabytes:5.2f} GB"


def python(*arguments: str, times: int = 1) -> Cost:
    """The best of so many runs."""
    costs = []
    for _ in range(times):
        start = time.perf_counter()
        child = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            sys.exit(f"failed: {arguments}")
        peak = usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e9 / 1024)
        costs.append(Cost(time.perf_counter() - start, peak))
    return min(costs)


def crowdtell(command: str, times: int = 1) -> Cost:
    return python("-m", "crowdtell", *command.split(), times=times)


def start() -> None:
    crowdtell("simulate --tasks 1000 --workers 50 --out crowd")
    peer = python("-c", "import crowdkit.aggregation", times=5)
    print(f"{'import crowdkit.aggregation':42}{peer}")
    for command, target in (("--help", 0.2), ("analyze crowd/answers.csv", 2)):
        ours = crowdtell(command, times=5)
        print(f"{command:42}{ours}  ratio {ours.seconds / peer.seconds:.2f}, target under {target}")


def each() -> None:
    print(f"{'answers':74}", *(f"{size:>17,}" for size in SIZES))
    for command in COMMANDS:
        costs = []
        for size in SIZES:
            Path(str(size)).mkdir(exist_ok=True)
            workers = size // 100
            with chdir(str(size)):
                sizes = {"tasks": size // 5, "workers": workers, "worker": f"w{workers}"}
                costs.append(crowdtell(command.format(**sizes)))
        print(f"{command:74}", *costs, flush=True)


def growth(classes: int) -> None:
    python("-c", ADD_A_MILLION, "0", str(classes))
    one = crowdtell("analyze answers.csv")
    report = Path("results/report.html").stat().st_size / 1e6
    print(f"analyze, a million answers {one}; report {report:.1f} MB, target under 5", flush=True)
    for seed in range(1, 10):
        python("-c", ADD_A_MILLION, str(seed), str(classes))
    ten = crowdtell("analyze answers.csv")
    print(f"analyze, ten million       {ten}, target under 4 GB")
    print(f"ratio {ten.seconds / one.seconds:.1f}, target at most 12")


if __name__ == "__main__":
    parts = {"start": start, "each": each, "growth": lambda: growth(options.classes)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--classes", type=int, default=3, help="of the growing job")
    options = parser.parse_args()
    os.environ.pop("CROWDTELL_DB", None)
    # As after `pip install`. Without cached bytecode, every run compiles pandas and SciPy again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = (bytecode := tempfile.TemporaryDirectory()).name
    for part in [parts[options.only]] if options.only else parts.values():
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            crowdtell("simulate --out warm-up")
            crowdtell("analyze warm-up/answers.csv --out warm-up")
            part()
    bytecode.cleanup()
