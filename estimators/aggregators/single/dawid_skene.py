import numpy as np
from scipy import sparse

from crowdtell.schema import InputError

from ...encoding import compact, incidence
from ..votes import TINY, Votes
from .base import EMAggregator, Steps


class DawidSkene(EMAggregator):
    """Class priors and a confusion matrix for each worker, by EM from the vote shares.

        P(task is c) ∝ prior[c] × the product, over its answers, of errors[worker, label, c]

    Each worker is credited with `smoothing` right answers in every class, which steadies those
    who gave few. With 0 it is the model of Dawid and Skene 1979, "Maximum likelihood estimation
    of observer error-rates using the EM algorithm".

    n_iter: the most steps of EM.
    tol: fitting ends when a step gains less than this for each answer.

    `fit_predict` returns the labels by task, and `fit_predict_proba` their probabilities.

    >>> import pandas as pd
    >>> from crowdtell.estimators import DawidSkene
    >>> answers = pd.DataFrame({"task": [1, 1, 1, 2, 2, 2], "worker": ["a", "b", "c"] * 2})
    >>> answers["label"] = ["cat", "cat", "dog", "dog", "dog", "dog"]
    >>> DawidSkene().fit_predict(answers).to_dict()
    {1: 'cat', 2: 'dog'}
    """

    most_cells = 0  # dense rates would take the answers times the classes

    def __init__(self, n_iter: int = 100, tol: float = 1e-4, smoothing: float = 0.25) -> None:
        super().__init__(n_iter, tol)
        self.smoothing = smoothing

    def _steps(self, votes: Votes) -> Steps:
        if not self.smoothing >= 0:
            raise InputError(f"smoothing must be 0 or more, not {self.smoothing!r}")
        rates = _ShortlistRates(votes) if votes.shortlisted else _FullRates(votes)
        beliefs = votes.shares()
        while True:
            counts = rates.expected_counts(beliefs)
            counts += TINY
            totals = rates.totals(counts) + self.smoothing
            counts[rates.right] += self.smoothing
            log_prior = self.smoothing * (np.log(counts[rates.right]).sum() - np.log(totals).sum())
            counts /= totals.take(rates.group, axis=-1)
            scores, common = rates.by_candidate(np.log(counts, out=counts))
            scores += votes.log_priors(beliefs)
            beliefs, evidence = votes.posterior(scores)
            yield beliefs, evidence + common + log_prior


class _FullRates:
    """An error rate for each true class (rows) and each (worker, label) pair that occurs."""

    def __init__(self, votes: Votes) -> None:
        pair, self.group, label = votes.pairs
        self.right = (label, np.arange(len(label)))
        self._starts = np.searchsorted(self.group, np.arange(votes.workers))
        self._to_tasks = incidence(votes.task, pair, (votes.tasks, len(label)))
        self._to_pairs, self._given = self._to_tasks.T, np.bincount(pair).astype(float)

    def expected_counts(self, beliefs: np.ndarray) -> np.ndarray:
        return _products(self._to_pairs, beliefs, np.empty((len(beliefs), len(self.group))))

    def by_candidate(self, log_rates: np.ndarray) -> tuple[np.ndarray, float]:
        """Log likelihoods less the first class's, which saves a product, and what that takes."""
        scores = np.zeros((len(log_rates), self._to_tasks.shape[0]))
        _products(self._to_tasks, log_rates[1:] - log_rates[0], scores[1:])
        return scores, self._given @ log_rates[0]

    def totals(self, counts: np.ndarray) -> np.ndarray:
        return np.add.reduceat(counts, self._starts, axis=1)


class _ShortlistRates:
    """An error rate only where a worker gave a label to a task that has the class as candidate."""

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

    def by_candidate(self, log_rates: np.ndarray) -> tuple[np.ndarray, float]:
        return (self._to_cells @ log_rates).reshape(self._shape), 0

    def totals(self, counts: np.ndarray) -> np.ndarray:
        return np.bincount(self.group, counts)


def _products(matrix: sparse.sparray, vectors: np.ndarray, out: np.ndarray) -> np.ndarray:
    if len(vectors) > 3:
        out[:] = (matrix @ vectors.T).T
    else:  # SciPy's loop over several vectors costs more than it saves
        for row, vector in zip(out, vectors, strict=True):
            row[:] = matrix @ vector
    return out
