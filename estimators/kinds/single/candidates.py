"""The labels that each task could have."""

import numpy as np

from ...aggregators.votes import Votes
from ..base import Question


class Candidates(Votes):
    """With up to ten classes, every class is a candidate. Otherwise they are the task's most chosen
    labels and, in the last row, "another", whose class is `classes`."""

    small_job = 0
    most_candidates = 10

    def __init__(self, question: Question) -> None:
        classes = len(question.options)
        super().__init__(
            question.task,
            question.worker,
            question.answer,
            classes,
            question.gold,
            shortlisted=question.mixed or classes == 1,
        )
        self.label = np.broadcast_to(self.candidates % (classes + 1), self.shape)
        self.real = self.label < classes
        self.real[-1] = True
        self.votes = self.tally()
        self.known = np.flatnonzero(question.gold >= 0)
        self.truth = self.label[:, self.known] == question.gold[self.known]
        self.allowed = None  # `with_gold` does its work

    def with_gold(self, beliefs: np.ndarray) -> np.ndarray:
        beliefs[:, self.known] = self.truth
        return beliefs
