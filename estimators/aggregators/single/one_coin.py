import numpy as np

from ..votes import Votes
from .base import EMAggregator, Steps


class OneCoinDawidSkene(EMAggregator):
    """Dawid-Skene with one number for each worker, by EM from the vote shares.

        P(label | task is c) = skill if label is c, else (1 − skill) / (classes − 1)

    Each worker starts with one right and one wrong answer. All classes are equally likely: with
    learned priors, a few workers who always give one label can draw every task into it.

    n_iter: the most steps of EM.
    tol: fitting ends when a step gains less than this for each answer.

    `fit_predict` returns the labels by task, and `fit_predict_proba` their probabilities.

    >>> import pandas as pd
    >>> from crowdtell.estimators import OneCoinDawidSkene
    >>> answers = pd.DataFrame({"task": [1, 1, 1, 2, 2, 2], "worker": ["a", "b", "c"] * 2})
    >>> answers["label"] = ["cat", "cat", "dog", "dog", "dog", "dog"]
    >>> OneCoinDawidSkene().fit_predict(answers).to_dict()
    {1: 'cat', 2: 'dog'}
    """

    def _steps(self, votes: Votes) -> Steps:
        answers, others = votes.by_worker(), max(votes.classes - 1, 1)
        beliefs = votes.shares()
        while True:
            skills = (votes.by_worker(votes.right(beliefs)) + 1) / (answers + 2)
            hit, miss = np.log(skills), np.log((1 - skills) / others)
            scores = votes.tally((hit - miss).take(votes.worker))
            beliefs, evidence = votes.posterior(scores)
            yield beliefs, evidence + answers @ miss + (hit + miss).sum()
