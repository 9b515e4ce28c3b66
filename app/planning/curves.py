"""Accuracy against answers a task, by simulating the job."""

from math import ceil

import numpy as np
import pandas as pd

from crowdtell.estimators import BinaryRelevance, MajorityVote, analyze
from crowdtell.estimators.spending import MAX_ANSWERS
from crowdtell.simulator import Scenario, simulate

from .replay import Replay

MAJORITY, FIXED, ADAPTIVE = "majority vote", "crowdtell, fixed", "crowdtell, adaptive"
MOST_FIXED = 7
USUAL_ANSWERS = 3
# Other sizes are simulated at these, with as many answers for each worker.
FEWEST_TASKS, MOST_TASKS = 200, 2000
MOST_RUNS = 4
STEP = 0.25


def plan(scenario: Scenario, tasks: int, workers: int | None = None, seed: int = 0) -> pd.DataFrame:
    """The share of right labels, by mean answers a task, with a column for each way to spend them.

    Without `workers`, each does about as many tasks as in the scenario.
    """
    simulated = min(max(tasks, FEWEST_TASKS), MOST_TASKS)
    if workers is None:
        load = scenario.answers / scenario.workers
        workers = max(round(tasks * USUAL_ANSWERS / load), MAX_ANSWERS)
    supply = min(workers, MAX_ANSWERS)
    crowd = int(np.clip(round(workers * simulated / tasks), supply, simulated * supply))
    sizes = {"tasks": simulated, "workers": crowd, "answers_per_task": supply}
    runs = [
        _run(scenario, sizes, seed + run)
        for run in range(min(ceil(MOST_TASKS / simulated), MOST_RUNS))
    ]
    return pd.concat(runs).groupby(level=0).mean().rename_axis("answers_per_task")


def _run(scenario: Scenario, sizes: dict[str, int], seed: int) -> pd.DataFrame:
    crowd = simulate(scenario, seed, **sizes)
    replay, most = Replay(crowd.answers, seed), min(sizes["answers_per_task"], MOST_FIXED)
    vote = MajorityVote() if scenario.kind == "single" else BinaryRelevance(MajorityVote())

    def accuracy(labels: pd.Series) -> float:
        found, truth = labels.reindex(crowd.truth.index), crowd.truth
        if scenario.kind == "multi":
            found, truth = found.map(frozenset), truth.map(frozenset)
        return float((found == truth).mean())

    curves = pd.DataFrame(index=np.arange(1, most + STEP / 2, STEP))
    for number in range(1, most + 1):
        curves.loc[number, MAJORITY] = accuracy(vote.fit_predict(replay.fixed(number)))
        curves.loc[number, FIXED] = accuracy(analyze(replay.fixed(number)).labels["label"])
    rounds = [
        (len(result.answers) / len(crowd.truth), accuracy(result.labels["label"]))
        for result in replay.adaptive(budget=most * len(crowd.truth), step=STEP)
    ]
    # Where the rule stops early, the rest of a budget stays unspent, and the curve level.
    return curves.assign(**{ADAPTIVE: np.interp(curves.index, *np.transpose(rounds))})
