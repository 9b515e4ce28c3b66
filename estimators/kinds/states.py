"""How likely a worker's answers are in each state, against what others achieve on the same tasks.

A kind gives each answer's log-likelihood at a few accuracies, given the task's other answers.
The states are then ranges of accuracy, joined by any special ways of failing that the kind knows.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.special import expit, logit, softmax

from ..constants import MARGIN, PRIOR_ANSWERS, STATE_SHARES, TASK_SPREAD
from ..encoding import chunks
from .base import Question
from .fitting import CAREFUL, Prior

# Accuracies, as log-odds above the crowd's: those that a kind evaluates, and those summed over.
NODES = np.array([-6, -4, -2.7, -1.7, -1, -0.45, 0, 0.5, 1.3, 3.5])
GRID = np.arange(-48, 29) / 8
CROWD = 6  # its place among the nodes
ROUNDS = 20
TINY = 1e-200


class Likelihoods(NamedTuple):
    """A kind's log-likelihoods of the answers that gold or another worker checks.

    crowd, guess: the accuracy of careful workers, and that of one who picks at random.
    curve: from a position in `accuracies(crowd)` to the log-likelihoods by answer; zeros for an
        answer that nothing checks.
    ignoring: by worker, if their answers do not depend on the tasks.
    mistaken: by worker, what a misunderstanding adds to that of the crowd's accuracy.
    """

    crowd: float
    guess: float
    curve: Callable[[int], np.ndarray]
    ignoring: np.ndarray
    mistaken: np.ndarray


def accuracies(crowd: float) -> np.ndarray:
    return expit(logit(crowd) + NODES)


def state_likelihoods(question: Question, prior: Prior, given: Likelihoods) -> np.ndarray:
    """Worker by state, as logarithms."""
    nodes = range(len(NODES))
    own = np.stack([np.bincount(question.worker, given.curve(node)) for node in nodes], axis=1)
    checked = np.count_nonzero(own, axis=1) > 0
    likelihood = _interpolate(own)
    peak = likelihood.max(axis=1)
    likelihood -= peak[:, None]
    np.exp(likelihood, out=likelihood)
    mistaken = own[:, CROWD] + given.mistaken - peak
    # Only answers that the others make unlikely can count against a worker.
    usual = given.curve(CROWD)
    unsurprising = np.bincount(question.worker, usual * (usual > np.log(0.5)))
    ignoring = np.minimum(given.ignoring, unsurprising) - peak
    crowd = _Crowd(likelihood, ignoring, checked, given.crowd, given.guess)

    careful, states = prior.careful, np.empty((len(own), len(STATE_SHARES)))
    for _ in range(2):
        weight = prior.weight * (careful * crowd.follows)[question.worker]
        peers = np.stack(
            [_of_peers(question, given.curve(node) * weight) for node in nodes], axis=1
        )
        thresholds = _Thresholds(crowd, _interpolate(peers.sum(axis=0)))
        for at in chunks(len(own), len(GRID)):
            states[at] = thresholds.states(likelihood[at], peers[at], mistaken[at], ignoring[at])
        careful = softmax(states + np.log(STATE_SHARES), axis=1)[:, CAREFUL]
    return np.where(checked[:, None], states, 0)


class _Crowd:
    """How the workers' accuracies are distributed, by EM on the grid (Laird 1978).

    follows: by worker, the chance that their answers follow the tasks at all.
    """

    def __init__(
        self,
        likelihood: np.ndarray,
        ignoring: np.ndarray,
        checked: np.ndarray,
        crowd: float,
        guess: float,
    ) -> None:
        self.guess = guess
        self.levels = levels = expit(logit(crowd) + GRID)
        self.widths = np.gradient(levels)
        width = self.widths / (1 - guess)
        above, below = (likelihood @ (width * x) + TINY for x in (levels > guess, levels <= guess))
        odds = np.log(above) - np.logaddexp(np.log(below), ignoring)
        self.follows = expit(odds)
        for _ in range(ROUNDS):
            share = (checked @ self.follows + PRIOR_ANSWERS / 2) / (checked.sum() + PRIOR_ANSWERS)
            self.follows = expit(odds + logit(share))

        def expected_workers(counted: np.ndarray) -> np.ndarray:
            return self._workers * (counted / (likelihood @ self._workers) @ likelihood)

        self._workers = self._base = PRIOR_ANSWERS * self.student(crowd, MARGIN, 1)
        for _ in range(ROUNDS):
            self._workers = self._base + expected_workers(checked)
        self.median, upper = self._quantiles(expected_workers(checked), [0.5, 0.75])
        (self.followers_median,) = self._quantiles(expected_workers(checked * self.follows), [0.5])
        self.margin = max(MARGIN, 2 * (upper - self.median))  # an even spread fits within it

    def others(self, likelihood: np.ndarray) -> np.ndarray:
        """Worker by level, how many of the other workers have it."""
        posterior = likelihood * self._workers
        posterior /= posterior.sum(axis=1, keepdims=True)
        return np.maximum(self._workers - posterior, self._base)

    def student(self, center: float, scale: float, freedom: int) -> np.ndarray:
        """Student's t distribution over the levels."""
        squares = ((self.levels - center) / scale) ** 2
        density = self.widths / (1 + squares / freedom) ** ((freedom + 1) / 2)
        return density / density.sum()

    def _quantiles(self, weights: np.ndarray, shares: list[float]) -> np.ndarray:
        below = weights.cumsum() - weights / 2
        return np.interp(np.multiply(shares, weights.sum()), below, self.levels)


class _Thresholds:
    """Which accuracies count as low, for each accuracy of careful peers on the same tasks."""

    def __init__(self, crowd: _Crowd, all_peers: np.ndarray) -> None:
        self._crowd, levels = crowd, crowd.levels
        near_median = ((levels - crowd.median) / MARGIN) ** 2
        usual = levels[(all_peers - near_median).round(6).argmax()]
        self._log_prior = np.log(crowd.student(usual, TASK_SPREAD, 2))
        drop = (min(usual, crowd.followers_median) - levels).clip(0)
        self._low, self._far = self._below(drop, margins=1), self._below(drop, margins=2)
        self._hard = (drop / MARGIN).clip(max=1)
        close = np.exp(-2 * ((levels - levels[:, None]) / MARGIN) ** 2) * crowd.widths
        self._close = close / close.sum(axis=1, keepdims=True)

    def states(
        self, likelihood: np.ndarray, peers: np.ndarray, mistaken: np.ndarray, ignoring: np.ndarray
    ) -> np.ndarray:
        """Worker by state, the log-likelihood above that of being careful."""
        of_peers = softmax(_interpolate(peers) + self._log_prior, axis=1)
        low, far = of_peers @ self._low, of_peers @ self._far
        near, others = (1 - low).clip(TINY), self._crowd.others(likelihood)
        joint = likelihood * others

        def mean(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
            """What a `part` adds to the mean likelihood over a range of the others' accuracies."""
            return np.vecdot(joint, part) / (np.vecdot(others, whole) + TINY) + TINY

        # A careful worker is like the others who are near, or on hard tasks close to the peers.
        on_hard = np.vecdot(likelihood, (of_peers * self._hard) @ self._close)
        if_near = np.log(on_hard + of_peers @ (1 - self._hard) * mean(near, near) + TINY)
        if_low, if_far = np.log(mean((low - far).clip(0), low)), np.log(mean(far, low))
        # The special ways of failing fit a worker's own rates of labels. So they must beat the
        # best careful accuracy, or a rare class would count against those who met little of it.
        allowance = (np.log((likelihood * near).max(axis=1) + TINY) - if_near).clip(0)
        if_mistaken = np.logaddexp(if_low, mistaken - allowance - np.log(2))
        if_careless = np.logaddexp(if_far, ignoring - allowance - np.log(2))
        # A state's weights must not add up to over 1, or it would gain from every short record.
        far_share = np.vecdot(others, far) / (np.vecdot(others, low) + TINY)
        if_careless -= np.log(far_share + 1 / 2).clip(0)
        return np.stack([if_near, if_mistaken, if_careless], axis=1) - if_near[:, None]

    def _below(self, drop: np.ndarray, margins: int) -> np.ndarray:
        """By the peers' accuracy and a worker's: how surely it is so far below the median, or
        little above guessing.

        Hard tasks lower the threshold by twice the peers' `drop`. Good peers never raise it.
        """
        crowd, levels = self._crowd, self._crowd.levels
        floor = crowd.guess + (np.minimum(levels, crowd.followers_median) - crowd.guess) / 3
        threshold = np.maximum(crowd.median - margins * crowd.margin - 2 * drop, floor)
        return expit((threshold[:, None] - levels) / (TASK_SPREAD / 2))


def _of_peers(question: Question, values: np.ndarray) -> np.ndarray:
    """By worker, the total of `values` over others' answers to the same tasks."""
    others = np.bincount(question.task, values).take(question.task)
    others -= values
    return np.bincount(question.worker, others)


@cache
def _spline_basis() -> np.ndarray:
    """Node by level. A curve may bend at the crowd's accuracy."""
    basis = np.eye(len(NODES))
    below = CubicSpline(NODES[: CROWD + 1], basis[: CROWD + 1])(GRID[GRID < 0])
    above = CubicSpline(NODES[CROWD:], basis[CROWD:])(GRID[GRID >= 0])
    return np.vstack([below, above]).T


def _interpolate(curves: np.ndarray) -> np.ndarray:
    """From the nodes to the grid."""
    return curves @ _spline_basis()
