"""Each answer set against what its task's other answers say of the label."""

import numpy as np
from scipy.special import gammaln, logsumexp, softmax

from ...constants import FEW, MISTAKE_RATE
from ..base import Question
from ..fitting import Prior
from ..states import Likelihoods, accuracies, state_likelihoods
from .confusions import Confusions

CHUNK = 2**18  # answers times candidates


class Predictions:
    """log_likelihood: worker by state.
    pattern: for each error of a careful worker, how much better the fitted confusions foretell
        answers than errors that have nothing to do with the class, in nats.
    """

    def __init__(self, question: Question, confusions: Confusions, prior: Prior) -> None:
        self.question, self.confusions, self.prior = question, confusions, prior
        self.checked = question.compared(prior.weight)
        entries, count = confusions.entries, len(question.task)
        self._crowd = confusions.crowd_rates[entries.confusion]
        self._wrong = confusions.wrong_rates[entries.confusion]
        self._slips = confusions.slip_rates[entries.confusion]
        self._mistaken, cost = self._misunderstandings()
        self._curves = np.zeros((len(accuracies(0.5)), count), np.float32)
        self._gains = np.zeros((2, entries.workers))
        step = max(CHUNK // entries.candidates.shape[0], entries.workers)
        for start in range(0, count, step):
            self._predict(slice(start, start + step))

        mistaken, patterned = self._gains
        guess, ignoring = min(1 / confusions.options, 0.5), self._ignoring()
        given = Likelihoods(confusions.accuracy, guess, self._curves, ignoring, mistaken - cost)
        self.log_likelihood = state_likelihoods(question, prior, given)
        errors = (1 - confusions.worker_accuracy) * np.bincount(question.worker, self.checked)
        gain = prior.careful @ patterned - confusions.parameters / 2  # what fitting noise gains
        self.pattern = max(gain / (prior.careful @ errors + FEW), 0)

    def _predict(self, rows: slice) -> None:
        question, confusions = self.question, self.confusions
        entries, candidates = confusions.entries, confusions.candidates
        task, worker, checked = question.task[rows], question.worker[rows], self.checked[rows]
        entry = entries.of_answers(rows)
        own = confusions.log_rates[entry]
        # An answer that shares its weight with copies is left out together with them.
        truth = softmax(confusions.scores.take(task, 1) - own * (self.prior.weight[rows] > 0), 0)
        known = np.flatnonzero(question.gold[task] >= 0)
        truth[:, known] = candidates.true[:, task[known]] == question.gold[task[known]]

        def chance(rates: np.ndarray) -> np.ndarray:
            return np.einsum("ka,ka->a", truth, rates) + 1e-12

        perfect, usual, wrong = (chance(x[entry]) for x in (entries.hit, self._crowd, self._wrong))
        crowd = confusions.accuracy
        for node, level in enumerate(accuracies(crowd)):
            share = level / crowd if level < crowd else (1 - level) / (1 - crowd)
            mixed = share * usual + (1 - share) * (wrong if level < crowd else perfect)
            self._curves[node, rows] = np.log(mixed) * checked

        accuracy = confusions.worker_accuracy[worker]
        slipping = accuracy * perfect + (1 - accuracy) * chance(self._slips[entry])
        fitted = confusions.rates_without(entry, task, worker, self.prior.weight[rows])
        ratios = chance(self._mistaken[entry]) / usual, chance(fitted) / slipping
        for gains, ratio in zip(self._gains, ratios, strict=True):
            gains += np.bincount(worker, np.log(ratio) * checked, len(gains))

    def _misunderstandings(self) -> tuple[np.ndarray, np.ndarray]:
        """By entry, the rate if its worker mostly takes some classes for others; and by worker,
        the log odds against having picked just those.

        Two classes are never taken for one label, and some class is understood: a worker who
        fails either test is careless.
        """
        entries, counts, crowd = self.confusions.entries, self.confusions.counts, self._crowd
        met = np.bincount(entries.row, counts)[entries.row]
        options = max(self.confusions.options, 2)
        # Of two labels, nearly always giving one is no misunderstanding: it ignores the task.
        share = min(MISTAKE_RATE, 1 - 1 / (options + 0.5))
        gain = counts * np.log1p(share / crowd - share) + (met - counts) * np.log1p(-share)
        cost = np.log(options * (options - 1)) + 1
        found = np.flatnonzero(~entries.hit & (gain > cost))
        found = found[np.argsort(-gain[found].round(6), kind="stable")]
        for key in (entries.row, entries.pair):
            found = found[np.sort(np.unique(key[found], return_index=True)[1])]

        taken = np.zeros(entries.row.max() + 1)
        taken[entries.row[found]] = share
        rates = crowd * (1 - taken[entries.row])
        rates[found] += share
        classes = np.bincount(entries.worker[found], minlength=entries.workers)
        understood = entries.by_worker(counts * entries.hit * (taken[entries.row] == 0)) >= 1
        return rates, np.where(understood, cost * classes.clip(1), np.inf) + 2 * (classes == 0)

    def _ignoring(self) -> np.ndarray:
        """By worker, the log-likelihood of drawing labels at rates of their own, whatever the task.

        The rates are Dirichlet: loosely around the crowd's, or closely around equal rates.
        """
        candidates = self.confusions.candidates
        pair, worker, label = candidates.pairs
        counts = np.bincount(pair, self.checked)
        answers = np.bincount(worker, counts)
        shares = np.bincount(label, counts + 1e-9) / (counts + 1e-9).sum()
        fits = []
        for total, prior in ((1, shares[label]), (FEW * len(shares), FEW)):
            labels = np.bincount(worker, gammaln(counts + prior) - gammaln(prior))
            fits.append(labels + gammaln(total) - gammaln(answers + total))
        return logsumexp(fits, axis=0) - np.log(len(fits))
