"""How each worker chooses: P(left) = expit(slope * expected + bias), among answers that are no tie.

`expected` is the log-odds of the left item according to everyone else. A careful worker has a
slope near the crowd's, a careless one has none, and one who chooses the worse item has a negative
one. All of this is summed over a grid of slopes and biases.
"""

import numpy as np
from scipy import sparse
from scipy.special import betaln, log_expit, logsumexp, softmax

from ...constants import FAIR_SHARE, STATE_SHARES
from ..fitting import CAREFUL, MISTAKEN
from ..shares import state_shares
from .taste import Tastes

SLOPES = np.array([-2, -1.4, -0.9, 0, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3])
FLAT = 3  # the place of no slope
BIASES = np.sinh(np.linspace(-1, 1, 17) * 3.4) / 3  # to 5, and closest together near 0
EXPECTED = np.arange(-60, 61) / 10
CROWD_SLOPES = np.geomspace(0.6, 2, 8)
SLOPE_SPREAD = 0.4  # among careful workers, of its logarithm
BIAS_SPREAD = 0.25
TIE_ANSWERS = 4  # what the crowd's rate of ties is worth, as workers differ widely in it
OWN_TASTE = 0.1  # the share of careful workers whose taste is not the crowd's
FEW_ITEMS = 8  # among fewer, liking the reverse of the crowd's order is a taste like any other
WORKERS_AT_ONCE = 8192
TINY = 1e-250

_LEFT = (EXPECTED[:, None, None] * SLOPES[:, None] + BIASES).reshape(len(EXPECTED), -1)
_LOG_CHANCES = np.vstack([log_expit(-_LEFT), log_expit(_LEFT)])  # of the right, then the left


class Judges:
    """Arrays are by worker.

    log_likelihood, states: worker by state.
    dissent: the probability that they are careful, and have a taste of their own.
    reliability: how far their answers follow the others': 1 as a typical careful worker's, 0 not.
    weight, slope: how their answers count toward the scores.
    """

    any_view = False  # whether even the reverse of the crowd's order is a taste

    def __init__(self, worker: np.ndarray, chose_left: np.ndarray, items_met: np.ndarray) -> None:
        """`chose_left` is by answer: 1, -1, or 0 for a tie."""
        self.worker, self.chose_left, self.items_met = worker, chose_left, items_met
        self.size, self.has_slope = len(items_met), items_met >= FEW_ITEMS
        left, right, self.ties = (
            np.bincount(worker, chose_left == choice, self.size) for choice in (1, -1, 0)
        )
        self.left, self.answers = left, left + right + self.ties
        self.weight, self.slope = np.ones((2, self.size))
        self.bias, self.crowd_bias = np.zeros(self.size), 0.0
        self.shares = np.array(STATE_SHARES)
        self._tie_evidence = _tie_evidence(self.ties, self.answers)

    def fit(self, expected: np.ndarray, tastes: Tastes, outside: np.ndarray | None) -> None:
        """`outside` is the log prior of the states, where the rest of the job gives one."""
        by_slope, bias_by_slope, one_sided, bias_if_one_sided = self._likelihoods(expected)
        usual = self._crowd_slope(by_slope, one_sided)
        prior, flat = _slope_prior(usual), by_slope[:, FLAT]
        follows, reverses = by_slope @ prior + TINY, by_slope @ _slope_prior(-usual)
        careless = (flat + one_sided) / 2 * np.exp(self._tie_evidence)
        # Only a taste that shows counts, or no one could be told from a guesser.
        own, shared = (OWN_TASTE * (flat + TINY) * np.expm1(each.clip(0, 500)) for each in tastes)
        few = ~self.has_slope
        opposed = reverses > 10 * (follows + own + careless)
        a_view = few | self.any_view | (opposed.sum() >= max(FAIR_SHARE * self.size, 2))
        shared += a_view * OWN_TASTE * reverses
        mistaken = np.where(a_view, np.minimum(reverses, follows), reverses)

        def states_with(tastes: np.ndarray) -> np.ndarray:
            likelihood = np.log(np.stack([follows + tastes, mistaken, careless], axis=1) + TINY)
            return likelihood - likelihood[:, [CAREFUL]]

        self.log_likelihood = states_with(own + shared)
        self.shares = state_shares(self.log_likelihood)
        log_prior = np.log(self.shares) if outside is None else outside
        self.states = softmax(self.log_likelihood + log_prior, axis=1)
        self.dissent = self.states[:, CAREFUL] * (own + shared) / (follows + own + shared)

        # A view that others share is part of the crowd's. A private one says nothing about it.
        view = shared + few * own
        careful = softmax(states_with(view) + log_prior, axis=1)[:, CAREFUL]
        following = careful * follows / (follows + view)
        posterior = by_slope * prior / follows[:, None]
        mean, square = (following * (posterior @ (SLOPES / usual) ** power) for power in (1, 2))
        self.reliability = mean - self.states[:, MISTAKEN]
        # Among few items, a worker's slope is mostly their taste.
        mean, square = (np.where(few, careful, x + careful - following) for x in (mean, square))
        self.slope = (square + 1e-9) / (mean + 1e-9)
        self.weight = mean / self.slope
        # Scores are on the scale of a typical answer that counts.
        self.slope /= np.average(self.slope, weights=self.weight * self.answers + 1e-9)

        usual_bias = bias_by_slope @ prior / follows
        any_bias = (bias_by_slope[:, FLAT] + bias_if_one_sided) / (flat + one_sided + TINY)
        self.bias = following * usual_bias + (1 - following) * any_bias
        self.crowd_bias = following @ usual_bias / (following.sum() + 1)

    def _likelihoods(self, expected: np.ndarray) -> tuple[np.ndarray, ...]:
        """By slope with a usual bias, and with no slope and any bias; each also times the bias."""
        level = np.rint(expected.clip(EXPECTED[0], EXPECTED[-1]) * 10).astype(int)
        level += len(EXPECTED) // 2
        level += len(EXPECTED) * (self.chose_left > 0)
        shape, decided = (self.size, len(_LOG_CHANCES)), abs(self.chose_left)
        if self.size <= WORKERS_AT_ONCE:  # a full table is several times quicker
            cell = self.worker * shape[1] + level
            counts = np.bincount(cell, decided, np.prod(shape)).reshape(shape)
        else:
            counts = sparse.csr_array((decided * 1.0, (self.worker, level)), shape)
        width = np.gradient(BIASES)
        usual = width / (1 + ((BIASES - self.crowd_bias) / BIAS_SPREAD) ** 2 / 4) ** 2.5
        usual, wide = usual / usual.sum(), width / width.sum()
        parts = []
        for start in range(0, self.size, WORKERS_AT_ONCE):
            grid = counts[start : start + WORKERS_AT_ONCE] @ _LOG_CHANCES
            grid = np.exp(grid - grid.max(axis=1, keepdims=True))
            grid = grid.reshape(-1, len(SLOPES), len(BIASES))
            flat = grid[:, FLAT]
            parts.append(
                (grid @ usual, grid @ (usual * BIASES), flat @ wide, flat @ (wide * BIASES))
            )
        return tuple(map(np.concatenate, zip(*parts, strict=True)))

    def _crowd_slope(self, by_slope: np.ndarray, one_sided: np.ndarray) -> float:
        priors = np.array([_slope_prior(usual) for usual in CROWD_SLOPES])
        others = (1 - self.shares[CAREFUL]) * (by_slope[:, : FLAT + 1].mean(axis=1) + one_sided)
        fits = np.log(self.shares[CAREFUL] * by_slope @ priors.T + others[:, None] + TINY).sum(0)
        logs = np.log(CROWD_SLOPES)
        return float(np.exp(softmax(fits - (logs / SLOPE_SPREAD) ** 2 / 2) @ logs))


def _slope_prior(usual: float) -> np.ndarray:
    """Log-normal, with the mean `usual`."""
    ratio = (SLOPES / usual).clip(1e-9)
    density = np.exp(-((np.log(ratio) / SLOPE_SPREAD + SLOPE_SPREAD / 2) ** 2) / 2) / ratio
    return density * np.gradient(SLOPES) / (density @ np.gradient(SLOPES))


def _tie_evidence(ties: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """The log likelihood ratio of carelessness from a worker's rate of ties, which for the
    careless may be like the crowd's, or anything, or nearly 1."""
    if not ties.any():
        return np.zeros(len(ties))
    usual = np.clip(ties.sum() / answers.sum(), 0.1, 0.9) * TIE_ANSWERS
    shapes = np.array([[usual, TIE_ANSWERS - usual], [1, 1], [20, 1]])[:, :, None]
    tie, other = shapes[:, 0], shapes[:, 1]
    likelihood = betaln(tie + ties, other + answers - ties) - betaln(tie, other)
    return logsumexp(likelihood - likelihood[0], axis=0, b=[[0.7], [0.1], [0.2]]).clip(max=100)
