"""How some groups of workers answered one question: alike within, and differently between."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..kinds import Question
from .distances import Points

MOST_TASKS = 100
PERMUTATIONS = 199
MOST_PERMUTED = 50_000  # answers


@dataclass(frozen=True)
class Comparison:
    """question: its name, or None for a job's only one.

    members: by worker, their group.
    groups: by group: `workers`, `answers`, Krippendorff's `alpha` within it, `alpha_between` it
        and the other groups, and for ratings the `mean`.
    tasks: those that divide the groups most, first: by task, how much more the groups differ on
        it than workers usually do.
    p_value: how often shuffling the workers among the groups gives as large a difference. NaN for
        camps, which were chosen for differing.
    """

    question: Any
    members: pd.Series
    groups: pd.DataFrame
    tasks: pd.Series
    p_value: float


def compare(
    question: Question, members: pd.Series, items: pd.Index, test: bool
) -> Comparison | None:
    """`members` is by the question's workers, with NaN for no group. None without two groups."""
    group, names = pd.factorize(members, sort=True)
    points = Points.of(question, group[question.worker] >= 0)
    own = group[points.worker]
    if len(np.unique(own)) < 2:
        return None
    rows = [_describe(question, points, group, number) for number in range(len(names))]
    table = pd.DataFrame(rows, pd.Index(names, name=members.name))
    excess = _excess(points, own)
    top = np.argsort(-excess.round(9), kind="stable")[: min(MOST_TASKS, (excess > 1e-9).sum())]
    tasks = pd.Series(excess[top], items[question.items[top]], name="difference")
    p_value = _permutation_test(points, group) if test else np.nan
    return Comparison(question.name, members.dropna(), table, tasks, p_value)


def _describe(question: Question, points: Points, group: np.ndarray, number: int) -> dict:
    theirs = (group == number)[question.worker]
    row: dict[str, float] = {
        "workers": int((group == number).sum()),
        "answers": int(theirs.sum()),
        "alpha": question.disagreement(question.counts(theirs)).alpha,
        "alpha_between": _alpha_between(points, group[points.worker] == number),
    }
    if question.numbers is not None:
        rated = question.answer[theirs & question.comparable()]
        row["mean"] = question.numbers[rated].mean() if len(rated) else np.nan
    return row


def _alpha_between(points: Points, inside: np.ndarray) -> float:
    """Alpha over the pairs with one answer from each side (Wong, Paritosh and Aroyo, 2021)."""
    share = 1 / points.by_task()[points.task]
    one, other = (side * points.by_task(~side)[points.task] * share for side in (inside, ~inside))
    if not (pairs := one.sum()):
        return np.nan
    observed = (inside * share) @ points.distances(~inside * 1.0) / pairs
    product = (one @ points.positions) @ (other @ points.positions) / pairs**2
    expected = (one + other) @ points.squares / pairs - 2 * product
    return 1 - observed / expected if expected > 1e-12 else np.nan


def _excess(points: Points, group: np.ndarray) -> np.ndarray:
    """By task, the sum of squares between groups, less what noise gives, in units of noise."""
    groups = group.max() + 1
    present = np.bincount(np.unique(points.task * groups + group) // groups, minlength=points.tasks)
    sizes = points.by_task()
    total = points.by_task(points.total_distances) / (2 * sizes.clip(1))
    noise = total.sum() / max((sizes - 1).clip(0).sum(), 1)
    return points.explained(group) / max(noise, 1e-12) - (present - 1).clip(0)


def _permutation_test(points: Points, group: np.ndarray) -> float:
    rng = np.random.default_rng(0)
    share = MOST_PERMUTED / len(points.task)
    sampled = rng.permutation(points.tasks) < max(share * points.tasks, 20)
    points, grouped = points.only(sampled[points.task]), np.flatnonzero(group >= 0)
    found, shuffled, larger = points.explained(group[points.worker]).sum(), group.copy(), 0
    for _ in range(PERMUTATIONS):
        shuffled[grouped] = rng.permutation(group[grouped])
        larger += points.explained(shuffled[points.worker]).sum() >= found - 1e-9
    return (1 + larger) / (1 + PERMUTATIONS)
