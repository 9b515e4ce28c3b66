"""Simulated adaptive jobs that send a worker away as soon as their `exclude` is settled.

    python benchmarks/accuracy/model_live.py [--seeds 10]

Twelve workers at a time do up to 80 tasks each, and the model is refitted after every four. Tasks
that are worth another answer go out before new ones.
"""

import argparse
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from crowdtell.estimators import analyze
from crowdtell.estimators.spending import worth_another_answer
from crowdtell.simulator import simulate

AT_ONCE, STEP, STAY, WORKERS, SOON = 12, 4, 80, 48, 40
MIX = {"careful": 0.6, "expert": 0.2, "spammer": 0.2}
JOBS: dict[str, dict[str, Any]] = {
    "three labels": {},
    "three labels, no button": {"variant": "none"},
    "two labels": {"labels": ["yes", "no"]},
    "two labels, no button": {"labels": ["yes", "no"], "variant": "none"},
}


def run(seed: int, settings: dict[str, Any]) -> pd.DataFrame:
    """By worker: their persona, and after how many tasks they were sent away, if they were."""
    crowd = simulate("demo", seed, tasks=3000, workers=WORKERS, mix=MIX, **settings)
    rng = np.random.default_rng(seed)
    waiting, fresh = list(rng.permutation(crowd.worker_ids)), list(crowd.task_ids)
    active, wanted, batches, given = [], [], [], set()
    done: Counter[str] = Counter()
    sent = {}
    while waiting or len(active) > 2:
        while waiting and len(active) < AT_ONCE:
            active.append(waiting.pop())
        asked = []
        for worker in rng.permutation(active * STEP):
            task = next((task for task in wanted if (worker, task) not in given), None)
            if task is None:
                task = fresh.pop()
            else:
                wanted.remove(task)
            given.add((worker, task))
            asked.append((worker, task))
            done[worker] += 1
        batches.append(crowd.ask(*map(list, zip(*asked, strict=True))))
        result = analyze(pd.concat(batches, ignore_index=True))
        wanted = list(worth_another_answer(result, 0.9, 5).index)
        away = result.workers.query("settled and verdict == 'exclude'").index
        sent |= {worker: done[worker] for worker in active if worker in away}
        active = [worker for worker in active if worker not in sent and done[worker] < STAY]
    return crowd.workers[["persona"]].assign(sent=pd.Series(sent, dtype=float))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    seeds = range(parser.parse_args().seeds)
    for name, settings in JOBS.items():
        workers = pd.concat(run(seed, settings) for seed in seeds)
        spammers = workers["persona"] == "spammer"
        careful, soon = workers["sent"][~spammers], workers["sent"][spammers] <= SOON
        print(
            f"{name:24} careful ever sent away {careful.count()} of {len(careful)} (target under "
            f"1 %); spammers gone within {SOON} tasks {soon.mean():.0%} (target 80 %)"
        )


if __name__ == "__main__":
    main()
