"""Dawid-Skene's error rates, laid out so that a step of EM is two sparse products.

`group` says which rates add up to 1, and `right` has the flat positions of right answers'.
"""

import numpy as np
from scipy import sparse

from ...encoding import compact, incidence
from ..votes import Votes

# Single precision is a third quicker in a large job. It needs short sums and a coarse tolerance.
LARGE_JOB = 100_000  # answers
LONGEST_SUM = 2**15  # answers of one worker with one label
FINEST_TOLERANCE = 1e-5


class FullRates:
    """An error rate for each true class (rows) and each (worker, label) pair that occurs."""

    def __init__(self, votes: Votes, tol: float) -> None:
        pair, self.group, label = votes.pairs
        self.right = label * len(label) + np.arange(len(label))
        self._starts = np.searchsorted(self.group, np.arange(votes.workers))
        self._given = np.bincount(pair).astype(float)
        large, fine = len(pair) >= LARGE_JOB, 0 < tol < FINEST_TOLERANCE
        single = large and not fine and self._given.max() <= LONGEST_SUM
        self.dtype = np.float32 if single else np.float64
        to_tasks = incidence(votes.task, pair, (votes.tasks, len(label)))
        to_tasks.data = to_tasks.data.astype(self.dtype, copy=False)
        self._to_tasks, self._to_pairs = to_tasks, to_tasks.T

    def expected_counts(self, beliefs: np.ndarray) -> np.ndarray:
        return np.ascontiguousarray(_products(self._to_pairs, beliefs))

    def totals(self, counts: np.ndarray) -> np.ndarray:
        return np.add.reduceat(counts, self._starts, axis=1)

    def scores(self, log_rates: np.ndarray, log_priors: np.ndarray) -> tuple[np.ndarray, float]:
        """Log joint probabilities, and the total that was left out of them.

        Taking the first class's log likelihood from every class's saves a product.
        """
        scores = np.empty((len(log_rates), self._to_tasks.shape[0]), self.dtype)
        scores[0] = log_priors[0]
        if len(scores) > 1:
            relative = _products(self._to_tasks, log_rates[1:] - log_rates[0])
            np.add(relative, log_priors[1:], out=scores[1:])
        return scores, self._given @ log_rates[0]


class ShortlistRates:
    """An error rate only where a worker gave a label to a task that has the class as candidate."""

    dtype = np.float64

    def __init__(self, votes: Votes) -> None:
        pair, worker, label = votes.pairs
        row, answer = (votes.candidates >= 0)[:, votes.task].nonzero()
        cell, classes = row * votes.tasks + votes.task[answer], votes.classes
        keys = pair[answer] * classes + votes.candidates.take(cell)
        rate, keys = compact(keys, len(worker) * classes)
        given, true = np.divmod(keys, classes)
        self.group, _ = compact(worker[given] * classes + true, votes.workers * classes)
        self.right = np.flatnonzero(label[given] == true)
        self._to_cells = incidence(cell, rate, (votes.candidates.size, len(keys)))
        self._shape = votes.shape

    def expected_counts(self, beliefs: np.ndarray) -> np.ndarray:
        return self._to_cells.T @ beliefs.ravel()

    def totals(self, counts: np.ndarray) -> np.ndarray:
        return np.bincount(self.group, counts)

    def scores(self, log_rates: np.ndarray, log_priors: np.ndarray) -> tuple[np.ndarray, float]:
        scores = (self._to_cells @ log_rates).reshape(self._shape)
        scores += log_priors
        return scores, 0


def _products(matrix: sparse.sparray, vectors: np.ndarray) -> np.ndarray:
    """A row for each row of `vectors`. Each way is the quickest for so many rows."""
    if len(vectors) < 4:
        return np.array([matrix @ vector for vector in vectors])
    if len(vectors) >= 8:
        return (matrix @ vectors.T).T
    columns = np.empty(vectors.shape[::-1], vectors.dtype)
    for place, vector in enumerate(vectors):
        columns[:, place] = vector
    return (matrix @ columns).T
