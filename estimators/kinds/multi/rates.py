"""Each worker has a hit rate and a false alarm rate (Dawid and Skene 1979). Fitted by EM."""

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from ...constants import FEW, PRIOR_ANSWERS, UNCHECKED
from ..base import Question
from ..fitting import MOST_ROUNDS, TOLERANCE, Prior
from .cells import Cells


class Rates:
    """beliefs, scores: by cell, the chance that the label is true, and its log-odds before gold.
    hit_rate, false_alarm_rate: by worker, the chance of ticking a true label and a false one.
    usual_hit_rate, usual_false_alarm_rate: the same for the careful crowd.
    per_answer, per_tick: by worker, the log-odds that an answer adds to every label, and that a
        tick adds to its own.
    skill: by worker, from 0 for a random ticker to 1 for the best quarter.
    shares: by label, the share of tasks of which it is true.
    """

    def __init__(self, question: Question, cells: Cells, weight: np.ndarray) -> None:
        self.question, self.cells = question, cells
        places = cells.cell, question.worker[cells.answer]
        shape = len(cells.task), len(question.workers)
        self.ticks = sparse.csr_array((weight[cells.answer], places), shape)
        self.answered = sparse.csr_array((weight, (question.task, question.worker)))
        answers = self.answered.sum(axis=1)
        self._checked = (answers > 1.5) | (question.gold >= 0)
        self.skill = _relative(self._agreement(answers))
        votes = self.ticks @ self.skill / ((self.answered @ self.skill)[cells.task] + 1e-9)
        self.beliefs = cells.with_gold(votes)
        self._ticked = np.bincount(cells.label, self.beliefs, cells.labels) / cells.tasks

    def fit(self, prior: Prior) -> None:
        cells = self.cells
        for _ in range(MOST_ROUNDS):
            self._update_rates(prior)
            self.scores = self._prior_odds() + self.ticks @ self.per_tick
            self.scores += (self.answered @ self.per_answer)[cells.task]
            before, self.beliefs = self.beliefs, cells.with_gold(expit(self.scores))
            if np.abs(self.beliefs - before).sum() <= TOLERANCE * len(before):
                break

    def _agreement(self, answers: np.ndarray) -> np.ndarray:
        """By worker, how far others share their ticks beyond chance. The fit starts from it."""
        cells, votes = self.cells, self.ticks.sum(axis=1)
        shares = np.bincount(cells.label, votes, cells.labels) / max(answers.sum(), 1)
        others = (answers[cells.task] - 1).clip(0)
        excess = (votes - 1).clip(0) - others * shares[cells.label]
        return self.ticks.T @ excess / (self.ticks.T @ others + FEW)

    def _update_rates(self, prior: Prior) -> None:
        cells, checked = self.cells, self._checked
        beliefs = self.beliefs * checked[cells.task]
        found, present = self.ticks.T @ beliefs, self.answered.T @ cells.by_task(beliefs)
        false = self.ticks.T @ checked[cells.task] - found
        absent = self.answered.T @ checked * cells.labels - present

        counted, guessed = prior.careful * self.skill**2, FEW * self.question.answers.mean()
        self.usual_hit_rate = (counted @ found + guessed * UNCHECKED) / (
            counted @ present + guessed
        )
        self.usual_false_alarm_rate = (counted @ false + 2) / (
            counted @ absent + FEW + 5 * cells.labels
        )
        hit_rate = prior.around(self.usual_hit_rate, 1 / max(cells.labels, 2), counted * present)
        self.hit_rate = (found + prior.strength * hit_rate) / (present + prior.strength)
        strength = prior.strength * 2
        self.false_alarm_rate = (false + strength * self.false_alarm_rate_at(hit_rate)) / (
            absent + strength
        )
        self.skill = _relative(self.hit_rate - self.false_alarm_rate)
        self.per_answer = np.log((1 - self.hit_rate) / (1 - self.false_alarm_rate))
        self.per_tick = logit(self.hit_rate) - logit(self.false_alarm_rate)

    def false_alarm_rate_at(self, hit_rate: np.ndarray) -> np.ndarray:
        """False ticks are taken to rise in step with the true labels that are missed."""
        return (self.usual_false_alarm_rate * (1 - hit_rate) / (1 - self.usual_hit_rate)).clip(
            max=0.5
        )

    def _prior_odds(self) -> np.ndarray:
        """By cell, from its label's share of the other tasks, pooled toward how often it is ticked:
        a weak crowd's ticks fit rare labels and many false ticks nearly as well as the truth."""
        cells = self.cells
        totals = np.bincount(cells.label, self.beliefs, cells.labels)
        usual = (totals.sum() + 1) / (cells.labels * cells.tasks + PRIOR_ANSWERS)
        totals = totals + PRIOR_ANSWERS * usual + FEW * self._ticked
        tasks = cells.tasks + PRIOR_ANSWERS + FEW
        self.shares = totals / tasks
        return logit((totals[cells.label] - self.beliefs) / (tasks - 1))


def _relative(skill: np.ndarray) -> np.ndarray:
    skill = skill.clip(0.01)
    return (skill / np.quantile(skill, 0.75)).clip(max=1)
