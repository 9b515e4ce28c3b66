"""A scenario that resembles a pilot, for planning the job that follows it."""

from math import ceil
from typing import Any

import numpy as np
import pandas as pd

from crowdtell.schema import REQUIRED, InputError
from crowdtell.schema.columns import require_columns

from .factory import simulate
from .kinds import KINDS, kind_of
from .loading import load_scenario
from .scenario import Scenario

TRIAL_ANSWERS = 5_000
ROUNDS, HALVINGS = 2, 6
# Agreement cannot tell an easy task from one that everybody gets wrong. With few shared errors and
# a narrow range of difficulty, the majority is taken to be mostly right.
LURE = 0.3


def fit_scenario(pilot: pd.DataFrame) -> Scenario:
    """Match the pilot's size, labels, pace and agreement. It needs no truth.

    Agreement is matched on average, between workers and between tasks. Errors that nearly all
    workers share leave no trace in it, so the simulated job can be easier than the real one.

    pilot: an answers table.

    Returns a `Scenario`.

    >>> from crowdtell.simulator import fit_scenario, simulate
    >>> scenario = fit_scenario(simulate(tasks=20, workers=6, answers_per_task=3).answers)
    >>> scenario.tasks, scenario.workers, scenario.answers_per_task
    (20, 6, 3)
    """
    pilot = main_question(pilot).drop_duplicates(["task", "worker"])
    kind = next(name for name in KINDS if KINDS[name].recognizes(pilot))
    pilot = KINDS[kind].usable(pilot)
    task, worker = (pd.factorize(pilot[name], sort=True)[0] for name in ("task", "worker"))
    if np.bincount(task).max() < 2:
        raise InputError("fitting a crowd needs tasks that two workers or more have answered")
    job = {"kind": kind} | KINDS[kind].settings_like(pilot) | _size(task, worker)
    if "labels" in job and len(job["labels"]) < 2:
        raise InputError("the pilot's answers use only one label")
    if "chars" in pilot and (chars := pilot["chars"].median()) >= 1:
        job |= {"chars": int(chars), "max_chars": int(pilot["chars"].max())}
    if "views" not in pilot or pilot["views"].isna().all():
        job["variant"] = "none"

    scenario = load_scenario(Scenario(), **job)
    scenario = load_scenario(scenario, **_quality(scenario, task, worker, pilot["label"]))
    if "seconds" in pilot and (seconds := pilot["seconds"].median()) > 0:
        trial = simulate(scenario, tasks=1000, workers=200, answers_per_task=2).answers
        return load_scenario(scenario, pace=min(seconds / trial["seconds"].median(), 1000))
    return scenario


def main_question(pilot: pd.DataFrame) -> pd.DataFrame:
    """People's answers to the most answered question. Text comes last."""
    require_columns(pilot.columns)
    pilot = pilot.dropna(subset=list(REQUIRED))
    if "machine" in pilot:
        pilot = pilot[~pilot["machine"].isin([True])]
    if "kind" in pilot:
        pilot = pilot[pilot["kind"].isin(KINDS) | pilot["kind"].isna()]
        last = pilot["kind"].isin([name for name, kind in KINDS.items() if kind.LOW_PRIORITY])
        pilot = pilot if last.all() else pilot[~last]
    if pilot.empty:
        raise InputError("the pilot has no answers by people")
    if "question" in pilot and pilot["question"].notna().any():
        pilot = pilot[pilot["question"] == pilot["question"].mode()[0]]
    return pilot


def _size(task: np.ndarray, worker: np.ndarray) -> dict[str, Any]:
    loads, tasks = np.bincount(worker), task.max() + 1
    tail = float(np.log(loads).std())
    return {
        "tasks": tasks,
        "workers": len(loads),
        "answers_per_task": max(round(len(task) / tasks), ceil(len(loads) / tasks)),
        "workload": {"stay": loads.min(), "dropout": 0, "bounce": 0, "tail": tail},
    }


def _quality(
    scenario: Scenario, task: np.ndarray, worker: np.ndarray, labels: pd.Series
) -> dict[str, Any]:
    # Trials follow the pilot's own assignment, so their statistics carry the same sampling noise.
    shared = np.flatnonzero(np.bincount(task)[task] >= 2)
    rank = np.random.default_rng(0).permutation(task.max() + 1)[task[shared]]
    kept = shared[rank.argsort(kind="stable")[: 4 * TRIAL_ANSWERS]]
    task, worker = pd.factorize(task[kept])[0], pd.factorize(worker[kept])[0]
    kind = kind_of(scenario)
    wanted = kind.statistics(task, worker, labels.iloc[kept])
    copies = np.arange(ceil(TRIAL_ANSWERS / len(task)))[:, None]
    task, worker = ((codes + copies * (codes.max() + 1)).ravel() for codes in (task, worker))
    size = {"tasks": len(task), "workers": worker.max() + 1, "answers_per_task": 1}

    def trial(settings: dict[str, float]) -> list[float]:
        crowd = simulate(scenario, **size, **_settings(**settings))
        answers = crowd.ask(crowd.worker_ids[worker], crowd.task_ids[task])
        return kind.statistics(task, worker, answers["label"])

    # Coordinate search: each setting in turn is bisected until its statistic matches.
    settings = {name: start for name, (_, _, start) in kind.SEARCH_RANGES.items()}
    searches = [*enumerate(settings)] * ROUNDS + [(0, "difficulty")]
    for statistic, name in searches:
        low, high, _ = kind.SEARCH_RANGES[name]
        for _ in range(HALVINGS):
            middle = (low + high) / 2
            short = trial(settings | {name: middle})[statistic] < wanted[statistic]
            low, high = (middle, high) if short else (low, middle)
        settings[name] = (low + high) / 2
    return _settings(**settings)


def _settings(poor_share: float, **others: float) -> dict[str, Any]:
    good = {"careful": 0.75 * (1 - poor_share), "expert": 0.25 * (1 - poor_share)}
    poor = {
        "hasty": 0.4 * poor_share,
        "spammer": 0.4 * poor_share,
        "misunderstanding": 0.2 * poor_share,
    }
    return others | {"mix": good | poor, "lure": LURE}
