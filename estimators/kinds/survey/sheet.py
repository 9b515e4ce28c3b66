"""A survey's answers as a table of respondent by item."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

MISSING = -1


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

    def at(self, table: np.ndarray) -> np.ndarray:
        """For each answer, its entry in a table of item by point; any entry for a missing one."""
        return table[np.arange(len(self.sizes)), self.points.clip(0)]
