"""How well labels match the truth, and how well workers agree."""

import numpy as np
import pandas as pd
from scipy import sparse

from crowdtell.schema import InputError

from .encoding import codes, require_answers
from .sets import encode_sets, holds_sets


def krippendorff_alpha(answers: pd.DataFrame) -> float:
    """Agreement beyond chance on unordered labels: 1 is perfect, 0 is chance.

    A multi-select counts as a yes-or-no question for each label, and their observed and expected
    disagreements are pooled. NaN if no task has two answers or all answers are the same.
    """
    require_answers(answers)
    task, _ = codes(answers["task"], sort=False)
    return nominal_alpha(_ticks(task, answers["label"]), np.bincount(task))


def nominal_alpha(counts: sparse.csr_array, sizes: np.ndarray) -> float:
    """The same, from how often each task was given each label, and its number of answers."""
    paired = sizes > 1
    total = float(sizes[paired].sum())
    if not total:
        return np.nan
    ticks = counts[paired].tocoo()
    size = sizes[paired][ticks.row]
    observed = (ticks.data * (size - ticks.data) / (size - 1)).sum()
    by_label = np.bincount(ticks.col, ticks.data)
    expected = by_label @ (total - by_label) / (total - 1)
    return float(1 - observed / expected) if expected else np.nan


def score_labels(
    found: pd.Series, truth: pd.Series, options: int | None = None
) -> dict[str, float]:
    """`accuracy`, `micro_f1` and `macro_f1` over the tasks that both hold.

    For a multi-select, `accuracy` is micro accuracy, the share of right (task, label) decisions,
    and `exact` is the share of wholly right sets. `options` is the number of labels offered,
    by default those that occur.
    """
    truth = truth[truth.notna() & truth.index.isin(found.index)]
    if truth.empty:
        raise InputError("the truth names none of the tasks that were labelled")
    tasks = len(truth)
    both = pd.concat([found.loc[truth.index], truth], ignore_index=True).rename("label")
    ticks = _ticks(np.arange(2 * tasks), both)
    hits = (ticks[:tasks] * ticks[tasks:]).sum(axis=0)
    named = ticks.sum(axis=0)
    wrong = abs(ticks[:tasks] - ticks[tasks:]).sum(axis=1)
    scores = {
        "accuracy": (wrong == 0).mean(),
        "micro_f1": 2 * hits.sum() / named.sum() if named.any() else 1,
        "macro_f1": (2 * hits / named).mean() if named.any() else 1,
    }
    if holds_sets(truth):
        scores["exact"] = scores["accuracy"]
        scores["accuracy"] = 1 - wrong.mean() / max(options or 1, len(named))
    return {name: float(score) for name, score in scores.items()}


def _ticks(row: np.ndarray, labels: pd.Series) -> sparse.csr_array:
    """How often each row was given each label."""
    if holds_sets(labels):
        choice, members, _ = encode_sets(labels.tolist())
        return sparse.csr_array((np.ones(len(row)), (row, choice))) @ members
    return sparse.csr_array((np.ones(len(row)), (row, codes(labels, sort=False)[0])))
