"""The default model of a multi-select: each label is true or false of a task."""

import numpy as np
from scipy.special import expit, logit

from ...constants import OVERLOOKED, PRIOR_ANSWERS
from ..base import Labelling, Question
from ..fitting import Estimate, Prior
from .cells import Cells
from .predictions import Predictions
from .rates import Rates
from .shared import SharedErrors


class MultiModel:
    def __init__(self, question: Question) -> None:
        self.question, self.cells = question, Cells(question)
        self._rates: Rates | None = None

    def fit(self, prior: Prior) -> Estimate:
        """Go on from where the last call ended."""
        question, cells = self.question, self.cells
        rates = self._rates = self._rates or Rates(question, cells, prior.weight)
        rates.fit(prior)
        shared = SharedErrors(rates)
        # Until some tasks overlap, the rates are too uncertain to be taken at face value.
        temperature = shared.design_effect + PRIOR_ANSWERS / (
            PRIOR_ANSWERS + question.checked.sum()
        )
        log_likelihood = Predictions(question, rates, prior, temperature).log_likelihood

        shifts = np.bincount(
            cells.cell, (prior.shift * prior.weight)[cells.answer], len(cells.task)
        )
        scores = (rates.scores + shared.log_odds + shifts / 2) / temperature[cells.task]
        scores += OVERLOOKED * shared.correlation  # crowds miss more labels than they invent
        beliefs = cells.with_gold(expit(scores)).round(9)
        chosen = self._choose(beliefs, shared.readers == 0)
        odds = logit(beliefs.clip(1e-9, 1 - 1e-9))
        unticked = (rates.shares.sum() - cells.by_task(rates.shares[cells.label])).clip(0)
        if_unticked = (rates.answered @ rates.per_answer).clip(max=0)
        missed = unticked * np.exp(if_unticked / temperature) * (question.gold < 0)
        empty = -cells.by_task(np.logaddexp(0, odds)) - missed  # log probability of no label

        def by_answer(values: np.ndarray) -> np.ndarray:
            return np.bincount(cells.answer, values[cells.cell], len(question.task))

        right = np.exp(empty[question.task] + by_answer(odds))
        size, true_size = by_answer(np.ones(len(beliefs))), cells.by_task(beliefs)
        credit = 2 * by_answer(beliefs) / (size + true_size[question.task]).clip(1)
        members = question.options.members
        sizes = members.sum(axis=1)
        chance_agreement = 2 * (members @ rates.shares) / (sizes + true_size.mean()).clip(1)
        confidence = np.where(question.gold < 0, np.exp(empty + cells.by_task(odds * chosen)), 1)
        return Estimate(
            Labelling(question, cells.matrix(chosen * 1.0), confidence, {}, cells.matrix(beliefs)),
            right,
            np.where(size > 0, credit.clip(max=1), right),
            np.where(sizes > 0, chance_agreement, np.exp(empty).mean()),
            log_likelihood,
        )

    def _choose(self, beliefs: np.ndarray, unread: np.ndarray) -> np.ndarray:
        question, task = self.question, self.cells.task
        as_given = (question.lone | unread) & (question.gold < 0)
        chosen = (beliefs > _best_threshold(beliefs)) | as_given[task]
        if question.options.members.sum(axis=1).all():  # nobody ticked nothing: no option
            order = np.lexsort((-beliefs, task))
            chosen[order[np.unique(task, return_index=True)[1]]] = True
        return chosen


def _best_threshold(beliefs: np.ndarray) -> float:
    """The cut with the highest expected F1, which is half of that F1 (Lipton et al. 2014)."""
    ranked = np.sort(beliefs)[::-1]
    scores = ranked.cumsum() / (np.arange(1, len(ranked) + 1) + ranked.sum())
    return scores.max(initial=0)
