import numpy as np

from .base import TINY, EMAggregator, Steps
from .votes import Votes


class OneCoinDawidSkene(EMAggregator):
    """Dawid-Skene with one number for each worker: right with probability `skill`, and otherwise
    equally likely to give any other label.

    Zhang, Chen, Zhou and Jordan 2014, "Spectral methods meet EM".
    """

    def _steps(self, votes: Votes) -> Steps:
        answers, others = votes.by_worker(), max(votes.classes - 1, 1)
        beliefs = votes.shares()
        while True:
            skills = (votes.by_worker(votes.right(beliefs)) + 1) / (answers + 2)
            hit, miss = np.log(skills), np.log((1 - skills) / others)
            scores = votes.tally((hit - miss).take(votes.worker))
            scores += np.log(votes.priors(beliefs) + TINY)[votes.candidates]
            beliefs, evidence = votes.posterior(scores)
            yield beliefs, evidence + answers @ miss + (hit + miss).sum()
