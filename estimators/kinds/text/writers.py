"""How far each worker's texts follow the tasks.

Beyond chance, two answers to a task are alike by the product of their workers' `fidelity` and the
task's own ease. A typical worker's fidelity is 1, and that of unrelated text is 0.
"""

import numpy as np
from scipy.special import logsumexp, softmax

from ...constants import PRIOR_ANSWERS, STATE_SHARES
from ..fitting import CAREFUL, CARELESS, CERTAIN
from .peers import Peers

ROUNDS = 4
FIDELITIES = np.linspace(-0.1, 1.6, 35)
# The fidelity of careful, mistaken and careless workers: normal, with these means and deviations.
MEANS, DEVIATIONS = np.array([[1], [0.5], [0.05]]), np.array([[0.18], [0.1], [0.1]])
PRIOR_PAIRS = 2  # what the job's ease is worth, beside a task's own
LEAST_NOISE = 0.15  # of an answer's similarity


class Writers:
    """By worker: `fidelity`, and `log_likelihood` by state.

    gold: by answer, its similarity to the true text, or NaN.
    """

    def __init__(
        self, peers: Peers, worker: np.ndarray, weight: np.ndarray, gold: np.ndarray
    ) -> None:
        self.peers, self.worker, self.weight, self.gold = peers, worker, weight, gold
        self.chance = min(float(peers.unrelated.mean()), 0.9)
        self.excess = (peers.similarity - self.chance) / (1 - self.chance)
        self.fidelity = np.ones(int(worker.max()) + 1)
        log_priors = np.log(
            softmax(-(((FIDELITIES - MEANS) / DEVIATIONS) ** 2) / 2, axis=1) + 1e-300
        )
        for _ in range(ROUNDS):
            fits = self._fits()
            self.log_likelihood = logsumexp(fits[:, None] + log_priors, axis=2)
            posterior = softmax(fits + logsumexp(log_priors.T, b=STATE_SHARES, axis=1), axis=1)
            self.fidelity = (posterior @ FIDELITIES).clip(0.02)
            follows = 1 - softmax(self.log_likelihood + np.log(STATE_SHARES), axis=1)[:, CARELESS]
            self.fidelity /= np.average(self.fidelity, weights=follows + 1e-9)
        ratios = self.log_likelihood - self.log_likelihood[:, [CAREFUL]]
        self.log_likelihood = ratios.clip(-CERTAIN, CERTAIN)

    def _fits(self) -> np.ndarray:
        """Worker by fidelity, the log-likelihood."""
        peers, worker, weight = self.peers, self.worker, self.weight
        own = self.fidelity[worker]
        trust = weight * own
        observed_total = peers.total(self.excess, trust)
        expected_total = peers.total(1.0, trust * own)
        # A task's ease is judged without the answer in question.
        together, most = (
            np.bincount(peers.task, x)[peers.task] / 2 - x
            for x in (trust * observed_total, trust * own * expected_total)
        )
        usual = max(trust @ observed_total, 0) / (trust * own @ expected_total + 1e-9)
        ease = (together + PRIOR_PAIRS * usual) / (most + PRIOR_PAIRS)
        observed = observed_total / (expected_total + 1e-9)
        expected = ease.clip(0)
        counts = expected_total.clip(max=1)
        if (known := np.isfinite(self.gold)).any():
            true = (self.gold[known] - self.chance) / (1 - self.chance)
            expected[known] = max(true @ own[known] / (own[known] @ own[known]), usual)
            observed[known], counts[known] = true, 1
        noise = (counts * own) @ (observed - own * expected) ** 2 / (counts @ own + 1e-9)
        noise += LEAST_NOISE**2 + 0.25 / (1 + counts.sum() / PRIOR_ANSWERS)
        gradient, information = (
            np.bincount(worker, counts * expected * x) / noise for x in (observed, expected)
        )
        return np.outer(gradient, FIDELITIES) - np.outer(information, FIDELITIES**2) / 2
