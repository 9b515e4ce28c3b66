"""Evidence that raters who do not follow the crowd follow each other."""

import numpy as np
from scipy.special import expit

from ...constants import SIGNIFICANT
from ..fitting import CAREFUL, CARELESS
from .raters import Raters

ROUNDS = 3


def second_view(raters: Raters, weight: np.ndarray) -> np.ndarray:
    """By rater, the log likelihood ratio of sharing the doubted raters' view, against no view.

    Each rater's standardized ratings are regressed on the other doubted raters' mean. It is minus
    infinity for everyone unless they clearly have a view.
    """
    task, worker, sums = raters.task, raters.worker, raters.sums
    deviation = np.sqrt(sums.yy / sums.answers + 1e-6)
    ratings = (raters.ratings - sums.y[worker, 0]) / deviation[worker, 0]
    member = 1 - raters.states[:, CAREFUL]
    for _ in range(ROUNDS):
        counted = weight * member[worker]
        total, others = (np.bincount(task, x)[task] - x for x in (counted * ratings, counted))
        view = total / (others + 1)
        products = np.bincount(worker, weight * ratings * view, raters.workers)
        squares = np.bincount(worker, weight * view**2, raters.workers)
        # Two raters who agree count for each other, which doubles the variance.
        if member @ products <= SIGNIFICANT * np.sqrt(2 * member**2 @ squares) + 1e-9:
            return np.full(raters.workers, -np.inf)
        slope = (member @ products) / (member @ squares)
        ratios = slope * products - slope**2 * squares / 2
        member = expit(ratios + raters.log_likelihood[:, CARELESS].clip(max=0))
    return ratios
