"""Each answer's ticks set against what its task's other answers say of the labels."""

import numpy as np
from scipy import sparse
from scipy.special import betaln, expit, logsumexp

from ...constants import FEW, MISTAKE_RATE
from ...encoding import chunks
from ..base import Question
from ..fitting import Prior
from ..states import Likelihoods, accuracies, state_likelihoods
from .rates import Rates


class Predictions:
    """A worker's accuracy is here the share of true labels that they find."""

    def __init__(
        self, question: Question, rates: Rates, prior: Prior, temperature: np.ndarray
    ) -> None:
        self.question, self.rates, self.prior, self.temperature = (
            question,
            rates,
            prior,
            temperature,
        )
        self.checked = question.compared(prior.weight)
        self._answers = np.bincount(question.worker, self.checked)
        self._curves = np.zeros((len(accuracies(0.5)), len(question.task)), np.float32)
        shape = len(question.workers), rates.cells.labels
        self._gains = [sparse.csr_array(shape), sparse.csr_array(shape)]
        for rows in chunks(len(question.task)):
            self._predict(rows.start, rows.stop)
        guess, failing = 1 / max(rates.cells.labels, 2), (self._ignoring(), self._mistaken())
        given = Likelihoods(rates.usual_hit_rate, guess, self._curves.__getitem__, *failing)
        self.log_likelihood = state_likelihoods(question, prior, given)

    def _predict(self, start: int, end: int) -> None:
        """Arrays are by answer and cell of its task."""
        rates, cells, checked = self.rates, self.rates.cells, self.checked[start:end]
        task = self.question.task[start:end]
        width = np.diff(cells.starts)[task]
        answer = np.arange(len(task)).repeat(width)
        offset = width.cumsum() - width - cells.starts[task]
        cell, worker = np.arange(len(answer)) - offset[answer], self.question.worker[start + answer]
        ticks = slice(*cells.answer.searchsorted([start, end]))
        place = offset[cells.answer[ticks] - start] + cells.cell[ticks]
        ticked, own = np.zeros(len(cell), bool), rates.per_answer[worker]
        ticked[place] = True
        own[place] += rates.per_tick[worker[place]]
        odds = rates.scores[cell] - own * (self.prior.weight[start + answer] > 0)
        truth = expit(odds / self.temperature[cells.task[cell]])
        truth = np.where(np.isnan(cells.gold[cell]), truth, cells.gold[cell])

        def log_chance(hit_rate: float, false_alarm_rate: float) -> np.ndarray:
            tick = false_alarm_rate + truth * (hit_rate - false_alarm_rate)
            return np.log(np.where(ticked, tick, 1 - tick))

        hit_rate, false_alarm_rate = rates.usual_hit_rate, rates.usual_false_alarm_rate
        levels = accuracies(hit_rate)
        for node, (level, false) in enumerate(
            zip(levels, rates.false_alarm_rate_at(levels), strict=True)
        ):
            curve = np.bincount(answer, log_chance(level, false), len(task))
            curve = curve + (cells.labels - width) * np.log1p(-false)
            self._curves[node, start:end] = curve * checked

        usual = log_chance(hit_rate, false_alarm_rate)
        left_out = log_chance(hit_rate * (1 - MISTAKE_RATE), false_alarm_rate) - usual
        added = log_chance(hit_rate, MISTAKE_RATE) - usual - np.log1p(-MISTAKE_RATE)
        for position, gain in enumerate((left_out, added)):
            entries = gain * checked[answer], (worker, cells.label[cell])
            self._gains[position] += sparse.csr_array(entries, self._gains[0].shape)

    def _mistaken(self) -> np.ndarray:
        """By worker, the log likelihood ratio for leaving out one label, adding one, or both."""
        if not self.rates.cells.labels:
            return np.full(len(self._answers), -np.inf)
        left_out, added = (gains.max(axis=1).toarray().ravel() for gains in self._gains)
        added += self._answers * np.log1p(-MISTAKE_RATE)  # where nobody ticked it, they did not
        cost = np.log(self.rates.cells.labels) + 2
        return logsumexp([left_out - cost, added - cost, left_out + added - 2 * cost], axis=0)

    def _ignoring(self) -> np.ndarray:
        """By worker, the log-likelihood of ticking each label at a rate of their own, whatever the
        task. The rates are beta, loosely or closely around the crowd's."""
        cells, answers = self.rates.cells, self._answers
        worker, label = cells.combination_worker, cells.combination_label
        ticks = np.bincount(cells.combination, self.checked[cells.answer], len(worker))
        shares = (np.bincount(label, ticks, cells.labels) + 0.5) / (answers.sum() + 1)
        sizes, size = np.unique(answers, return_inverse=True)
        fits = []
        for total in (1, FEW):
            a, b = total * shares, total * (1 - shares)
            never = (betaln(a, b + sizes[:, None]) - betaln(a, b)).sum(axis=1)[size]
            a, b = a[label], b[label] + answers[worker]
            fits.append(
                never + np.bincount(worker, betaln(a + ticks, b - ticks) - betaln(a, b), len(size))
            )
        return logsumexp(fits, axis=0) - np.log(len(fits))
