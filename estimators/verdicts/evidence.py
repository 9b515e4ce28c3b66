"""The plain counts that a verdict rests on, and what a typical worker would have scored."""

from functools import cached_property

import numpy as np
import pandas as pd

from ..encoding import compact
from ..evidence.agreement import Agreement
from ..evidence.habits import find_habits
from ..evidence.record import Beta
from ..fit import Fit
from ..job import Job
from ..kinds import Labelling, Question


class Evidence:
    """Arrays are by worker."""

    def __init__(self, job: Job, fit: Fit, labellings: list[Labelling]) -> None:
        self.job, self.fit, self.labellings = job, fit, labellings
        self.matches = np.zeros(len(job.worker), bool)
        for each in labellings:
            self.matches[each.question.rows] = each.matches
        self.checked = fit.record.trials.astype(int)
        self.agreed = fit.record.total(self.matches).astype(int)
        self.habits = find_habits(labellings)

    def typical(self, values: np.ndarray, quantile: float = 0.5) -> float:
        """Among workers, counting less those who were seldom checked."""
        weights = self.checked / (self.checked + 10) + 1e-9
        return float(np.quantile(values, quantile, weights=weights, method="inverted_cdf"))

    @cached_property
    def skill(self) -> np.ndarray:
        """Credit beyond luck, as a share of what there was to earn: Cohen's kappa, pooled."""
        lucky = self.fit.luck * self.checked
        earned, room = self.fit.record.hits - lucky, self.checked - lucky
        return (earned + earned.sum() / max(room.sum(), 1)) / (room + 1)

    @cached_property
    def usual_agreement(self) -> float:
        return self.typical(self.agreed / self.checked.clip(1))

    def par(self, credit: Beta) -> np.ndarray:
        """A typical worker's credit on the same questions, and less where the tasks were hard."""
        ease, hardship = self._difficulty
        return self.typical(credit.mean - ease) + ease + hardship

    @cached_property
    def _difficulty(self) -> tuple[np.ndarray, np.ndarray]:
        record, item, worker = self.fit.record, self.job.item, self.job.worker
        ease = np.zeros(len(worker))
        for each in self.labellings:
            rows = each.question.rows
            ease[rows] = np.average(record.credit[rows], weights=record.checked[rows] + 1e-9)
        ease = record.total(ease - record.crowd) / self.checked.clip(1)
        off = record.credit - self.fit.credit.mean[worker]
        others = (np.bincount(item, off)[item] - off) / (np.bincount(item)[item] + 2)
        hardship = (record.total(others) / self.checked.clip(1)).clip(max=0)
        return ease, hardship

    @cached_property
    def informative(self) -> bool:
        """Whether workers agree, with each other or with gold, otherwise than guessers would."""
        sums = [_agreement(each.question) for each in self.labellings]
        return Agreement(*np.reshape(sums, (-1, 3)).sum(axis=0)).beyond_chance

    @cached_property
    def sameness(self) -> np.ndarray:
        """The share of answers that repeat the worker's commonest to that question."""
        same, answers = np.zeros((2, len(self.checked)))
        for each in self.labellings:
            question, options = each.question, each.question.distinct
            pair, pairs = compact(question.worker * options + question.answer, len(same) * options)
            most = pd.Series(np.bincount(pair)).groupby(pairs // options).max()
            same[question.workers] += most.to_numpy() - 1
            answers[question.workers] += np.bincount(question.worker) - 1
        return same / answers.clip(4)


def _agreement(question: Question) -> Agreement:
    """Gold is one more answer."""
    known = np.flatnonzero(question.gold >= 0)
    task, answer = np.append(question.task, known), np.append(question.answer, question.gold[known])
    return Agreement.of(task, answer)
