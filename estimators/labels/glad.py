import numpy as np

from .base import EMAggregator, Steps
from .votes import Votes


class GLAD(EMAggregator):
    """Worker i is right on task j with probability σ(alpha[i] × exp(beta[j]))."""

    def _steps(self, votes: Votes) -> Steps:
        point = Point(votes, np.ones(votes.workers), np.ones(votes.tasks))
        while True:
            yield point.beliefs, point.objective
            point = point.climb()


class Point:
    def __init__(self, votes: Votes, alphas: np.ndarray, betas: np.ndarray) -> None:
        self.votes, self.alphas, self.betas = votes, alphas, betas
        self.ease = np.exp(betas).take(votes.task)
        self.logit = alphas.take(votes.worker) * self.ease
        self.miss = 1 / (1 + np.exp(self.logit.clip(max=500)))
        scores = votes.tally(self.logit + np.log(max(votes.classes - 1, 1)))
        self.beliefs, evidence = votes.posterior(scores)
        prior = ((alphas - 1) ** 2).sum() + ((betas - 1) ** 2).sum()
        self.objective = evidence + np.log(self.miss).sum() - prior / 2

    def climb(self) -> "Point":
        votes = self.votes
        surprise = votes.right(self.beliefs) + self.miss - 1
        variance = self.miss * (1 - self.miss)
        a = (votes.by_worker(surprise * self.ease) - self.alphas + 1) / (
            votes.by_worker(variance * self.ease**2) + 1
        )
        b = (votes.by_task(surprise * self.logit) - self.betas + 1) / (
            votes.by_task(variance * self.logit**2) + 1
        )
        a, b = a.clip(-1, 1), b.clip(-1, 1)
        for size in 0.5 ** np.arange(12):
            point = Point(votes, self.alphas + size * a, self.betas + size * b)
            if point.objective >= self.objective:
                return point
        return self
