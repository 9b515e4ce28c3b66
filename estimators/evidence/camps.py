"""A fair share of careful workers who read some tasks otherwise than the rest."""

import numpy as np

from ..constants import FAIR_SHARE, SIGNIFICANT
from ..kinds import Question

ROUNDS = 8
STARTS = 3
# The smaller side's share. Being taken for a ring costs more than being asked to retrain.
NEARLY_EVEN, EVEN = 0.4, 0.45


def find_camps(question: Question, weight: np.ndarray, careful: np.ndarray) -> np.ndarray:
    """By worker, the log likelihood ratio that they follow a camp rather than nothing, or else 0.

    Poor workers agree with each other even less than with the rest. A camp agrees with itself
    more, and still agrees with the rest on many tasks. The search starts from all who agree less
    than most, and then, as there may be several camps, from accused workers one by one.
    """
    agreement = _Agreement(question, weight, careful)
    with_rest, error = agreement.to(careful)
    follows = with_rest > SIGNIFICANT * error
    compared = agreement.answers > 0
    apart = follows & (with_rest < (np.median(with_rest[compared]) if compared.any() else 0))
    start = np.maximum(1 - careful, apart)
    found = agreement.camp(start, careful * ~apart)
    accused = (careful < 0.5) & follows
    for _ in range(STARTS):
        left = np.flatnonzero(accused & (found == 0))
        if len(left) < max(2, FAIR_SHARE / 2 * compared.sum()):
            break
        clearest = left[(with_rest / error)[left].round(9).argmax()]
        accused[clearest] = False
        seed = np.arange(len(careful)) == clearest
        found = np.maximum(found, agreement.camp(seed * 1.0, careful))
    return found


class _Agreement:
    def __init__(self, question: Question, weight: np.ndarray, careful: np.ndarray) -> None:
        self.question, self.weight, self.careful = question, weight, careful
        self.answers = np.bincount(question.worker, question.compared(weight))

    def camp(self, camp: np.ndarray, rest: np.ndarray) -> np.ndarray:
        """Move workers to the side that they agree with more, and then test the two sides."""
        nobody = np.zeros(len(camp))
        (with_camp, error), (with_rest, _) = self.to(camp), self.to(rest)
        members = (with_camp > np.maximum(with_rest, error)) & (rest < 0.5)
        for _ in range(ROUNDS):
            if members.sum() < 2 or members.all():
                return nobody
            camp, rest = members * 1.0, ~members * self.careful
            (with_camp, error), (with_rest, _) = self.to(camp), self.to(rest)
            usual = self._mean(with_rest, rest)
            members = with_camp > np.maximum(with_rest.clip(0) + error, 0.6 * usual)
            if members.sum() < min(camp.sum(), FAIR_SHARE / 2 * rest.sum()):
                return nobody
            if (members == camp).all():
                break

        checked = self.answers > 0
        share = min(x @ camp / (x @ (camp + rest)) for x in (self.answers, checked))
        within, between = self._mean(with_camp, camp), self._mean(with_rest, camp)
        needed = SIGNIFICANT / np.sqrt((camp / error**2).sum())
        distinct = min(within, usual) - between > 2 * needed
        own_view = between**2 < (1 - FAIR_SHARE) * within * usual
        # A side that mirrors the other is mistaken, and one that is unrelated to it is a ring.
        # But between sides of about one size, nothing shows which of them that is.
        even = share >= NEARLY_EVEN if own_view else share >= EVEN and between < 0
        related = own_view and abs(between) > needed
        confirmed = distinct and (even or related) and share >= FAIR_SHARE
        confirmed = confirmed and not self._refuted(camp, rest)
        return members * (with_camp / error) ** 2 / 2 if confirmed else nobody

    def _refuted(self, camp: np.ndarray, rest: np.ndarray) -> bool:
        """Whether gold clearly sides with the rest."""
        gold = self.question.gold[self.question.task]
        known = np.flatnonzero(gold >= 0)
        sides = np.stack([camp, rest])[:, self.question.worker[known]]
        trials = sides.sum(axis=1) + 2
        right = (sides @ (self.question.answer[known] == gold[known]) + 1) / trials
        return bool(right[1] - right[0] > SIGNIFICANT * np.sqrt(right * (1 - right) @ (1 / trials)))

    def to(self, group: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each worker's kappa (Cohen, 1960) with the group's members, and its standard error."""
        task, worker, answer = self.question.task, self.question.worker, self.question.answer
        weight = self.weight * group[worker]
        others = np.bincount(task, weight)[task] - weight
        same = np.bincount(self.question.choice, weight)[self.question.choice] - weight
        shares = np.bincount(answer, weight) / (weight.sum() + 1e-9)
        pairs, chance = np.bincount(worker, others), np.bincount(worker, others * shares[answer])
        kappa = (np.bincount(worker, same) - chance) / (pairs - chance + 1)
        alike = min(float(shares @ shares), 0.999)
        variance = max((alike + alike**2 - 2 * (shares**3).sum()) / (1 - alike) ** 2, 1 - alike)
        return kappa, np.sqrt(variance / (np.bincount(worker, others.clip(max=1)) + 1e-9))

    def _mean(self, values: np.ndarray, group: np.ndarray) -> float:
        return float(np.average(values, weights=group * self.answers + 1e-12))
