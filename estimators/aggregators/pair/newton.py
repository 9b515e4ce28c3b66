"""One step of Newton's method for the Bradley-Terry model."""

import numpy as np
from scipy.special import expit

from .graph import Graph

LONGEST_STEP = 3.0


def newton_step(
    graph: Graph, strength: np.ndarray, wins: np.ndarray, games: np.ndarray, ridge: float
) -> np.ndarray:
    """For log p. `wins`, of the first item, and `games` are by pair."""
    chance = expit(graph.differences(strength))
    gradient = graph.net(wins - games * chance) - ridge * strength
    step = graph.centered(graph.solve(games * chance * (1 - chance), ridge, gradient))
    return step / max(abs(step).max() / LONGEST_STEP, 1)
