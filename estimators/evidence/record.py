"""Each worker's record over the whole job, and the accuracy that it implies."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

from ..constants import PRIOR_ANSWERS, UNCHECKED


@dataclass(frozen=True)
class Beta:
    """By worker, a beta distribution with this mean that is worth `weight` answers."""

    mean: np.ndarray
    weight: np.ndarray

    def __add__(self, other: "Beta") -> "Beta":
        weight = self.weight + other.weight
        return Beta((self.mean * self.weight + other.mean * other.weight) / weight, weight)

    def quantile(self, level: float) -> np.ndarray:
        """With Jeffreys's half answers, as a clean record is no proof of perfection."""
        return betaincinv(self.mean * self.weight + 0.5, (1 - self.mean) * self.weight + 0.5, level)


class BehaviorPrior(NamedTuple):
    """By worker, what behavior suggests: accuracy above the crowd's, and the share of the
    differences between workers that it explains, which is 0 for one whose behavior is missing."""

    shift: np.ndarray
    explained: np.ndarray

    @classmethod
    def none(cls, workers: int) -> "BehaviorPrior":
        return cls(np.zeros(workers), np.zeros(workers))


class Record:
    """Only checked answers count: one that nobody else saw says nothing of its worker."""

    def __init__(self, credit: np.ndarray, worker: np.ndarray, checked: np.ndarray) -> None:
        self.credit, self.worker, self.checked = credit, worker, checked
        self.trials, self.hits = self.total(1.0), self.total(credit)
        self.rates = self.hits / self.trials.clip(1)
        self.crowd = (self.hits.sum() + 2 * UNCHECKED) / (self.trials.sum() + 2)
        self.noise = self.crowd * (1 - self.crowd)
        self.label_variance = (credit * (1 - credit)) @ checked / max(self.trials.sum(), 1)
        # What an answer is worth, where one that is checked against gold is worth 1.
        self.label_reliability = max(1 - self.label_variance / self.noise, 0.25)

        scatter = (credit - self.rates[worker]) ** 2 @ checked
        self.within = (scatter + self.noise) / ((self.trials - 1).clip(0).sum() + 1)
        # How many answers the crowd's accuracy is worth: more where workers are alike.
        self.pooling = float(np.clip(self.within / self.between(self.rates), 2, 30))
        if np.count_nonzero(self.trials) < 10:
            self.pooling = 2.0
        weights = self.trials / (self.trials + self.pooling)
        self.typical = (weights @ self.rates + UNCHECKED / 4) / (weights.sum() + 1 / 4)

    def total(self, values: np.ndarray | float) -> np.ndarray:
        return np.bincount(self.worker, values * self.checked)

    def between(self, rates: np.ndarray) -> float:
        """The variance of workers' rates beyond what chance explains."""
        chance = self.within / self.trials.clip(1e-9)
        weights = 1 / (chance + self.within / 8) ** 2
        mean = np.average(rates, weights=weights)
        return max(np.average((rates - mean) ** 2 - chance, weights=weights), self.within / 30)

    def expected(self, shift: np.ndarray) -> Beta:
        """What to expect of workers before their answers, given their behavior's `shift`."""
        return Beta(_moved(self.typical, shift), np.full(len(shift), self.pooling))

    def accuracy(self, behavior_prior: BehaviorPrior, history: Beta, partly_right: float) -> Beta:
        """The figure to report. Uncertain labels have already drawn it toward the crowd's.

        No number of answers averages away the error of the labels. That is taken as half of
        their variance, and all of the part marks, which a label that all missed would change.
        """
        trials, weight = (
            self.trials + history.weight,
            self.pooling * self.label_reliability**2 + 0.2,
        )
        hits = self.hits + history.weight * history.mean
        mean = (hits + weight * self.typical) / (trials + weight)
        pull = 2 * PRIOR_ANSWERS / (trials + 2 * PRIOR_ANSWERS)
        mean = _moved(
            mean, pull * (behavior_prior.shift - behavior_prior.explained * (mean - self.typical))
        )
        worth = self.trials * self.label_reliability + history.weight + self.pooling
        worth += behavior_prior.explained * 2 * PRIOR_ANSWERS
        error = np.hypot(self.label_variance / 2, partly_right)
        return Beta(mean, 1 / (1 / worth + error**2 / max(self.noise, 0.02)))


def _moved(accuracy: np.ndarray | float, shift: np.ndarray) -> np.ndarray:
    """Accuracy plus shift, short of 0 and 1."""
    return np.clip(accuracy + shift, accuracy / 3, 1 - (1 - accuracy) / 3)
