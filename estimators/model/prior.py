"""What is known of workers before a question's own answers are read."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit


@dataclass(frozen=True)
class Prior:
    """By worker: log-odds of a right answer above the crowd's, and its weight in answers."""

    lead: np.ndarray
    weight: np.ndarray

    @classmethod
    def flat(cls, workers: int) -> "Prior":
        return cls(np.zeros(workers), np.full(workers, 5.0))

    def around(self, crowd: float) -> np.ndarray:
        """Each worker's expected rate, where the crowd's is `crowd`."""
        return expit(logit(crowd) + self.lead)
