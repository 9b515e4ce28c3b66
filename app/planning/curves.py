"""A job's quality against answers per task, by simulating the job."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from crowdtell.estimators.analysis import Analysis, analyze
from crowdtell.estimators.spending import MAX_ANSWERS
from crowdtell.schema import InputError
from crowdtell.simulator import Scenario, Simulation, simulate

from .replay import Replay

MAJORITY, FIXED, ADAPTIVE = "majority vote", "crowdtell, fixed", "crowdtell, adaptive"
MOST_FIXED = 7
USUAL_ANSWERS = 3
STEP = 0.25
COARSE_FROM = 4  # answers per task, from which the curve is nearly level


class Size(NamedTuple):
    """Of the planned job. Without `workers`, each does about as many tasks as in the scenario."""

    tasks: int
    workers: int | None = None


def multiples_up_to(most: int) -> pd.Index:
    return pd.Index(np.arange(1, most + STEP / 2, STEP), name="answers_per_task")


def simulate_curves(
    scenario: Scenario,
    size: Size,
    simulated_tasks: int,
    seed: int,
    score_result: Callable[[Analysis, pd.Series], float],
    score_vote: Callable[[pd.DataFrame, pd.Series], float],
) -> pd.DataFrame:
    """The score by mean answers per task, with a column for each way to spend them."""
    if scenario.survey:
        raise InputError("A survey cannot be planned this way, as everyone answers every item.")
    crowd = _simulate_job(scenario, size, simulated_tasks, seed)
    replay, truth = Replay(crowd.answers, seed), crowd.truth
    most = min(crowd.scenario.answers_per_task, MOST_FIXED)
    curves = pd.DataFrame(index=multiples_up_to(most))
    for number in range(1, most + 1):
        answers = replay.fixed(number)
        curves.loc[number, MAJORITY] = score_vote(answers, truth)
        curves.loc[number, FIXED] = score_result(analyze(answers), truth)
    results = replay.adaptive(budget=most * len(truth), step=STEP, coarse_from=COARSE_FROM)
    rounds = [(len(each.answers) / len(truth), score_result(each, truth)) for each in results]
    # Where the rule stops early, the rest of a budget stays unspent, and the curve level.
    curves[ADAPTIVE] = np.interp(curves.index, *np.transpose(rounds))
    return curves.dropna(axis="columns", how="all")


def _simulate_job(scenario: Scenario, size: Size, tasks: int, seed: int) -> Simulation:
    """With so many `tasks`, and as many answers for each worker as the planned job has."""
    load = scenario.answers / scenario.workers
    planned_workers = size.workers or max(round(size.tasks * USUAL_ANSWERS / load), MAX_ANSWERS)
    supply = min(planned_workers, MAX_ANSWERS)
    workers = int(np.clip(round(planned_workers * tasks / size.tasks), supply, tasks * supply))
    return simulate(scenario, seed, tasks=tasks, workers=workers, answers_per_task=supply)
