"""The paper's behaviors B1 to B11 of each answer, and their statistics for each worker."""

from typing import Any

import numpy as np
import pandas as pd

from crowdtell.schema import InputError

from ..machines import without_machines
from ..preparation import as_answers

# In the paper's order, each with the columns of the answers table that it needs.
BEHAVIORS = {
    "seconds": ("seconds",),
    "seconds_per_char": ("seconds", "chars"),
    "answer_seconds": ("answer_seconds",),
    "answer_seconds_per_char": ("answer_seconds", "chars"),
    "changes": ("changes",),
    "views": ("views",),
    "view_seconds": ("view_seconds",),
    "view_seconds_per_char": ("view_seconds", "chars"),
    "seconds_per_view": ("view_seconds", "views"),
    "seconds_per_view_per_char": ("view_seconds", "views", "chars"),
    "view_share": ("view_seconds", "seconds"),
}
SOURCES = list(dict.fromkeys(column for needs in BEHAVIORS.values() for column in needs))
FEATURE_SETS = {
    "baseline": list(BEHAVIORS)[:5],
    "limited": list(BEHAVIORS)[:5],
    "proposed": list(BEHAVIORS),
}
STATISTICS = ("mean", "median", "min", "max", "std", "entropy")
ENTROPY_BINS = 128


def worker_features(answers: pd.DataFrame, features: str = "proposed") -> pd.DataFrame:
    """Summarize each worker's behavior, as `BehaviorClassifier` sees it.

    answers: an answers table with behavior columns. Machines' answers are left out.
    features: `baseline` or `limited` for 32 features, `proposed` for 68, or `auto` for the
        behaviors that were recorded for most workers.

    Returns a data frame with a row for each worker and a column for each feature.

    >>> from crowdtell.estimators import worker_features
    >>> from crowdtell.simulator import simulate
    >>> worker_features(simulate(tasks=20, workers=6).answers).shape
    (6, 68)
    """
    people = without_machines(as_answers(answers), [])
    return summarize_behaviors(people, choose_behaviors(people, features))


def choose_behaviors(answers: pd.DataFrame, features: str) -> list[str]:
    if features not in ("auto", *FEATURE_SETS):
        raise InputError(f"the features must be auto, {', '.join(FEATURE_SETS)}; not {features!r}")
    recorded = answers.reindex(columns=SOURCES).notna().groupby(answers["worker"]).any().mean()
    wanted = FEATURE_SETS.get(features, ["seconds"])
    needed = {column for behavior in wanted for column in BEHAVIORS[behavior]}
    if missing := [column for column in SOURCES if column in needed and not recorded[column] > 0.5]:
        raise InputError(
            f"the {features} features need {', '.join(missing)}, which most workers' answers lack"
        )
    if features != "auto":
        return wanted
    return [name for name, needs in BEHAVIORS.items() if (recorded[list(needs)] > 0.5).all()]


def feature_names(behaviors: list[str]) -> list[str]:
    statistics = (f"{behavior}_{statistic}" for behavior in behaviors for statistic in STATISTICS)
    return ["tasks", "total_seconds", *statistics]


def summarize_behaviors(answers: pd.DataFrame, behaviors: list[str]) -> pd.DataFrame:
    """A behavior that was never recorded for a worker leaves its features missing."""
    tasks = _by_task(answers)
    worker, workers = pd.factorize(tasks["worker"], sort=True)
    columns: list[Any] = [np.bincount(worker), tasks["seconds"].groupby(worker).sum(min_count=1)]
    for behavior in behaviors:
        values = _behavior(tasks, behavior)
        each = values.groupby(worker)
        columns += [each.mean(), each.median(), each.min(), each.max(), each.std(ddof=0)]
        columns.append(_entropy(values.to_numpy(), worker, len(workers)))
    index = pd.Index(workers, name="worker")
    return pd.DataFrame(np.column_stack(columns), index, feature_names(behaviors))


def _by_task(answers: pd.DataFrame) -> pd.DataFrame:
    """The questions of a task share its times, so they make one row."""
    table = answers.reindex(columns=["worker", "task", *SOURCES])
    table = table.astype(dict.fromkeys(SOURCES, float))
    if "question" not in answers:
        return table
    tasks = table.groupby(["worker", "task"], sort=False)
    return tasks.max().assign(changes=tasks["changes"].sum(min_count=1)).reset_index()


def _behavior(tasks: pd.DataFrame, name: str) -> pd.Series:
    first, *divisors = BEHAVIORS[name]
    values = tasks[first]
    for divisor in divisors:
        # With no view, the time a view is 0. Any other division by zero has no meaning.
        instead = np.inf if divisor == "views" else np.nan
        values = values / tasks[divisor].mask(tasks[divisor] == 0, instead)
    return values.where(np.isfinite(values) & (values >= 0))


def _entropy(values: np.ndarray, worker: np.ndarray, workers: int) -> np.ndarray:
    """In bits, over bins that are the same for everyone: zero, then two for each doubling."""
    known = ~np.isnan(values)
    half_doublings = np.floor(2 * np.log2(values[known].clip(2.0**-32, 2.0**31))).astype(int)
    bins = half_doublings + ENTROPY_BINS // 2
    cells, counts = np.unique(worker[known] * ENTROPY_BINS + bins, return_counts=True)
    worker_of_cell = cells // ENTROPY_BINS
    totals = np.bincount(worker[known], minlength=workers)
    shares = counts / totals[worker_of_cell]
    entropy = np.bincount(worker_of_cell, -shares * np.log2(shares), workers)
    return np.where(totals > 0, entropy, np.nan)
