"""On an opinion, disagreeing is no error, but not reading is: who follows the tasks at all?"""

import numpy as np
from scipy.special import logsumexp

from ..constants import FEW, SIGNIFICANT
from ..phrases import count, quote
from .base import Question
from .fitting import CARELESS, CERTAIN, Estimate, Prior

# How closely someone who attends may follow the others, as a multiple of what is typical, and how
# common that is. A negative one is a view opposite to the majority's.
FOLLOWING = np.array([-1, -0.5, 0.25, 0.5, 0.75, 1, 1.25, 1.5])
SHARES = np.array([0.03, 0.03, 0.04, 0.1, 0.2, 0.3, 0.2, 0.1])


class OpinionModel:
    """For any kind. Each worker's agreement with the others is set against what the same answers
    would reach if they were shuffled over the worker's tasks."""

    def __init__(self, question: Question) -> None:
        self.question = question

    def fit(self, prior: Prior) -> Estimate:
        question = self.question
        self.excess, error = self._agreement(prior.weight)
        self.compared = np.bincount(question.worker, question.compared(prior.weight)).astype(int)
        weights = self.compared / (self.compared + FEW) + 1e-9
        self.typical = np.quantile(self.excess, 0.6, weights=weights, method="inverted_cdf")
        # Two workers who agree count for each other, which doubles the variance.
        precision = 1 / error**2
        self.shown = abs(precision @ self.excess) > SIGNIFICANT * np.sqrt(2 * precision.sum())
        self.shown &= self.typical > 0
        following = self.typical * FOLLOWING
        gain = (self.excess[:, None] * following - following**2 / 2) / error[:, None] ** 2
        careless = -logsumexp(gain, b=SHARES, axis=1)
        # Those who ignore the majority may still follow each other.
        among, error = self._agreement(prior.weight * (careless > 0)[question.worker])
        careless -= (among / error - SIGNIFICANT).clip(0) ** 2 * 2

        log_likelihood = np.zeros((len(question.workers), 3))
        if self.shown:
            log_likelihood[:, CARELESS] = careless
        log_likelihood = log_likelihood.clip(-CERTAIN, CERTAIN) * (self.compared > 0)[:, None]
        unknown = np.full(len(question.task), np.nan)
        return Estimate(question.tally(), unknown, unknown, unknown, log_likelihood, self.describe)

    def describe(self, worker: int, verdict: str) -> str:
        name = self.question.name
        opinions = count(self.compared[worker], "opinion")
        opinions += "" if name is None else f" on {quote(name)}"
        if not self.compared[worker] or not self.shown:
            return "Gave only opinions, which cannot be wrong, and which nothing can be set against"
        if verdict == "keep":
            return f"Gave {opinions} that follow the tasks; disagreeing is no error"
        if verdict == "unsure":
            return f"Gave {opinions}, which leave doubt whether they follow the tasks"
        return (
            f"Gave {opinions} that do not follow the tasks: they agree with others' "
            f"{self.excess[worker] * 100:+z.0f} points beyond chance, where a typical worker's do "
            f"{self.typical * 100:+.0f}"
        )

    def _agreement(self, weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """By worker: the share of others who give their answer, beyond chance; and its error."""
        question = self.question
        task, worker = question.task, question.worker
        others = np.bincount(task, weight)[task] - weight
        met = (others > 0.5) * 1.0
        share = (np.bincount(question.choice, weight)[question.choice] - weight) / (others + 1e-9)
        usual = np.bincount(question.answer, weight) / (weight.sum() + 1e-9)
        answers = np.bincount(worker, met)
        excess = np.bincount(worker, met * (share - usual[question.answer])) / answers.clip(1)
        # The variance of a task's share of one label, pooled over the labels that others give.
        variance = weight @ (met * (share - usual[question.answer]) ** 2) / (weight @ met + 1e-9)
        return excess, np.sqrt((variance + 1e-3) / (answers + 1e-9))
