import numpy as np

from ..encoding import Encoded
from .base import Aggregator, vote_shares


class MajorityVote(Aggregator):
    """Each task gets the label that most of its workers chose."""

    def _posterior(self, answers: Encoded) -> np.ndarray:
        return vote_shares(answers)
