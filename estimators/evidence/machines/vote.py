"""The machines' vote, for questions on which nothing better can be learned."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ...constants import FEW, PRIOR_ANSWERS
from .panel import Panel


class Vote(NamedTuple):
    """By task: the answer that won, or -1; and how often such a vote is right, or NaN."""

    row: np.ndarray
    confidence: np.ndarray


def vote(panel: Panel, right: np.ndarray) -> Vote:
    """Each machine counts by its record. `right` is by answer, and NaN where it is not known."""
    question, checked = panel.question, np.isfinite(right) & panel.machine
    hits, tries = (np.bincount(question.worker, x) for x in (checked & (right == 1), checked))
    weight = ((hits + FEW / 2) / (tries - hits + FEW / 2))[question.worker] * panel.machine
    share = panel.alike(weight) / panel.by_task(weight).clip(1e-9)[question.task]
    rows = np.flatnonzero(panel.machine)
    rows = rows[np.lexsort((-question.worker[rows], share[rows].round(9)))]
    winner = np.full(question.tasks, -1)
    winner[question.task[rows]] = rows  # the last stays
    record = pd.Series(np.where(winner < 0, np.nan, right[winner]))
    if record.count() < PRIOR_ANSWERS:
        return Vote(winner, np.full(question.tasks, np.nan))
    overall = (record.sum() + 1) / (record.count() + 2)
    alike = record.groupby(np.digitize(share[winner], [0.501, 0.999]))  # split, most, all
    hits, tries = alike.transform("sum").to_numpy(), alike.transform("count").to_numpy()
    return Vote(winner, (hits + PRIOR_ANSWERS * overall) / (tries + PRIOR_ANSWERS))
