"""A survey's answers as a table of respondent by item."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import chdtri

MISSING = -1
LEVEL = 0.001  # of a test that answers are more than guesses


@dataclass(frozen=True)
class Sheet:
    """Items are in the order asked.

    points: by respondent and item, the point of that item's scale from 0, or MISSING.
    sizes: by item, the number of points.
    """

    points: np.ndarray
    sizes: np.ndarray

    @cached_property
    def answered(self) -> np.ndarray:
        return self.points != MISSING

    @cached_property
    def values(self) -> np.ndarray:
        return np.where(self.answered, self.points, np.nan)

    def shares(self, weight: np.ndarray) -> np.ndarray:
        """Item by point: how often it was chosen, with a third of an answer added to each."""
        width = self.sizes.max() + 1
        cell = np.arange(len(self.sizes)) * width + self.points + 1
        chosen = np.bincount(
            cell.ravel(), np.repeat(weight, len(self.sizes)), cell.shape[1] * width
        )
        counts = chosen.reshape(-1, width)[:, 1:] + (np.arange(width - 1) < self.sizes[:, None]) / 3
        return counts / counts.sum(axis=1, keepdims=True)

    def standardized(self, weight: np.ndarray) -> np.ndarray:
        """Each item with mean 0 and variance 1, and 0 where it was not answered."""
        counts = weight @ self.answered + 1e-9
        centered = (self.points - weight @ (self.points * self.answered) / counts) * self.answered
        return centered / np.sqrt(weight @ centered**2 / counts + 1e-3)

    def at_chance(self, weight: np.ndarray) -> bool:
        """Whether the items are neither correlated (Bartlett, 1950) nor different in their means.

        Each statistic is chi-squared where answers are guesses.
        """
        standard, counts = self.standardized(weight), weight @ self.answered + 1e-9
        items = len(counts)
        together = (self.answered.T * weight) @ self.answered + 1e-9
        products = (standard.T * weight) @ standard
        correlation = np.tril(products**2 / together, -1).sum()

        relative = self.answered * self.points / (self.sizes - 1)
        means = weight @ relative / counts
        variance = (weight @ relative**2 - counts * means**2).sum() / counts.sum() + 1e-9
        difference = counts @ (means - np.average(means, weights=counts)) ** 2 / variance
        limits = chdtri([items * (items - 1) / 2, items - 1], LEVEL)
        return bool(correlation < limits[0] and difference < limits[1])

    def at(self, table: np.ndarray) -> np.ndarray:
        """For each answer, its entry in a table of item by point; any entry for a missing one."""
        return table[np.arange(len(self.sizes)), self.points.clip(0)]
