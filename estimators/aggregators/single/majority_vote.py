import numpy as np

from ..votes import Votes
from .base import Aggregator


class MajorityVote(Aggregator):
    """Each task gets the label that most of its answers chose; `probas_` are the vote shares.

    A tie goes to the side whose workers agree more with the crowd over all their tasks.

    `fit_predict` returns the labels by task, and `fit_predict_proba` their probabilities.

    >>> import pandas as pd
    >>> from crowdtell.estimators import MajorityVote
    >>> answers = pd.DataFrame({"task": [1, 1, 1, 2, 2, 2], "worker": ["a", "b", "c"] * 2})
    >>> answers["label"] = ["cat", "cat", "dog", "dog", "dog", "dog"]
    >>> MajorityVote().fit_predict(answers).to_dict()
    {1: 'cat', 2: 'dog'}
    """

    most_cells = 0

    def _infer(self, votes: Votes) -> np.ndarray:
        self.n_iter_, self.converged_ = 1, True
        return votes.shares()

    def _winners(self, votes: Votes, beliefs: np.ndarray) -> np.ndarray:
        agreement = votes.by_worker(votes.right(beliefs)) / votes.by_worker()
        support = 1 + votes.tally(agreement.take(votes.worker))
        return votes.winners(support * (beliefs == beliefs.max(axis=0)))

    def _reference_beliefs(self) -> np.ndarray:
        return 1.0 * (self._votes.candidates == self._chosen)
