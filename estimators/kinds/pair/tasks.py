"""What sets a task apart from its items' scores, as a prompt does when systems are compared."""

import numpy as np
from scipy.special import betainc, expit, ndtr

from ...aggregators.pair.comparisons import Comparisons
from ...encoding import compact
from .scores import Scores

FIRST, SECOND, TIED = range(3)
# The correlation of two answers to one task beyond what the scores explain, as it is expected where
# the same two items meet in several tasks; and the pairs of answers that this guess is worth.
USUAL_CORRELATION, PRIOR_PAIRS = 0.3, 30
MOST_CORRELATION = 0.9


class Tasks:
    """Each task has a normal effect on its difference, and a rate of ties of its own.

    pair: by task.
    recur: whether some two items meet in more than one task.
    """

    def __init__(self, comparisons: Comparisons, task: np.ndarray, worker: np.ndarray) -> None:
        self.comparisons, self.task = comparisons, task
        self.pair = np.zeros(int(task.max()) + 1, np.intp)
        self.pair[task] = comparisons.pair
        self.recur = len(self.pair) > len(comparisons.graph.first)
        workers = int(worker.max()) + 1
        self._own, _ = compact(task * workers + worker, len(self.pair) * workers)

    def without_own(
        self, scores: Scores, mean: np.ndarray, variance: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """By answer: this difference and its variance, given others' answers to the same task."""
        spread = self._spread(scores)
        if not spread:
            return mean, variance
        residual = self._of_others(scores.residual)
        information = self._of_others(scores.information)
        fitted = scores.graph.differences(scores.values)[self.comparisons.pair]
        residual += information * (fitted - mean)
        return _with_effect(mean, variance, spread, residual, information)

    def probabilities(
        self, scores: Scores, weight: np.ndarray, inflation: np.ndarray
    ) -> np.ndarray:
        """Task by FIRST, SECOND and TIED: that it is the commonest answer of many careful workers.

        `inflation` is by pair: how much less sure its difference is than the model says.
        """
        mean, variance = scores.differences()
        sums = (np.bincount(self.task, each) for each in (scores.residual, scores.information))
        mean, variance = mean[self.pair], (variance * inflation)[self.pair]
        lead, variance = _with_effect(mean, variance, self._spread(scores), *sums)
        first, tied = ndtr(lead / np.sqrt(variance)), self._tied(mean, lead, weight)
        return np.stack([(1 - tied) * first, (1 - tied) * (1 - first), tied], axis=1)

    def _tied(self, difference: np.ndarray, lead: np.ndarray, weight: np.ndarray) -> np.ndarray:
        ties = self.comparisons.outcome == 0
        if not ties.any():
            return np.zeros(len(lead))
        closeness = 1 / np.cosh(difference.clip(-60, 60) / 2)
        rate_if_equal = (weight @ ties) / (weight @ closeness[self.task] + 1e-9)
        rate = (closeness * rate_if_equal).clip(1e-6, 0.99)
        expected = rate[self.task]
        residual, variance = weight * (ties - expected), weight * expected * (1 - expected)
        correlation = self._correlation(residual, np.sqrt(weight * variance), USUAL_CORRELATION)
        strength = 1 / max(correlation, 0.02) - 1
        tied = strength * rate + np.bincount(self.task, weight * ties)
        decided = strength * (1 - rate) + np.bincount(self.task, weight * ~ties)
        winner = expit(abs(lead))
        return betainc(decided, tied, 1 / (1 + winner))

    def _spread(self, scores: Scores) -> float:
        """The variance of the tasks' effects."""
        information = scores.information
        typical = information @ information / (information.sum() + 1e-9) + 1e-9
        usual = USUAL_CORRELATION * self.recur
        correlation = self._correlation(scores.residual, information / np.sqrt(typical), usual)
        return correlation / (1 - correlation) / typical

    def _correlation(self, residual: np.ndarray, scale: np.ndarray, usual: float) -> float:
        """Between different workers' residuals on one task, whose deviations are about `scale`."""
        prior = PRIOR_PAIRS * np.mean(scale**2) + 1e-9
        together, most = self._products(residual), self._products(scale)
        return float(np.clip((together + prior * usual) / (most + prior), 0, MOST_CORRELATION))

    def _products(self, values: np.ndarray) -> float:
        everyone, own = np.bincount(self.task, values), np.bincount(self._own, values)
        return float(everyone @ everyone - own @ own)

    def _of_others(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.task, values)[self.task] - np.bincount(self._own, values)[self._own]


def _with_effect(
    mean: np.ndarray,
    variance: np.ndarray,
    spread: float,
    residual: np.ndarray,
    information: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """A difference and its variance, after a normal effect of variance `spread` is estimated."""
    kept = 1 / (1 + spread * information)
    return mean + spread * kept * residual, variance * kept**2 + spread * kept
