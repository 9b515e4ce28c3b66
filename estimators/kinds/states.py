"""How likely a worker's answers are in each state, against what others achieve on the same tasks.

A kind gives each answer's log-likelihood at a few accuracies, given the task's other answers.
The states are then ranges of accuracy, joined by any special ways of failing that the kind knows.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.interpolate import CubicSpline
from scipy.special import expit, logit, softmax

from ..constants import MARGIN, PRIOR_ANSWERS, STATE_SHARES, TASK_SPREAD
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
    curves: `accuracies(crowd)` by answer; zeros for an answer that nothing checks.
    ignoring: by worker, if their answers do not depend on the tasks.
    mistaken: by worker, what a misunderstanding adds to that of the crowd's accuracy.
    """

    crowd: float
    guess: float
    curves: np.ndarray
    ignoring: np.ndarray
    mistaken: np.ndarray


def accuracies(crowd: float) -> np.ndarray:
    return expit(logit(crowd) + NODES)


def state_likelihoods(question: Question, prior: Prior, given: Likelihoods) -> np.ndarray:
    """Worker by state, as logarithms."""
    curves = _Curves(question, given.curves)
    own = _interpolate(curves.own)
    peak, checked = own.max(axis=1), np.count_nonzero(curves.own, axis=1) > 0
    likelihood = np.exp(own - peak[:, None])
    mistaken = curves.own[:, CROWD] + given.mistaken - peak
    # Only answers that the others make unlikely can count against a worker.
    usual = given.curves[CROWD]
    unsurprising = np.bincount(question.worker, usual * (usual > np.log(0.5)))
    ignoring = np.minimum(given.ignoring, unsurprising) - peak
    crowd = _Crowd(likelihood, ignoring, checked, given.crowd, given.guess)

    careful = prior.careful
    for _ in range(2):
        peers = _interpolate(curves.of_peers(careful * crowd.follows, prior.weight))
        par, drop = crowd.par(peers)
        low, far = (par @ crowd.below(drop, margins) for margins in (1, 2))
        near = (1 - low).clip(TINY)
        if_near = crowd.log_careful(par, drop, near)
        if_low, if_far = (crowd.log_mean(part, low) for part in ((low - far).clip(0), far))
        # The special ways of failing fit a worker's own rates of labels. So they must beat the
        # best careful accuracy, or a rare class would count against those who met little of it.
        allowance = (np.log((likelihood * near).max(axis=1) + TINY) - if_near).clip(0)
        if_mistaken = np.logaddexp(if_low, mistaken - allowance - np.log(2))
        if_careless = np.logaddexp(if_far, ignoring - allowance - np.log(2))
        # A state's weights must not add up to over 1, or it would gain from every short record.
        if_careless -= np.log(crowd.share(far, low) + 1 / 2).clip(0)
        states = np.stack([if_near, if_mistaken, if_careless], axis=1) - if_near[:, None]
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
        self.likelihood, self.guess = likelihood, guess
        self.levels = levels = expit(logit(crowd) + GRID)
        width = np.gradient(levels) / (1 - guess)
        above, below = (likelihood @ (width * x) + TINY for x in (levels > guess, levels <= guess))
        odds = np.log(above) - np.logaddexp(np.log(below), ignoring)
        self.follows = expit(odds)
        for _ in range(ROUNDS):
            share = (checked @ self.follows + PRIOR_ANSWERS / 2) / (checked.sum() + PRIOR_ANSWERS)
            self.follows = expit(odds + logit(share))

        workers = base = PRIOR_ANSWERS * self._student(crowd, MARGIN, 1)
        for _ in range(ROUNDS):
            workers = base + workers * (checked / (likelihood @ workers) @ likelihood)
        posterior = likelihood * workers
        posterior /= posterior.sum(axis=1, keepdims=True)
        self._others = np.maximum(workers - posterior, base)

        self.median, upper = self._quantiles(checked @ posterior, [0.5, 0.75])
        (self.followers_median,) = self._quantiles((checked * self.follows) @ posterior, [0.5])
        self.margin = max(MARGIN, 2 * (upper - self.median))  # an even spread fits within it

    def par(self, peers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Worker by level, the posterior of what careful `peers` achieve on that worker's tasks;
        and by level, how far it drops below the usual par."""
        levels = self.levels
        usual = levels[
            (peers.sum(axis=0) - ((levels - self.median) / MARGIN) ** 2).round(6).argmax()
        ]
        par = softmax(peers + np.log(self._student(usual, TASK_SPREAD, 2)), axis=1)
        return par, (min(usual, self.followers_median) - levels).clip(0)

    def below(self, drop: np.ndarray, margins: int) -> np.ndarray:
        """Par by accuracy: how surely it is so far below the median, or little above guessing.

        Hard tasks lower the bar twice as far as the par. Good company never raises it.
        """
        levels = self.levels
        floor = self.guess + (np.minimum(levels, self.followers_median) - self.guess) / 3
        bar = np.maximum(self.median - margins * self.margin - 2 * drop, floor)
        return expit((bar[:, None] - levels) / (TASK_SPREAD / 2))

    def log_careful(self, par: np.ndarray, drop: np.ndarray, near: np.ndarray) -> np.ndarray:
        """A careful worker is like the others who are `near`, or on hard tasks close to the par."""
        levels, hard = self.levels, (drop / MARGIN).clip(max=1)
        close = np.exp(-2 * ((levels - levels[:, None]) / MARGIN) ** 2) * np.gradient(levels)
        close /= close.sum(axis=1, keepdims=True)
        on_hard = np.einsum("wl,wl->w", self.likelihood, (par * hard) @ close)
        return np.log(on_hard + par @ (1 - hard) * np.exp(self.log_mean(near, near)) + TINY)

    def log_mean(self, part: np.ndarray, whole: np.ndarray) -> np.ndarray:
        """What a `part` adds to a worker's mean likelihood over a range of others' accuracies."""
        total = np.einsum("wl,wl,wl->w", self.likelihood, self._others, part)
        return np.log(total / (np.einsum("wl,wl->w", self._others, whole) + TINY) + TINY)

    def share(self, part: np.ndarray, whole: np.ndarray) -> np.ndarray:
        """By worker, how many of the others in a range of accuracies are in a `part` of it."""
        return (self._others * part).sum(axis=1) / ((self._others * whole).sum(axis=1) + TINY)

    def _student(self, center: float, scale: float, freedom: int) -> np.ndarray:
        squares = ((self.levels - center) / scale) ** 2
        density = np.gradient(self.levels) / (1 + squares / freedom) ** ((freedom + 1) / 2)
        return density / density.sum()

    def _quantiles(self, weights: np.ndarray, shares: list[float]) -> np.ndarray:
        below = weights.cumsum() - weights / 2
        return np.interp(np.multiply(shares, weights.sum()), below, self.levels)


class _Curves:
    """Sums of the answers' curves: each worker's own, and those of others on the same tasks."""

    def __init__(self, question: Question, curves: np.ndarray) -> None:
        self.question, self._curves, self._workers = question, curves, len(question.workers)
        self.own = self._total(question.worker, self._workers, np.ones(len(question.task)))

    def of_peers(self, careful: np.ndarray, weight: np.ndarray) -> np.ndarray:
        task, worker = self.question.task, self.question.worker
        answered = sparse.coo_array((np.ones(len(task)), (worker, task)))
        weight = weight * careful[worker]
        everyone = answered @ self._total(task, self.question.tasks, weight)
        return everyone - self._total(worker, self._workers, weight)

    def _total(self, group: np.ndarray, groups: int, weight: np.ndarray) -> np.ndarray:
        ends = np.arange(len(group) + 1)
        totals = sparse.csc_array((weight, group, ends), (groups, len(group)))
        return np.stack([totals @ curve for curve in self._curves], axis=1)


def _interpolate(curves: np.ndarray) -> np.ndarray:
    """From the nodes to the grid. A curve may bend at the crowd's accuracy."""
    basis = np.eye(len(NODES))
    below = CubicSpline(NODES[: CROWD + 1], basis[: CROWD + 1])(GRID[GRID < 0])
    above = CubicSpline(NODES[CROWD:], basis[CROWD:])(GRID[GRID >= 0])
    return curves @ np.vstack([below, above]).T
