from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import betaln, digamma, gammaln

from crowdtell.schema import InputError

from ..votes import Votes
from .base import EMAggregator, Steps

THETA_PRIOR = 10.0  # answers with each label


class MACE(EMAggregator):
    """For each answer a worker either knows the label, or spams with label shares of their own.

        P(label | task is c) = (1 − spamming) × [label is c] + spamming × theta[label]

    Fitted by variational EM, with a Beta(`alpha`, `beta`) prior on spamming and a Dirichlet prior
    on theta: Hovy, Berg-Kirkpatrick, Vaswani and Hovy 2013, "Learning whom to trust with MACE".
    The class priors are the vote shares; with the paper's uniform ones, giving the commonest
    label of an unbalanced job passes for spamming.

    n_iter: the most steps of EM.
    tol: fitting ends when a step gains less than this for each answer.

    `fit_predict` returns the labels by task, and `fit_predict_proba` their probabilities.

    >>> import pandas as pd
    >>> from crowdtell.estimators import MACE
    >>> answers = pd.DataFrame({"task": [1, 1, 1, 2, 2, 2], "worker": ["a", "b", "c"] * 2})
    >>> answers["label"] = ["cat", "cat", "dog", "dog", "dog", "dog"]
    >>> MACE().fit_predict(answers).to_dict()
    {1: 'cat', 2: 'dog'}
    """

    def __init__(
        self, n_iter: int = 100, tol: float = 1e-4, alpha: float = 0.5, beta: float = 0.5
    ) -> None:
        super().__init__(n_iter, tol)
        self.alpha = alpha
        self.beta = beta

    @cached_property
    def spamming_(self) -> pd.DataFrame:
        """For each worker, the chance that they spam and that they know."""
        spams = np.bincount(self._votes.pairs[1], self._spam) + self.alpha
        chance = spams / (self._votes.by_worker() + self.alpha + self.beta)
        return pd.DataFrame({"spams": chance, "knows": 1 - chance}, self._workers)

    @cached_property
    def thetas_(self) -> pd.DataFrame:
        """How each worker (rows) chooses among the labels (columns) when spamming."""
        counts = np.full((self._votes.workers, self._votes.classes), THETA_PRIOR)
        counts[self._votes.pairs[1:]] += self._spam
        return pd.DataFrame(counts / counts.sum(axis=1)[:, None], self._workers, self._labels)

    def _steps(self, votes: Votes) -> Steps:
        if not (self.alpha > 0 and self.beta > 0):
            raise InputError(f"alpha and beta must be above 0, not {self.alpha} and {self.beta}")
        pair, worker, _ = votes.pairs
        given, answers = np.bincount(pair), votes.by_worker()
        theta_total = THETA_PRIOR * votes.classes
        # Priors spare a lone answer, or they would overrule a rare label on no evidence.
        log_priors = votes.log_priors(votes.shares()) * (votes.by_task() > 1)
        log_answers = digamma(answers + self.alpha + self.beta)
        spam = given / 2  # how many of the answers of each (worker, label) pair are spam
        while True:
            spams = np.bincount(worker, spam)
            knows = answers - spams
            log_know = digamma(knows + self.beta) - log_answers
            log_spam = digamma(spams + self.alpha) - log_answers - digamma(spams + theta_total)
            log_spam = log_spam.take(worker) + digamma(spam + THETA_PRIOR)
            log_odds = log_know.take(worker) - log_spam
            weight = np.logaddexp(0, log_odds)
            beliefs, bound = votes.posterior(votes.tally(weight.take(pair)) + log_priors)

            # Less the divergence of the workers' parameters from their priors, up to a constant.
            bound += (given - spam) @ log_spam - knows @ log_know
            bound += betaln(spams + self.alpha, knows + self.beta).sum()
            bound += gammaln(spam + THETA_PRIOR).sum() - gammaln(spams + theta_total).sum()

            spam = given - np.bincount(pair, votes.right(beliefs)) * np.exp(log_odds - weight)
            self._spam = spam
            yield beliefs, bound
