"""A scenario that resembles a pilot, for planning the job that follows it."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from crowdtell.schema import REQUIRED, InputError
from crowdtell.schema.columns import require_columns

from .loading import load_scenario
from .scenario import Scenario
from .simulation import simulate

TRIAL_ANSWERS = 5_000
ROUNDS, HALVINGS = 2, 6
# Each setting is searched within its range until one statistic of `_agreement` matches.
KNOBS = {"difficulty": (2.5, -4.0), "bad": (0.0, 0.6), "difficulty_spread": (0.8, 1.8)}
# Agreement cannot tell an easy task from one that fools everybody. A weak lure and a narrow range
# of difficulty settle it: the majority is taken to be mostly right.
LURE = 0.3


def fit_scenario(pilot: pd.DataFrame) -> Scenario:
    """Match the pilot's size, labels, pace and agreement. It needs no truth.

    Agreement is matched on average, between workers and between tasks. Errors that nearly all
    workers share leave no trace in it, so the simulated job can be easier than the real one.
    """
    pilot = _one_question(pilot)
    task, worker = (pd.factorize(pilot[name], sort=True)[0] for name in ("task", "worker"))
    if np.bincount(task).max() < 2:
        raise InputError("fitting a crowd needs tasks that two workers or more have answered")
    job = _labels(pilot["label"], task) | _size(task, worker)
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


def _one_question(pilot: pd.DataFrame) -> pd.DataFrame:
    """The first answers to the most answered question that has choices."""
    require_columns(pilot.columns)
    pilot = pilot.dropna(subset=list(REQUIRED))
    if "kind" in pilot:
        pilot = pilot[pilot["kind"] != "text"]
    if pilot.empty:
        raise InputError("the pilot has no answers that choose a label")
    if "question" in pilot and pilot["question"].notna().any():
        pilot = pilot[pilot["question"] == pilot["question"].mode()[0]]
    return pilot.drop_duplicates(["task", "worker"])


def _labels(labels: pd.Series, task: np.ndarray) -> dict[str, Any]:
    if isinstance(labels.iloc[0], list):
        ticks = Counter(str(label) for chosen in labels for label in chosen)
        mean = ticks.total() / len(labels)
        job = {"kind": "multi", "labels": dict(sorted(ticks.items())), "labels_per_task": mean}
    else:
        votes = pd.DataFrame({"task": task, "label": labels.astype(str).to_numpy()})
        counts = votes.groupby(["task", "label"]).size()
        leading = counts == counts.groupby("task").transform("max")
        job = {"labels": leading.groupby("label").sum() + 0.5}
    if len(job["labels"]) < 2:  # type: ignore[arg-type]
        raise InputError("the pilot's answers use only one label")
    return job


def _size(task: np.ndarray, worker: np.ndarray) -> dict[str, Any]:
    loads, tasks = np.bincount(worker), task.max() + 1
    tail = float(np.log(loads).std())
    return {
        "tasks": tasks,
        "workers": len(loads),
        "answers_per_task": max(round(len(task) / tasks), -(-len(loads) // tasks)),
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
    wanted = _agreement(task, worker, labels.iloc[kept])
    copies = np.arange(-(-TRIAL_ANSWERS // len(task)))[:, None]
    task, worker = ((codes + copies * (codes.max() + 1)).ravel() for codes in (task, worker))
    size = {"tasks": len(task), "workers": worker.max() + 1, "answers_per_task": 1}

    def trial(knobs: dict[str, float]) -> np.ndarray:
        crowd = simulate(scenario, **size, **_settings(**knobs))
        answers = crowd.ask(crowd.worker_ids[worker], crowd.task_ids[task])
        return _agreement(task, worker, answers["label"])

    knobs = {"difficulty": 0.0, "bad": 0.15, "difficulty_spread": 1.3}
    searches = [*enumerate(KNOBS)] * ROUNDS + [(0, "difficulty")]
    for statistic, name in searches:
        low, high = KNOBS[name]
        for _ in range(HALVINGS):
            middle = (low + high) / 2
            short = trial(knobs | {name: middle})[statistic] < wanted[statistic]
            low, high = (middle, high) if short else (low, middle)
        knobs[name] = (low + high) / 2
    return _settings(**knobs)


def _settings(bad: float, **others: float) -> dict[str, Any]:
    good = {"careful": 0.75 * (1 - bad), "expert": 0.25 * (1 - bad)}
    poor = {"hasty": 0.4 * bad, "spammer": 0.4 * bad, "misunderstanding": 0.2 * bad}
    return others | {"mix": good | poor, "lure": LURE}


def _agreement(task: np.ndarray, worker: np.ndarray, labels: pd.Series) -> np.ndarray:
    """How often two answers to a task agree: the mean, and its spread by worker and by task."""
    if isinstance(labels.iloc[0], list):
        labels = labels.map(frozenset)
    codes, names = pd.factorize(labels)
    option = pd.factorize(task * len(names) + codes)[0]
    peers = (np.bincount(option)[option] - 1) / (np.bincount(task)[task] - 1).clip(1)
    means = ((np.bincount(by, peers) / np.bincount(by))[by] for by in (worker, task))
    return np.array([peers.mean(), *(mean.std() for mean in means)])
