"""Scores and workers, each fitted in turn to the other."""

import numpy as np

from ...aggregators.pair.comparisons import Comparisons
from ...aggregators.pair.graph import Meetings
from ..base import CAREFUL
from .judges import TIE_ANSWERS, Judges
from .scores import Response, Scores, predictive
from .tasks import Tasks
from .taste import Tastes, own_taste, shared_taste

MOST_ROUNDS = 8
TOLERANCE = 0.02  # the mean change in how far an answer counts
GOLD_LEAD = 2.0  # log-odds with which a careful worker chooses the item that gold names


class Ranker:
    """`expected` is by answer: the log-odds of its first item according to everyone else."""

    def __init__(
        self, comparisons: Comparisons, task: np.ndarray, worker: np.ndarray, met: Meetings
    ) -> None:
        self.comparisons, self.worker, self.met = comparisons, worker, met
        self.scores, self.tasks = Scores(comparisons), Tasks(comparisons, task, worker)
        chose_left = comparisons.outcome * comparisons.side
        self.judges = Judges(worker, chose_left, np.bincount(self.met.source))
        self._tastes = Tastes(own_taste(comparisons, worker, self.met), np.zeros(self.judges.size))

    def fit(
        self, weight: np.ndarray, gold: np.ndarray | None = None, outside: np.ndarray | None = None
    ) -> None:
        """`weight` and `gold`, the true outcome or NaN, are by answer."""
        judges, side = self.judges, self.comparisons.side
        if not hasattr(self, "expected"):
            self._fit_scores(weight)
        for turn in range(MOST_ROUNDS):
            before = judges.weight * judges.slope
            others = self.tasks.without_own(self.scores, *self.scores.without_own(self.met))
            self.expected = predictive(*others)
            if gold is not None:
                self.expected = np.where(np.isnan(gold), self.expected, GOLD_LEAD * gold)
            judges.fit(self.expected * side, self._tastes, outside)
            if turn == 0:
                self._look_for_shared_taste(weight)
                judges.fit(self.expected * side, self._tastes, outside)
            self.scores.learn_spread()
            self._fit_scores(weight)
            change = abs(judges.weight * judges.slope - before)
            if np.average(change, weights=judges.answers) < TOLERANCE:
                break

    def _fit_scores(self, weight: np.ndarray) -> None:
        judges, worker = self.judges, self.worker
        self.weight = weight * judges.weight[worker]
        offset = judges.bias[worker] * self.comparisons.side
        tie = self._tie_odds()[worker] if judges.ties.any() else 0.0
        self.scores.fit(Response(self.weight, judges.slope[worker], offset, tie))

    def _tie_odds(self) -> np.ndarray:
        """By worker, pooled toward the crowd's."""
        judges = self.judges
        if hasattr(self, "expected"):
            chances = np.bincount(self.worker, self.scores.tie_chance)
        else:
            chances = (judges.answers - judges.ties + 0.5) / 2
        pooling = TIE_ANSWERS / judges.answers.sum()
        return (judges.ties + pooling * judges.ties.sum()) / (chances + pooling * chances.sum())

    def _look_for_shared_taste(self, weight: np.ndarray) -> None:
        judges = self.judges
        apart = 1 - judges.states[:, CAREFUL] + judges.dissent
        shared = shared_taste(
            self.comparisons, self.worker, weight * apart[self.worker], judges.bias
        )
        self._tastes = self._tastes._replace(shared=shared)
