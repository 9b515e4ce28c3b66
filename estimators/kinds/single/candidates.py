"""The labels that each task could have."""

from functools import cached_property

import numpy as np

from ...aggregators.votes import Votes
from ..base import Question

SMALL_JOB = 2**20  # answers times classes
UNIQUE_SHARE = 1 / 3  # of candidates that are on no other task, past which classes seldom recur
LARGE_JOB = 2**19  # answers, from which single precision saves memory that matters


class Candidates(Votes):
    """Every class is a candidate, where classes recur and memory allows. Otherwise they are the
    task's most chosen labels and, in the last row, "another", whose class is `classes`.

    offers: by class, how many times it is a candidate.
    own_options: whether tasks are taken to have options of their own, as classes seldom recur.
    """

    small_job = 0
    most_candidates = 12

    def __init__(self, question: Question) -> None:
        classes = len(question.options)
        small = classes * len(question.task) <= SMALL_JOB and 2 * classes <= question.tasks
        unrelated = question.mixed or classes == 1
        super().__init__(
            question.task,
            question.worker,
            question.answer,
            classes,
            question.gold,
            most_cells=classes * question.tasks * small,
            shortlisted=unrelated,
        )
        self.dtype = np.float32 if len(question.task) >= LARGE_JOB else np.float64
        self.candidates = (self.candidates % (classes + 1)).astype(np.int32)
        self.true = np.broadcast_to(self.candidates, self.shape)
        self.real = self.true < classes
        self.real[-1] = True
        self.offers = np.bincount(self.true.ravel(), minlength=classes + 1)
        offers = self.offers[:classes]
        seldom_recur = np.count_nonzero(offers == 1) > UNIQUE_SHARE * offers.sum()
        self.own_options = self.shortlisted and (unrelated or seldom_recur)
        self.known = np.flatnonzero(question.gold >= 0)
        self.truth = self.true[:, self.known] == question.gold[self.known]
        self.allowed = None  # `with_gold` does its work

    @cached_property
    def pairs(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        pair, worker, label = (codes.astype(np.int32) for codes in super().pairs)
        return pair, worker, label

    def tally(self, weights: np.ndarray | None = None) -> np.ndarray:
        return super().tally(weights).astype(self.dtype, copy=False)

    def softmax(self, scores: np.ndarray) -> np.ndarray:
        """It overwrites the `scores`."""
        return self.posterior(scores)[0]

    def with_gold(self, beliefs: np.ndarray) -> np.ndarray:
        beliefs[:, self.known] = self.truth
        return beliefs
