import numpy as np
from scipy.special import logsumexp

from ..encoding import Encoded
from .base import Aggregator, count_pairs, vote_shares

TINY = 1e-10


class DawidSkene(Aggregator):
    """Class priors and a confusion matrix for each worker, by EM (Dawid and Skene 1979)."""

    def __init__(self, n_iter: int = 100, tol: float = 1e-5) -> None:
        self.n_iter = n_iter
        self.tol = tol

    def _posterior(self, answers: Encoded) -> np.ndarray:
        classes = len(answers.labels)
        pairs, pair = np.unique(answers.worker * classes + answers.label, return_inverse=True)
        given = count_pairs(answers.task, pair)
        by_worker = count_pairs(pairs // classes, np.arange(len(pairs)))
        probas, previous = vote_shares(answers), -np.inf
        for _ in range(self.n_iter):
            counts = given.T @ probas + TINY
            errors = counts / (by_worker @ counts)[pairs // classes]
            joint = given @ np.log(errors) + np.log(probas.mean(axis=0) + TINY)
            evidence = logsumexp(joint, axis=1, keepdims=True)
            probas, objective = np.exp(joint - evidence), evidence.sum() / len(pair)
            if objective - previous < self.tol:
                break
            previous = objective
        return probas
