"""From each worker's evidence to the probabilities of their states."""

import numpy as np
from scipy.special import softmax

from ..constants import FEW, STATE_SHARES
from ..kinds.base import CARELESS

ROUNDS = 30


def state_shares(log_likelihood: np.ndarray) -> np.ndarray:
    """The share of the job's workers in each state, by EM."""
    likelihood, shares = softmax(log_likelihood, axis=1), np.array(STATE_SHARES)
    likelihood = likelihood[log_likelihood.any(axis=1)]
    for _ in range(ROUNDS):
        workers = shares * (1 / (likelihood @ shares) @ likelihood)
        shares = (workers + FEW * np.array(STATE_SHARES)) / (len(likelihood) + FEW)
    return shares


def posterior(log_likelihood: np.ndarray, shares: np.ndarray, careless: np.ndarray) -> np.ndarray:
    """Worker by state. `careless` is the log-odds that other evidence adds to that state."""
    scores = log_likelihood + np.log(shares)
    scores[:, CARELESS] += careless
    return softmax(scores, axis=1)


def or_careless(states: np.ndarray, chance: np.ndarray) -> np.ndarray:
    """Join an independent `chance` that each worker is careless, whatever their answers show."""
    states = states * (1 - chance[:, None])
    states[:, CARELESS] += chance
    return states
