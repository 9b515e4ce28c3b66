"""Ratings on a standard scale, on which raters' biases add up, and the way back."""

import numpy as np
from scipy.special import ndtr, ndtri

MOST_BINS = 200
WIDE_RATIO = 20  # of the highest rating to the lowest, from which errors may grow with the size


class Transform:
    """Whichever raters agree on most: the numbers, their ranks, normal scores or logarithms.

    Ranks suit a skewed job, such as one in which most ratings are 0, and the gap from 0 to
    10 says more than that from 80 to 100.
    """

    def __init__(self, values: np.ndarray, task: np.ndarray, worker: np.ndarray) -> None:
        self._points, point, uses = np.unique(values, return_inverse=True, return_counts=True)
        self._shares = uses / len(values)
        density = np.exp(-(ndtri(np.append(0, uses.cumsum()) / len(values)) ** 2) / 2)
        ranks, normal_scores = uses.cumsum() - uses / 2, -np.diff(density) / uses
        forms = [self._points, ranks, normal_scores]
        if self._points[0] > 0 and self._points[-1] > WIDE_RATIO * self._points[0]:
            forms.append(np.log(self._points))
        candidates = map(self._standardized, forms)
        self._standard = min(candidates, key=lambda x: round(_residual(x[point], task, worker), 9))
        self.ratings, self.deviation = self._standard[point], float(values.std())

    def to_values(self, ratings: np.ndarray) -> np.ndarray:
        """Single ratings, back on the raters' scale."""
        return np.interp(ratings, self._standard, self._points)

    def means(self, noise: float) -> tuple[np.ndarray, np.ndarray]:
        """The mean rating of tasks from the lowest to the highest, on both scales.

        The scales are not linear in each other, so one mean gives the other only with the `noise`
        of the ratings around it.
        """
        group = np.arange(len(self._points))
        if len(group) > MOST_BINS:
            bins = np.digitize(group, _bin_edges(self._standard))
            _, group = np.unique(bins, return_inverse=True)
        standard, points = (
            np.bincount(group, x * self._shares) / np.bincount(group, self._shares)
            for x in (self._standard, self._points)
        )
        centers = np.linspace(standard[0] - 5 * noise, standard[-1] + 5 * noise, 4 * MOST_BINS)
        above = ndtr((centers[:, None] - (standard[1:] + standard[:-1]) / 2) / noise)
        return standard[0] + above @ np.diff(standard), points[0] + above @ np.diff(points)

    def _standardized(self, x: np.ndarray) -> np.ndarray:
        centered = x - self._shares @ x
        centered /= abs(centered).max() or 1  # or the squares of huge numbers overflow
        return centered / (np.sqrt(self._shares @ centered**2) or 1)


def _bin_edges(standard: np.ndarray) -> np.ndarray:
    return np.searchsorted(standard, np.linspace(standard[0], standard[-1], MOST_BINS))


def _residual(ratings: np.ndarray, task: np.ndarray, worker: np.ndarray) -> float:
    """The variance that is left after an effect for each task and each rater."""
    for group in (task, worker, task):
        ratings = ratings - (np.bincount(group, ratings) / np.bincount(group).clip(1))[group]
    return float(np.mean(ratings**2))
