"""From each worker's evidence to the probabilities of their states."""

import numpy as np
from scipy.special import softmax

from ..kinds.fitting import CARELESS


def posterior(log_likelihood: np.ndarray, shares: np.ndarray, careless: np.ndarray) -> np.ndarray:
    """Worker by state. `careless` is the log-odds that other evidence adds to that state."""
    scores = log_likelihood + np.log(shares)
    scores[:, CARELESS] += careless
    return softmax(scores, axis=1)


def log_states(states: np.ndarray, alone: np.ndarray) -> np.ndarray:
    """By worker, the logarithms of both sets of probabilities, side by side."""
    return np.log(np.hstack([states, alone]) + 1e-300)


def corrected(states: np.ndarray, alone: np.ndarray, correction: np.ndarray) -> list[np.ndarray]:
    """Both sets, after `correction` is added to `log_states`."""
    return [softmax(x, axis=1) for x in np.hsplit(log_states(states, alone) + correction, 2)]


def or_careless(states: np.ndarray, chance: np.ndarray) -> np.ndarray:
    """Join an independent `chance` that each worker is careless, whatever their answers show."""
    states = states * (1 - chance[:, None])
    states[:, CARELESS] += chance
    return states
