"""Each worker has a confusion matrix, pooled toward the crowd's as far as the job supports.

This is Dawid and Skene's (1979) model with Dirichlet priors, fitted by collapsed variational Bayes
(Asuncion et al. 2009): a rate leaves out the answer that it is used to weigh.
"""

import numpy as np
from scipy.special import softmax

from ...constants import CLASS_EFFECT, FEW, PRIOR_ANSWERS, UNCHECKED
from ..fitting import MOST_ROUNDS, STRENGTHS, TOLERANCE, Prior, if_careful
from .entries import Entries
from .prevalence import Prevalence


class Confusions:
    """beliefs, scores: by candidate and task, the posterior and the log joint probability.
    log_rates: by entry, the log chance that its worker gives that label for that class.
    accuracy, crowd_rates: the careful workers' own, in all and by confusion.
    wrong_rates, slip_rates: by confusion, its share of the errors on its class; and that share if
        errors had nothing to do with the class.
    parameters: how many of the crowd's rates are in effect free.
    """

    def __init__(self, entries: Entries, votes: np.ndarray, beliefs: np.ndarray) -> None:
        self.entries, self.votes, self.beliefs = entries, votes, beliefs
        self.candidates = candidates = entries.candidates
        self.strength = STRENGTHS[2]
        self._prevalence = Prevalence(entries, votes, beliefs)
        classes = candidates.classes
        self._hit = entries.confusion_true == entries.confusion_given
        given = np.bincount(candidates.true.ravel(), votes.ravel() + 1e-9, classes + 1)
        self._shares = given / given.sum()
        # What is learned of a class must come from other tasks, and some classes have only one.
        offered = np.bincount(candidates.true.ravel(), minlength=classes + 1)
        self._elsewhere = 1 - 1 / offered[entries.confusion_true]
        self.options = float(1 / (self._shares @ self._shares))  # in effect
        self._log_copies = (
            np.where(candidates.real, 0, -1e9) if candidates.shortlisted else np.zeros(1)
        )

    def fit(self, prior: Prior) -> None:
        for done in range(MOST_ROUNDS):
            if self.candidates.shortlisted:
                self._count_options()
            choose_strength = done % 5 == 2
            met = self._update_rates(prior, choose_strength)
            self.scores = self._prevalence.log_prior(
                self.beliefs, self.counts, met, choose_strength
            )
            self.scores += self.entries.spread(self.log_rates)
            self.scores += self._log_copies
            before, self.beliefs = self.beliefs, self.candidates.with_gold(softmax(self.scores, 0))
            if done > 2 and np.abs(self.beliefs - before).sum() < 2 * TOLERANCE * before.shape[1]:
                break

    def rates_without(
        self, entry: np.ndarray, task: np.ndarray, worker: np.ndarray, weight: np.ndarray
    ) -> np.ndarray:
        """Candidate by answer. The fit leaves out an entry's average answer, and this its own."""
        own, strength = self.beliefs.take(task, axis=1) * weight, self._strengths[worker]
        seen = (self.counts[entry] - own).clip(0) + strength * self._expected_rates[entry]
        return seen / ((self._rows[self.entries.row[entry]] - own).clip(0) + strength)

    def _update_rates(self, prior: Prior, choose_strength: bool) -> np.ndarray:
        """Returns, by entry, how many of its worker's other tasks have its class."""
        entries = self.entries
        self.counts = counts = entries.gather(self.beliefs)
        own = entries.gather(self.beliefs**2) / (counts + 1e-12)  # one answer's part in its count
        careful = prior.careful[entries.worker]
        ease = self._update_crowd(counts * careful)
        expected = self._expected(counts, own, ease, prior)
        seen = (counts - own).clip(0)
        self._rows = np.bincount(entries.row, counts)
        row = (self._rows[entries.row] - own).clip(0)

        def log_rates(strength: np.ndarray | float) -> np.ndarray:
            return np.log((seen + strength * expected) / (row + strength))

        if choose_strength:  # that under which each answer is best foretold by its worker's others
            fits = [(counts * careful) @ log_rates(s) - np.log(s / FEW) ** 2 / 4 for s in STRENGTHS]
            self.strength = STRENGTHS[np.round(fits, 6).argmax()]
        self._strengths, self._expected_rates = if_careful(self.strength, prior.careful), expected
        self.log_rates = log_rates(self._strengths[entries.worker])
        return row

    def _update_crowd(self, counts: np.ndarray) -> np.ndarray:
        """By confusion, how many times the usual odds of a right answer its class has."""
        entries, hit = self.entries, self._hit
        true, given = entries.confusion_true, entries.confusion_given
        totals: np.ndarray = np.bincount(entries.confusion, counts)
        self.accuracy = accuracy = _pooled(float(totals @ hit), totals.sum(), UNCHECKED)
        totals = totals * self._elsewhere
        right, wrong = (np.bincount(true, totals * which)[true] for which in (hit, ~hit))
        if self.candidates.shortlisted:
            slips = np.full(len(true), 1 / (self.options - 1))
        else:
            landed = np.bincount(given, totals * ~hit, len(self._shares)) + FEW * self._shares
            slips = landed[given] / (landed.sum() - landed[true])
        prior = 2 * self.options
        another = true == self.candidates.classes
        shares = np.where(another, slips, (totals + prior * slips) / (wrong + prior))
        self.parameters = (totals / (totals + prior * slips)) @ ~(hit | another)
        self.slip_rates, self.wrong_rates = slips * ~hit, shares * ~hit
        ease = np.where(another, 1, (right / accuracy + FEW) / (wrong / (1 - accuracy) + FEW))
        by_class = ease * accuracy / (ease * accuracy + 1 - accuracy)
        self.crowd_rates = np.where(hit, by_class, (1 - by_class) * shares)
        return ease

    def _expected(
        self, counts: np.ndarray, own: np.ndarray, ease: np.ndarray, prior: Prior
    ) -> np.ndarray:
        """Each entry's rate for a worker of that accuracy who errs as the crowd does."""
        entries, worker, confusion = self.entries, self.entries.worker, self.entries.confusion
        hits = entries.by_worker(counts * entries.hit)
        guess = min(1 / self.options, self.accuracy)
        hits += prior.strength * prior.around(self.accuracy, guess, prior.careful * entries.answers)
        trials = entries.answers + prior.strength
        self.worker_accuracy = hits / trials
        own_hit = np.bincount(entries.pair, own * entries.hit)[entries.pair]
        right = (hits[worker] - own_hit).clip(0.01)
        wrong = (trials[worker] - 1 - right).clip(0.01)
        right *= (ease**CLASS_EFFECT)[confusion]
        return np.where(entries.hit, right, wrong * self.wrong_rates[confusion]) / (right + wrong)

    def _count_options(self) -> None:
        """How many options a task has in effect, from how often wrong answers coincide."""
        candidates, votes = self.candidates, self.votes
        wrong = votes.sum(axis=0) - votes
        alike = (votes * (votes - 1)).clip(0)
        alike[-1] = 0
        pairs = float(np.vdot(self.beliefs, (wrong * (wrong - 1)).clip(0)))
        same = float(np.vdot(self.beliefs, alike.sum(axis=0) - alike))
        self.options = 1 + min(max((pairs + 6) / (same + 2), 1), max(candidates.classes - 1, 1))
        # "Another" stands for every option that nobody chose.
        self._log_copies[-1] = np.log((self.options + 1 - candidates.real.sum(axis=0)).clip(0.1))


def _pooled(count: float, trials: float, usual: float) -> float:
    return (count + PRIOR_ANSWERS * usual) / (trials + PRIOR_ANSWERS)
