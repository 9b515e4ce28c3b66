"""Each worker's record over the whole job, and the accuracy that it implies."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betainc, betaincinv

WEIGHTS = (2, 12)  # the least and most answers that the crowd's accuracy is worth to one worker's
UNCHECKED = 0.75  # accuracy to assume until answers can be compared
DOUBT, LEAST_DOUBT = 0.3, 0.005  # error in the labels, which no number of answers averages away


@dataclass(frozen=True)
class Beta:
    """By worker, a beta distribution with this mean that is worth `weight` answers."""

    mean: np.ndarray
    weight: np.ndarray

    @classmethod
    def of(cls, mean: np.ndarray, variance: np.ndarray) -> "Beta":
        return cls(mean, (mean * (1 - mean) / variance - 1).clip(1))

    def __add__(self, other: "Beta") -> "Beta":
        weight = self.weight + other.weight
        return Beta((self.mean * self.weight + other.mean * other.weight) / weight, weight)

    def quantile(self, level: float) -> np.ndarray:
        return betaincinv(self.mean * self.weight, (1 - self.mean) * self.weight, level)

    def below(self, bar: np.ndarray) -> np.ndarray:
        return betainc(self.mean * self.weight, (1 - self.mean) * self.weight, bar.clip(0, 1))


class Record:
    """Only checked answers count: one that nobody else saw says nothing of its worker."""

    def __init__(self, credit: np.ndarray, worker: np.ndarray, checked: np.ndarray) -> None:
        self.credit, self.worker, self.checked = credit, worker, checked
        self.trials, self.hits = self.total(1.0), self.total(credit)
        self.crowd = (self.hits.sum() + 2 * UNCHECKED) / (self.trials.sum() + 2)
        self.noise = self.crowd * (1 - self.crowd)
        self.doubt = self.total(credit * (1 - credit)).sum() / max(self.trials.sum(), 1)
        self.clarity = max(1 - self.doubt / self.noise, 0.25)  # an answer's worth, gold being 1

    def total(self, values: np.ndarray | float) -> np.ndarray:
        return np.bincount(self.worker, values * self.checked)

    def leads(self) -> tuple[np.ndarray, np.ndarray]:
        """Accuracy above the crowd's, with the pull of uncertain labels undone; its variance."""
        worth = self.trials * self.clarity
        seen = self.clarity + (1 - self.clarity) * worth / (worth + 5)
        lead = (self.hits - self.trials * self.crowd) / self.trials.clip(1) / seen
        noise = self.noise / worth.clip(1e-9)
        return lead - np.average(lead, weights=1 / (noise + self.noise / 8)), noise

    def variance_between(self, explained: np.ndarray | float = 0.0) -> float:
        """The variance of workers' true accuracy, beyond what is `explained`."""
        lead, noise = self.leads()
        weights = 1 / (noise + self.noise / 8) ** 2
        found = np.average((lead - explained) ** 2 - noise, weights=weights)
        return max(found, self.noise / 50)

    def prior(self, shift: np.ndarray) -> Beta:
        """What to expect of workers before their answers, pooled as far as they are alike."""
        weight = np.clip(self.noise / self.variance_between(shift) - 1, *WEIGHTS)
        if self.trials.sum() < 30:
            weight = WEIGHTS[0]
        typical = np.average(
            (self.hits + weight * self.crowd) / (self.trials + weight),
            weights=self.trials / (self.trials + weight) + 1e-9,
        )
        mean = (typical + shift).clip(typical / 3, 1 - (1 - typical) / 3)
        return Beta(mean, np.full(len(mean), weight))

    def accuracy(self, prior: Beta) -> Beta:
        mean = (self.hits + prior.weight * prior.mean) / (self.trials + prior.weight)
        mean = mean.clip(1e-3, 1 - 1e-3)
        variance = mean * (1 - mean) / (self.trials * self.clarity + prior.weight + 1)
        return Beta.of(mean, variance + (DOUBT * self.doubt + LEAST_DOUBT) ** 2)
