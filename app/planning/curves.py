"""A job's quality against answers a task, by simulating the job."""

from math import ceil

import numpy as np
import pandas as pd

from crowdtell.estimators import analyze
from crowdtell.estimators.spending import MAX_ANSWERS
from crowdtell.simulator import Scenario, simulate

from .kinds import MEASURES
from .replay import Replay

MAJORITY, FIXED, ADAPTIVE = "majority vote", "crowdtell, fixed", "crowdtell, adaptive"
MOST_FIXED = 7
USUAL_ANSWERS = 3
# Other sizes are simulated at these, with as many answers for each worker.
FEWEST_TASKS, MOST_TASKS = 200, 2000
MOST_RUNS = 4
STEP = 0.25


def plan(scenario: Scenario, tasks: int, workers: int | None = None, seed: int = 0) -> pd.DataFrame:
    """The kind's measure by mean answers a task, with a column for each way to spend them.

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
    measure, truth = MEASURES[scenario.kind], crowd.truth
    curves = pd.DataFrame(index=np.arange(1, most + STEP / 2, STEP))
    for number in range(1, most + 1):
        if (voted := measure.by_vote(replay.fixed(number), truth)) is not None:
            curves.loc[number, MAJORITY] = voted
        curves.loc[number, FIXED] = measure.of(analyze(replay.fixed(number)).labels, truth)
    rounds = [
        (len(result.answers) / len(crowd.truth), measure.of(result.labels, truth))
        for result in replay.adaptive(budget=most * len(crowd.truth), step=STEP)
    ]
    # Where the rule stops early, the rest of a budget stays unspent, and the curve level.
    return curves.assign(**{ADAPTIVE: np.interp(curves.index, *np.transpose(rounds))})
