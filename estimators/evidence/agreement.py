"""Whether workers agree otherwise than guessers would."""

from typing import NamedTuple, Self

import numpy as np

from ..constants import SIGNIFICANT
from ..encoding import count_alike
from ..kinds import Question

STANDS_OUT = 4  # standard errors of agreement, for any one of many workers
SLIGHT, CLEAR = 0.2, 0.5  # kappa


class Agreement(NamedTuple):
    """In pairs of answers to one task: those that agree beyond chance, and those that could."""

    excess: float
    room: float
    variance: float  # of `excess`, under chance

    @classmethod
    def of(cls, task: np.ndarray, answer: np.ndarray) -> Self:
        agreeing = float(count_alike(task, answer).sum() / 2)
        return cls._from_counts(agreeing, np.bincount(task), np.bincount(answer))

    @classmethod
    def among(cls, question: Question, workers: np.ndarray) -> Self:
        """Among the marked workers of the job. Gold is one more answer."""
        kept, known = workers[question.workers][question.worker], question.gold >= 0
        same = np.bincount(question.choice, kept)
        as_gold = np.count_nonzero(kept & (question.answer == question.gold[question.task]))
        by_task = np.bincount(question.task, kept, question.tasks) + known
        by_label = np.bincount(question.answer, kept, question.distinct)
        by_label += np.bincount(question.gold[known], minlength=question.distinct)
        return cls._from_counts(float(same @ (same - 1) / 2 + as_gold), by_task, by_label)

    @classmethod
    def _from_counts(cls, agreeing: float, by_task: np.ndarray, by_label: np.ndarray) -> Self:
        shares = by_label / max(by_label.sum(), 1)
        pairs, chance = float(by_task @ (by_task - 1) / 2), float(shares @ shares)
        variance = pairs * max(chance + chance**2 - 2 * (shares**3).sum(), 0)
        return cls(agreeing - pairs * chance, pairs * (1 - chance), variance)

    @property
    def beyond_chance(self) -> bool:
        return bool(abs(self.excess) > SIGNIFICANT * np.sqrt(self.variance) + 1e-6)

    @property
    def clear(self) -> bool:
        return self.beyond_chance and self.excess > CLEAR * self.room

    @property
    def absent(self) -> bool:
        """There are enough pairs to say that any agreement is slight, and none shows."""
        slight = self.excess + 2 * np.sqrt(self.variance) < SLIGHT * self.room
        return bool(slight) and not self.beyond_chance


def someone_stands_out(task: np.ndarray, answer: np.ndarray, worker: np.ndarray) -> bool:
    """In a small crowd, one worker who inverts the labels cancels the agreement of the rest."""
    peers, others = np.bincount(task)[task] - 1, len(answer) - np.bincount(worker)[worker]
    usual = (np.bincount(answer)[answer] - 1 - count_alike(worker, answer)) / others.clip(1)
    excess = np.bincount(worker, count_alike(task, answer) - peers * usual)
    variance = np.bincount(worker, peers * usual * (1 - usual))
    return bool((abs(excess) > STANDS_OUT * np.sqrt(variance + 1)).any())
