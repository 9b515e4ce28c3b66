from functools import cached_property

import numpy as np
import pandas as pd

from ..votes import Votes
from .base import EMAggregator, Steps

STEP_SIZES = 0.5 ** np.arange(12)
LARGEST_LOGIT = 500  # its exponential is still a float


class GLAD(EMAggregator):
    """Workers differ in ability and tasks in ease.

        P(worker i is right on task j) = σ(alpha[i] × exp(beta[j]))

    Errors spread evenly over the other classes, all classes are equally likely, and alpha and
    beta have normal priors of mean and variance 1: Whitehill, Wu, Bergsma, Movellan and Ruvolo
    2009, "Whose vote should count more". Each M step is one step of Fisher scoring.

    n_iter: the most steps of EM.
    tol: fitting ends when a step gains less than this for each answer.

    `fit_predict` returns the labels by task, and `fit_predict_proba` their probabilities.

    >>> import pandas as pd
    >>> from crowdtell.estimators import GLAD
    >>> answers = pd.DataFrame({"task": [1, 1, 1, 2, 2, 2], "worker": ["a", "b", "c"] * 2})
    >>> answers["label"] = ["cat", "cat", "dog", "dog", "dog", "dog"]
    >>> GLAD().fit_predict(answers).to_dict()
    {1: 'cat', 2: 'dog'}
    """

    @cached_property
    def alphas_(self) -> pd.Series:
        """Each worker's ability; below 0 they are more often wrong than right."""
        return pd.Series(self._alphas, self._workers, name="alpha")

    @cached_property
    def betas_(self) -> pd.Series:
        """The logarithm of each task's ease."""
        return pd.Series(self._betas, self.labels_.index, name="beta")

    def _steps(self, votes: Votes) -> Steps:
        parameters = Parameters(votes, np.ones(votes.workers), np.ones(votes.tasks))
        while True:
            parameters = parameters.improved()
            self._alphas, self._betas = parameters.alphas, parameters.betas
            yield parameters.beliefs, parameters.objective


class Parameters:
    """Abilities and eases, with the beliefs and the log posterior, up to a constant, at them."""

    def __init__(self, votes: Votes, alphas: np.ndarray, betas: np.ndarray) -> None:
        self.votes, self.alphas, self.betas = votes, alphas, betas
        self._ease = np.exp(betas).take(votes.task)
        self._logit = np.minimum(alphas.take(votes.worker) * self._ease, LARGEST_LOGIT)
        self._miss = 1 / (1 + np.exp(self._logit))
        scores = votes.tally(self._logit + np.log(max(votes.classes - 1, 1)))
        self.beliefs, evidence = votes.posterior(scores)
        distance = np.square(alphas - 1).sum() + np.square(betas - 1).sum()
        self.objective = evidence + np.log(self._miss).sum() - distance / 2

    def gradient(self) -> tuple[np.ndarray, np.ndarray]:
        """Of the objective, by alpha and by beta."""
        residual = self.votes.right(self.beliefs) + self._miss - 1
        by_alpha = self.votes.by_worker(residual * self._ease) - (self.alphas - 1)
        by_beta = self.votes.by_task(residual * self._logit) - (self.betas - 1)
        return by_alpha, by_beta

    def improved(self) -> "Parameters":
        """Scale the gradient by each parameter's information, and shorten it until it gains."""
        by_alpha, by_beta = self.gradient()
        variance = self._miss * (1 - self._miss)
        by_alpha /= self.votes.by_worker(variance * np.square(self._ease)) + 1
        by_beta /= self.votes.by_task(variance * np.square(self._logit)) + 1
        by_alpha, by_beta = by_alpha.clip(-1, 1), by_beta.clip(-1, 1)
        for size in STEP_SIZES:
            alphas, betas = self.alphas + size * by_alpha, self.betas + size * by_beta
            moved = Parameters(self.votes, alphas, betas)
            if moved.objective >= self.objective:
                return moved
        return self
