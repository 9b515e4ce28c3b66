"""Each answer set against what its task's other answers say of the label."""

from functools import partial

import numpy as np
from scipy.special import gammaln, logsumexp, softmax

from ...constants import FEW, MISTAKE_RATE
from ...encoding import chunks
from ..base import Question
from ..fitting import Prior
from ..states import Likelihoods, accuracies
from .confusions import Confusions


class Predictions:
    """likelihoods: those of the answers, from which the workers' states follow.
    pattern: for each error of a careful worker, how much better the fitted confusions predict
        answers than errors that have nothing to do with the class, in nats.
    """

    def __init__(self, question: Question, confusions: Confusions, prior: Prior) -> None:
        self.question, self.confusions, self.prior = question, confusions, prior
        self.checked = question.compared(prior.weight)
        entries, count = confusions.entries, len(question.task)
        self._mistaken, cost = self._misunderstandings()
        self._chances = np.ones((3, count), np.float32)  # of a perfect, usual and wrong worker
        self._gains = np.zeros((2, entries.workers))
        for rows in chunks(count, entries.candidates.shape[0]):
            self._predict(rows)

        mistaken, patterned = self._gains
        guess, ignoring = min(1 / confusions.options, 0.5), self._ignoring()
        curve = partial(_curve, confusions.accuracy, *self._chances)
        self.likelihoods = Likelihoods(confusions.accuracy, guess, curve, ignoring, mistaken - cost)
        errors = (1 - confusions.worker_accuracy) * np.bincount(question.worker, self.checked)
        self.pattern = max(prior.careful @ patterned / (prior.careful @ errors + FEW), 0)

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

        confusion = entries.confusion[entry].astype(np.intp)
        perfect = chance(entries.confusion_hit[confusion])
        usual = chance(confusions.crowd_rates[confusion])
        wrong = chance(confusions.wrong_rates[confusion])
        self._chances[:, rows] = np.where(checked, [perfect, usual, wrong], 1)

        accuracy = confusions.worker_accuracy[worker]
        slipping = accuracy * perfect + (1 - accuracy) * chance(confusions.slip_rates[confusion])
        fitted = confusions.rates_without(entry, task, worker, self.prior.weight[rows])
        ratios = chance(self._mistaken[entry]) / usual, chance(fitted) / slipping
        for gains, ratio in zip(self._gains, ratios, strict=True):
            np.add.at(gains, worker, np.log(ratio, dtype=float) * checked)

    def _misunderstandings(self) -> tuple[np.ndarray, np.ndarray]:
        """By entry, the rate if its worker mostly takes some classes for others; and by worker,
        the log odds against having picked just those.

        Two classes are never taken for one label, and some class is understood: a worker who
        fails either test is careless.
        """
        confusions, entries = self.confusions, self.confusions.entries
        options = max(confusions.options, 2)
        # Of two labels, nearly always giving one is no misunderstanding: it ignores the task.
        share = min(MISTAKE_RATE, 1 - 1 / (options + 0.5))
        # Any two classes could be picked, however few are in common use.
        classes = max(entries.candidates.classes, 2)
        cost = np.log(classes * (classes - 1)) + 1
        gain = np.concatenate([self._gain(at, share) for at in chunks(len(entries))])
        gain[entries.hits] = 0
        found = np.flatnonzero(gain > cost)
        found = found[np.argsort(-gain[found].round(6), kind="stable")]
        for key in (entries.row, entries.pair):
            _, first = np.unique(key[found], return_index=True)
            found = found[np.sort(first)]

        misunderstood = np.zeros(len(confusions.met), bool)
        misunderstood[entries.row[found]] = True
        misunderstood = misunderstood[entries.row]
        rates = confusions.crowd_rates.astype(confusions.counts.dtype)[entries.confusion]
        rates[misunderstood] *= 1 - share
        rates[found] += share
        picked = np.bincount(entries.worker[found], minlength=entries.workers)
        hits = confusions.counts[entries.hits] * ~misunderstood[entries.hits]
        understood = entries.hits_by_worker(hits) >= 1
        return rates, np.where(understood, cost * picked.clip(1), np.inf) + 2 * (picked == 0)

    def _gain(self, at: slice, share: float) -> np.ndarray:
        """By entry, in log-likelihood, if this `share` of its class always got its label."""
        confusions, entries = self.confusions, self.confusions.entries
        counts, usual = confusions.counts[at], confusions.crowd_rates[entries.confusion[at]]
        others = confusions.met[entries.row[at]] - counts
        return counts * np.log1p(share / usual - share) + others * np.log1p(-share)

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


def _curve(
    crowd: float, perfect: np.ndarray, usual: np.ndarray, wrong: np.ndarray, node: int
) -> np.ndarray:
    """A worker of that accuracy is a mixture of the usual one and a perfect or wrong one."""
    level = accuracies(crowd)[node]
    share = level / crowd if level < crowd else (1 - level) / (1 - crowd)
    other = wrong if level < crowd else perfect
    mixed = other - usual
    mixed *= np.float32(1 - share)
    mixed += usual
    return np.log(mixed, out=mixed)
