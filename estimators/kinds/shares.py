"""How common each state of a worker is in a job."""

import numpy as np
from scipy.special import softmax

from ..constants import FEW, STATE_SHARES

ROUNDS = 30


def state_shares(log_likelihood: np.ndarray) -> np.ndarray:
    """The share of the job's workers in each state, by EM."""
    likelihood, shares = softmax(log_likelihood, axis=1), np.array(STATE_SHARES)
    likelihood = likelihood[log_likelihood.any(axis=1)]
    for _ in range(ROUNDS):
        workers = shares * (1 / (likelihood @ shares) @ likelihood)
        shares = (workers + FEW * np.array(STATE_SHARES)) / (len(likelihood) + FEW)
    return shares
