"""The labels that a multi-select's answers touch."""

import numpy as np
from scipy import sparse

from ...encoding import compact
from ..base import Question


class Cells:
    """A cell is a task and a label that someone gave it.

    task, label, gold: by cell, sorted by task. `gold` is NaN where it is unknown.
    answer, cell, combination: by tick. A combination is a worker and a label that they tick.
    """

    def __init__(self, question: Question) -> None:
        members, workers = question.options.members, len(question.workers)
        self.tasks, self.labels = question.tasks, members.shape[1]
        known = np.flatnonzero(question.gold >= 0)
        self.answer, label = members[question.answer].nonzero()
        gold_task, gold_label = members[question.gold[known]].nonzero()
        task = np.append(question.task[self.answer], known[gold_task])
        keys = task * self.labels + np.append(label, gold_label)
        cell, keys = compact(keys, self.tasks * self.labels)
        self.task, self.label = np.divmod(keys, max(self.labels, 1))
        self.cell = cell[: len(label)]
        self.gold = np.where(question.gold[self.task] >= 0, 0.0, np.nan)
        self.gold[cell[len(label) :]] = 1
        self.starts = np.append(0, np.bincount(self.task, minlength=self.tasks).cumsum())

        keys = question.worker[self.answer] * self.labels + label
        self.combination, keys = compact(keys, workers * self.labels)
        self.combination_worker, self.combination_label = np.divmod(keys, max(self.labels, 1))

    def matrix(self, values: np.ndarray) -> sparse.csr_array:
        """Task by label."""
        shape = self.tasks, self.labels
        matrix = sparse.csr_array((values, self.label, self.starts), shape, copy=True)
        matrix.eliminate_zeros()
        return matrix

    def by_task(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.task, values, self.tasks).astype(float)

    def with_gold(self, beliefs: np.ndarray) -> np.ndarray:
        return np.where(np.isnan(self.gold), beliefs, self.gold)
