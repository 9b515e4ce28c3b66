"""Which of a question's tasks have an ordered scale, and each answer's point on it."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ...encoding import count_pairs
from ..base import Question
from ..rating.scale import MOST_POINTS, read_values
from .sheet import MISSING, Sheet

FEWEST_ITEMS = 5
MOSTLY = 0.9
SLIDER_POINTS = 7  # into which a long scale is cut


class Items(NamedTuple):
    """tasks: those with a scale, in the order asked. values: by respondent and item, or NaN."""

    tasks: np.ndarray
    values: np.ndarray
    sheet: Sheet

    def table(self, question: Question, by_answer: np.ndarray) -> np.ndarray:
        """By respondent and item."""
        return _table(question, by_answer)[:, self.tasks]


def read_items(question: Question) -> Items | None:
    """None where there are too few, or most respondents lack most of them."""
    labels = question.choices()
    cells = question.tasks * len(question.workers)
    if labels is None or question.tasks < FEWEST_ITEMS or cells > 5 * len(question.task):
        return None
    values = _table(question, _values(question, labels))
    turn = pd.Series(question.worker).groupby(question.worker).cumcount().to_numpy()
    tasks = np.argsort(np.bincount(question.task, turn) / question.answers, kind="stable")
    tasks = tasks[np.isfinite(values).any(axis=0)[tasks]]
    if len(tasks) < FEWEST_ITEMS:
        return None
    values = values[:, tasks]
    used = np.unique(values[np.isfinite(values)])
    points = np.stack([_points(column, used) for column in values.T], axis=1)
    return Items(tasks, values, Sheet(points, (points.max(axis=0) + 1).clip(2)))


def _values(question: Question, labels: pd.Series) -> np.ndarray:
    """By answer. Items may differ in their words; any two words have an order, for what it is."""
    if labels.notna().any():
        return labels.to_numpy(float)[question.answer]
    shared = read_values(labels.index, np.bincount(question.answer, minlength=len(labels)))
    if np.isfinite(shared[question.answer]).mean() > MOSTLY:
        return shared[question.answer]
    uses = count_pairs(question.task, question.answer, len(labels))
    values = uses.copy()
    for task in range(question.tasks):
        span = slice(*uses.indptr[task : task + 2])
        own = read_values(labels.index[uses.indices[span]], uses.data[span])
        values.data[span] = [0, 1] if len(own) == 2 and np.isnan(own).all() else own
    return values[question.task, question.answer]


def _table(question: Question, by_answer: np.ndarray) -> np.ndarray:
    table = np.full((len(question.workers), question.tasks), np.nan)
    table[question.worker, question.task] = by_answer
    return table


def _points(values: np.ndarray, used: np.ndarray) -> np.ndarray:
    """Counted from the item's lowest value, among those that any item was given."""
    low, high = np.nanmin(values), np.nanmax(values)
    steps = used[(used > low) & (used <= high)]
    if len(steps) >= MOST_POINTS:
        own = np.unique(values[values > low])
        steps = own if len(own) < MOST_POINTS else np.linspace(low, high, SLIDER_POINTS + 1)[1:-1]
    return np.where(np.isnan(values), MISSING, steps.searchsorted(values, "right"))
