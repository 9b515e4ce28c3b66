"""A conditional logit model (McFadden, 1974): each label's log-odds are a weighted sum of terms."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from .folds import out_of_fold

MOST_TASKS = 4_000  # to learn from, which is plenty for so few weights
CLASS_PRECISION = 8.0  # of the prior on a label's own log-odds, beyond what its share explains


class Term(NamedTuple):
    """Task by label, with a normal prior on its weight."""

    values: np.ndarray | sparse.csr_array
    mean: float = 0.0
    precision: float = 0.5


def choice_probabilities(terms: list[Term], targets: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Task by label, out of fold. `targets` has shares that add up to 1 for each known task."""
    labels = targets.shape[1]
    usual = np.log(targets[known].sum(axis=0) - targets * known[:, None] + 1)  # of other tasks
    terms = [*terms, Term(usual - usual.mean(axis=1, keepdims=True), 0.3, 4)]
    mean = np.array([term.mean for term in terms] + [0] * labels)
    precision = np.array([term.precision for term in terms] + [CLASS_PRECISION] * labels)
    start = mean.copy()

    def design(tasks: np.ndarray) -> sparse.csr_array:
        columns = [sparse.coo_array(term.values[tasks].reshape((-1, 1))) for term in terms]
        return sparse.hstack(columns, format="csr")

    def scores(cells: sparse.csr_array, weights: np.ndarray) -> np.ndarray:
        return (cells @ weights[:-labels]).reshape(-1, labels) + weights[-labels:]

    def predict(seen: np.ndarray, new: np.ndarray) -> np.ndarray:
        cells, shares = design(seen[:MOST_TASKS]), targets[seen[:MOST_TASKS]]

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            logs = log_softmax(scores(cells, weights), axis=1)
            errors, penalty = np.exp(logs) - shares, precision * (weights - mean)
            slope = np.append(cells.T @ errors.ravel(), errors.sum(axis=0)) + penalty
            return penalty @ (weights - mean) / 2 - (shares * logs).sum(), slope

        start[:] = minimize(loss, start, jac=True, method="L-BFGS-B", tol=1e-7).x
        return softmax(scores(design(new), start), axis=1)

    return out_of_fold(known, predict).clip(1e-9)
