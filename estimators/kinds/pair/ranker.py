"""Scores and workers, each fitted in turn to the other."""

import numpy as np

from ...aggregators.pair.comparisons import Comparisons
from ...aggregators.pair.graph import Meetings
from ..fitting import CAREFUL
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
        self.expected, self._refitted = np.zeros(0), False

    def fit(
        self, weight: np.ndarray, gold: np.ndarray | None = None, outside: np.ndarray | None = None
    ) -> None:
        """`weight` and `gold`, the true outcome or NaN, are by answer."""
        judges, scores = self.judges, self.scores
        if not len(self.expected):
            self._fit_scores(weight, gold)
        for turn in range(MOST_ROUNDS):
            expected = self.expected * self.comparisons.side
            judges.fit(expected, self._tastes, outside)
            if turn == 0 and self._finds_shared_taste(weight):
                judges.fit(expected, self._tastes, outside)
            scores.learn_spread()
            change = np.average(
                abs(judges.weight * judges.slope - self._counted), weights=judges.answers
            )
            change += abs(scores.precision - self._precision) * np.mean(
                1 / scores.posterior_precision
            )
            if change < TOLERANCE and self._refitted:
                break
            self._fit_scores(weight, gold)
            self._refitted = True

    def _fit_scores(self, weight: np.ndarray, gold: np.ndarray | None) -> None:
        judges, scores, worker = self.judges, self.scores, self.worker
        self._counted, self._precision = judges.weight * judges.slope, scores.precision
        self.weight = weight * judges.weight[worker]
        offset = judges.bias[worker] * self.comparisons.side
        tie = self._tie_odds()[worker] if judges.ties.any() else 0.0
        scores.fit(Response(self.weight, judges.slope[worker], offset, tie))
        self.expected = predictive(*self.tasks.without_own(scores, *scores.without_own(self.met)))
        if gold is not None:
            self.expected = np.where(np.isnan(gold), self.expected, GOLD_LEAD * gold)

    def _tie_odds(self) -> np.ndarray:
        """By worker, pooled toward the crowd's."""
        judges = self.judges
        if len(self.expected):
            chances = np.bincount(self.worker, self.scores.tie_chance)
        else:
            chances = (judges.answers - judges.ties + 0.5) / 2
        pooling = TIE_ANSWERS / judges.answers.sum()
        return (judges.ties + pooling * judges.ties.sum()) / (chances + pooling * chances.sum())

    def _finds_shared_taste(self, weight: np.ndarray) -> bool:
        judges = self.judges
        apart = 1 - judges.states[:, CAREFUL] + judges.dissent
        shared = shared_taste(
            self.comparisons, self.worker, weight * apart[self.worker], judges.bias
        )
        self._tastes = self._tastes._replace(shared=shared)
        return bool(shared.any())
