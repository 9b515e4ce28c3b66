import numpy as np

from crowdtell.schema import InputError

from ..votes import TINY, Votes
from .base import EMAggregator, Steps
from .error_rates import FullRates, ShortlistRates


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
        rates = ShortlistRates(votes) if votes.shortlisted else FullRates(votes, self.tol)
        beliefs = votes.shares(rates.dtype)
        while True:
            counts = rates.expected_counts(beliefs)
            counts += TINY
            totals = rates.totals(counts) + self.smoothing
            right = counts.take(rates.right) + self.smoothing
            counts.put(rates.right, right)
            log_prior = self.smoothing * float(np.log(right).sum() - np.log(totals).sum())
            counts /= totals.take(rates.group, axis=-1)
            scores, common = rates.scores(np.log(counts, out=counts), votes.log_priors(beliefs))
            beliefs, evidence = votes.posterior(scores)
            yield beliefs, evidence + common + log_prior
