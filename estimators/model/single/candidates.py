"""The labels that each task could have."""

import numpy as np

from ...encoding import shortlist
from ..question import Question

MOST = 10


class Candidates:
    """Arrays over candidates have a row for each candidate and a column for each task.

    With up to ten classes, every class is a candidate. Otherwise they are the task's most chosen
    labels and, in the last row, "another", whose class is `classes`.
    """

    def __init__(self, question: Question) -> None:
        task, label, gold = question.task, question.answer, question.gold
        classes = question.options.shape[1]
        self.classes, self.tasks = classes, len(gold)
        self.shortlisted = question.mixed or not 1 < classes <= MOST
        if self.shortlisted:
            self.label, row = shortlist(task, label, gold, classes, MOST, pad=classes)
        else:
            self.label = np.broadcast_to(np.arange(classes)[:, None], (classes, self.tasks))
            row = label
        self.real = self.label < classes
        self.real[-1] = True
        self.chosen = row * self.tasks + task  # each answer's place in a flattened array
        self.votes = self.tally()
        self.known = np.flatnonzero(gold >= 0)
        self.truth = self.label[:, self.known] == gold[self.known]

    def tally(self, weights: np.ndarray | None = None) -> np.ndarray:
        """For each candidate, the total weight of the answers that chose it."""
        return np.bincount(self.chosen, weights, self.label.size).reshape(self.label.shape)

    def with_gold(self, beliefs: np.ndarray) -> np.ndarray:
        beliefs[:, self.known] = self.truth
        return beliefs
