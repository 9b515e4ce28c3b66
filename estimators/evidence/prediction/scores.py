"""Scores on a scale, as normal beliefs: people's, the prediction's, and the two together."""

from typing import NamedTuple, Self

import numpy as np

from ...kinds import Labelling
from ...kinds.intervals import Z_90, score_columns

UNEXPLAINED = 0.1  # the least share of the scores' variance that a prediction is taken to miss


class Normal(NamedTuple):
    """By task."""

    mean: np.ndarray
    variance: np.ndarray

    @classmethod
    def of(cls, labelling: Labelling) -> Self:
        columns = labelling.columns
        width = columns["score_high"] - columns["score_low"]
        return cls(columns["score"], (width / 2 / Z_90) ** 2)

    @property
    def spread(self) -> float:
        """The variance of the true scores among tasks."""
        return float(np.nanvar(self.mean) + np.nanmean(self.variance)) + 1e-12

    def measurement(self) -> Self:
        """What the answers alone say, before they were shrunk toward the mean of all tasks."""
        center, reliability = np.nanmean(self.mean), (1 - self.variance / self.spread).clip(0.1)
        return type(self)(center + (self.mean - center) / reliability, self.variance / reliability)

    def columns(self, low: float, high: float) -> dict[str, np.ndarray]:
        """For the labels table, on a scale with these ends."""
        columns = score_columns(self.mean, np.sqrt(self.variance))
        return {name: values.clip(low, high) for name, values in columns.items()}

    def times(self, other: Self) -> Self:
        weight = self.variance / (self.variance + other.variance)
        return type(self)(self.mean + weight * (other.mean - self.mean), weight * other.variance)


def predicted_scores(predicted: np.ndarray, people: Normal, own: np.ndarray) -> Normal:
    """`own` has the positions, among the predicted tasks, of those in `people`."""
    measured = people.measurement()
    excess = (measured.mean - predicted[own]) ** 2 - measured.variance
    # A difference of two estimates, so its standard error is added for safety.
    missed = np.nanmean(excess) + np.nanstd(excess) / np.sqrt(np.isfinite(excess).sum())
    return Normal(predicted, np.full(len(predicted), max(missed, UNEXPLAINED * people.spread)))
