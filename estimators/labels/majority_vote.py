import numpy as np

from .base import Aggregator
from .votes import Votes


class MajorityVote(Aggregator):
    """Each task gets the label that most of its answers chose; `probas_` are the vote shares."""

    def _infer(self, votes: Votes) -> np.ndarray:
        self.n_iter_, self.converged_ = 1, True
        return votes.shares()

    def _judged(self) -> np.ndarray:
        return 1.0 * (self._votes.candidates == self._votes.winners(self._beliefs))
