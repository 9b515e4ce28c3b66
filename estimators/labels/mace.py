import numpy as np
from scipy.special import betaln, digamma, gammaln

from .base import EMAggregator, Steps
from .votes import Votes

HABIT_PRIOR = 10.0


class MACE(EMAggregator):
    """A worker either knows the label and gives it, or spams from a habit of their own."""

    def __init__(
        self, n_iter: int = 100, tol: float = 1e-5, alpha: float = 0.5, beta: float = 0.5
    ) -> None:
        super().__init__(n_iter, tol)
        self.alpha = alpha
        self.beta = beta

    def _steps(self, votes: Votes) -> Steps:
        pair, worker, _ = votes.pairs
        given, answers = np.bincount(pair), votes.by_worker()
        all_habits = HABIT_PRIOR * votes.classes
        spam = given / 2
        while True:
            spams = np.bincount(worker, spam)
            knows = answers - spams
            whole = digamma(answers + self.alpha + self.beta)
            log_know = digamma(knows + self.beta) - whole
            log_spam = digamma(spams + self.alpha) - whole - digamma(spams + all_habits)
            log_spam = log_spam.take(worker) + digamma(spam + HABIT_PRIOR)
            odds = np.exp(log_know.take(worker) - log_spam)
            beliefs, evidence = votes.posterior(votes.tally(np.log1p(odds).take(pair)))
            bound = evidence + (given - spam) @ log_spam - knows @ log_know
            bound += betaln(spams + self.alpha, knows + self.beta).sum()
            bound += gammaln(spam + HABIT_PRIOR).sum() - gammaln(spams + all_habits).sum()
            yield beliefs, bound
            spam = given - np.bincount(pair, votes.right(beliefs)) * odds / (1 + odds)
