"""How well labels match the truth, and how well workers agree."""

import numpy as np
import pandas as pd
from scipy import sparse

from crowdtell.schema import InputError

from .encoding import codes, count_pairs, require_answers
from .reliability import Disagreement
from .sets import encode_sets, holds_sets


def krippendorff_alpha(answers: pd.DataFrame) -> float:
    """Agreement on unordered labels (Krippendorff, 2004): 1 is perfect, and 0 is chance.

    A multi-select counts as a yes-or-no question for each label, and their observed and expected
    disagreements are pooled. NaN if no task has two answers or all answers are the same.
    """
    require_answers(answers)
    task, _ = codes(answers["task"], sort=False)
    answer, positions = _positions(answers["label"])
    return Disagreement.of(count_pairs(task, answer, positions.shape[0]), positions).alpha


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
    code, positions = _positions(both)
    ticks = positions[code]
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


def _positions(labels: pd.Series) -> tuple[np.ndarray, sparse.csr_array]:
    """A code for each answer, and by code a 1 for each label that it holds."""
    if holds_sets(labels):
        code, members, _ = encode_sets(labels.tolist())
        return code, members
    code, distinct = codes(labels, sort=False)
    return code, sparse.eye_array(len(distinct), format="csr")
