"""The labels that each task could have."""

import numpy as np

from ...aggregators.votes import Votes
from ..base import Question

SMALL_JOB = 2**20  # answers times classes


class Candidates(Votes):
    """Every class is a candidate, where classes recur and memory allows. Otherwise they are the
    task's most chosen labels and, in the last row, "another", whose class is `classes`."""

    small_job = 0
    most_candidates = 12

    def __init__(self, question: Question) -> None:
        classes = len(question.options)
        small = classes * len(question.task) <= SMALL_JOB and 2 * classes <= question.tasks
        super().__init__(
            question.task,
            question.worker,
            question.answer,
            classes,
            question.gold,
            most_cells=classes * question.tasks * small,
            shortlisted=question.mixed or classes == 1,
        )
        self.true = np.broadcast_to(self.candidates % (classes + 1), self.shape)
        self.real = self.true < classes
        self.real[-1] = True
        self.known = np.flatnonzero(question.gold >= 0)
        self.truth = self.true[:, self.known] == question.gold[self.known]
        self.allowed = None  # `with_gold` does its work

    def with_gold(self, beliefs: np.ndarray) -> np.ndarray:
        beliefs[:, self.known] = self.truth
        return beliefs
