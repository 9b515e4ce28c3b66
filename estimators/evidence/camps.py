"""A fair share of careful workers who read some tasks otherwise than the rest."""

import numpy as np

from ..constants import FAIR_SHARE, SIGNIFICANT
from ..kinds import Question

ROUNDS = 8


def find_camp(question: Question, weight: np.ndarray, careful: np.ndarray) -> np.ndarray:
    """By worker, the log likelihood ratio that they follow a camp rather than nothing, or else 0.

    Poor workers agree with each other even less than with the rest. A camp agrees with itself
    more, and still agrees with the rest on most tasks.
    """
    agreement = _Agreement(question, weight)
    camp, rest = 1 - careful, careful
    nobody = np.zeros(len(careful))
    for done in range(ROUNDS):
        (with_camp, camp_error), (with_rest, _) = agreement.to(camp), agreement.to(rest)
        usual = agreement.mean(with_rest, rest)
        # The first guess at the camp still holds the poor workers, and so agrees with no one well.
        needed = np.maximum(with_rest.clip(0) + camp_error, 0.6 * usual) if done else with_rest
        members = with_camp > np.maximum(needed, camp_error)
        if members.sum() < 2 or members.all():
            return nobody
        if (members == camp).all():
            break
        camp, rest = members * 1.0, ~members * np.maximum(careful, with_rest > usual / 2)

    share = agreement.answers @ camp / (agreement.answers @ (camp + rest))
    heads = camp.sum() / (camp + rest)[agreement.answers > 0].sum()
    within, between = agreement.mean(with_camp, camp), agreement.mean(with_rest, camp)
    error = 1 / np.sqrt((members / camp_error**2).sum())
    distinct = min(within, usual) - between > 2 * SIGNIFICANT * error
    distinct &= between**2 < (1 - FAIR_SHARE) * within * usual
    follows = between > FAIR_SHARE * within
    fair = min(share, heads) >= FAIR_SHARE
    return members * (with_camp / camp_error) ** 2 / 2 if distinct and follows and fair else nobody


class _Agreement:
    def __init__(self, question: Question, weight: np.ndarray) -> None:
        self.question, self.weight = question, weight
        self.cell = question.choice
        self.answers = np.bincount(question.worker, question.compared(weight))

    def to(self, group: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each worker's Cohen's kappa with the group's members, and its standard error."""
        task, worker, answer = self.question.task, self.question.worker, self.question.answer
        weight = self.weight * group[worker]
        others = np.bincount(task, weight)[task] - weight
        same = np.bincount(self.cell, weight)[self.cell] - weight
        shares = np.bincount(answer, weight) / (weight.sum() + 1e-9)
        pairs = np.bincount(worker, others)
        chance = np.bincount(worker, others * shares[answer])
        kappa = (np.bincount(worker, same) - chance) / (pairs - chance + 1)
        tasks = np.bincount(worker, others.clip(max=1))
        alike = min(shares @ shares, 0.999)
        variance = max((alike + alike**2 - 2 * (shares**3).sum()) / (1 - alike) ** 2, 1 - alike)
        return kappa, np.sqrt(variance / (tasks + 1e-9))

    def mean(self, values: np.ndarray, group: np.ndarray) -> float:
        return float(np.average(values, weights=group * self.answers + 1e-12))
