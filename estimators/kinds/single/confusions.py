"""Each worker has a confusion matrix, pooled toward the crowd's as far as the job supports.

This is Dawid and Skene's (1979) model with Dirichlet priors, fitted by collapsed variational Bayes
(Asuncion et al. 2009): a rate leaves out the answer that it is used to weigh.
"""

import numpy as np

from ...constants import CLASS_EFFECT, FEW, PRIOR_ANSWERS, UNCHECKED
from ...encoding import chunks
from ..fitting import MOST_ROUNDS, STRENGTHS, TOLERANCE, Prior, if_careful
from .entries import Entries
from .prevalence import Prevalence


class Confusions:
    """beliefs, scores: by candidate and task, the posterior and the log joint probability.
    counts, met: the expected number of answers in each entry, and in each row.
    class_counts: the same for each class.
    log_rates: by entry, the log chance that its worker gives that label for that class.
    accuracy, crowd_rates: the careful workers' own, in all and by confusion.
    wrong_rates, slip_rates: by confusion, its share of the errors on its class; and that share if
        errors had nothing to do with the class.
    slip_shares: by class, the share of all errors that give it as the label.
    """

    def __init__(self, entries: Entries, votes: np.ndarray, beliefs: np.ndarray) -> None:
        self.entries, self.votes, self.beliefs = entries, votes, beliefs
        self.candidates = candidates = entries.candidates
        self.strength = STRENGTHS[2]
        self._prevalence = Prevalence(entries, votes, beliefs)
        classes = candidates.classes
        self.log_rates = np.empty(len(entries), candidates.dtype)
        self._expected_rates = np.empty_like(self.log_rates)
        given = np.bincount(candidates.true.ravel(), votes.ravel() + 1e-9, classes + 1)
        self._shares = given / given.sum()
        # What is learned of a class must come from other tasks, and some classes have only one.
        self._elsewhere = 1 - 1 / candidates.offers[entries.confusion_true]
        self.options = float(1 / (self._shares @ self._shares))  # in effect

    def fit(self, prior: Prior) -> None:
        candidates = self.candidates
        for done in range(MOST_ROUNDS):
            choose_strength = done % 5 == 2
            if candidates.own_options:
                self._count_options()
            self._update_rates(prior, choose_strength)
            self.scores = self._log_prior(choose_strength)
            self.scores += self.entries.spread(self.log_rates)
            change = self.beliefs
            self.beliefs = candidates.with_gold(candidates.softmax(self.scores.copy()))
            change -= self.beliefs
            if done > 2 and np.abs(change, out=change).sum() < 2 * TOLERANCE * candidates.tasks:
                break
        del self._own
        by_confusion = self.entries.total(self.entries.confusion, self.counts)
        self.class_counts = np.bincount(
            self.entries.confusion_true, by_confusion, len(self._shares)
        )

    def _log_prior(self, choose_strength: bool) -> np.ndarray:
        candidates, prevalence = self.candidates, self._prevalence
        if candidates.shortlisted:
            return prevalence.log_prior_of_shortlist(self.beliefs, self.options)
        met = None
        if choose_strength or prevalence.differs_by_worker:
            _, met = self._left_out(slice(None))
            if choose_strength:
                prevalence.choose_strength(self.counts, met)
        return prevalence.log_prior(self.beliefs, self.counts, met)

    def rates_without(
        self, entry: np.ndarray, task: np.ndarray, worker: np.ndarray, weight: np.ndarray
    ) -> np.ndarray:
        """Candidate by answer. The fit leaves out an entry's average answer, and this its own."""
        own, strength = self.beliefs.take(task, axis=1) * weight, self._strengths[worker]
        seen = (self.counts[entry] - own).clip(0) + strength * self._expected_rates[entry]
        return seen / ((self.met[self.entries.row[entry]] - own).clip(0) + strength)

    def forget_rates(self) -> None:
        """Free the arrays by entry."""
        del self.counts, self.met, self.log_rates, self._expected_rates

    def _update_rates(self, prior: Prior, choose_strength: bool) -> None:
        entries, dtype = self.entries, self.candidates.dtype
        self.counts = counts = entries.gather(self.beliefs)
        self._own = entries.gather(self.beliefs**2)  # one answer's part in its count
        self._own /= counts + 1e-12
        careful: np.ndarray = prior.careful.astype(dtype)[entries.worker]
        careful *= counts
        # "Another" class is never answered rightly, so its row would show only a worker's errors.
        counts[entries.of_another] = 0
        self.met = entries.total(entries.row, counts).astype(dtype)
        self._update_expected(self._update_crowd(careful), prior)
        if choose_strength:  # that under which each answer is best predicted by its worker's others
            fits = -(np.log(STRENGTHS / FEW) ** 2) / 4
            for at in chunks(len(entries)):
                seen, met = self._left_out(at)
                fits += [careful[at] @ self._log_rates(at, seen, met, s) for s in STRENGTHS]
            self.strength = STRENGTHS[fits.round(6).argmax()]
        self._strengths = if_careful(self.strength, prior.careful).astype(dtype)
        for at in chunks(len(entries)):
            strength = self._strengths.take(entries.worker[at])
            self.log_rates[at] = self._log_rates(at, *self._left_out(at), strength)

    def _left_out(self, at: slice) -> tuple[np.ndarray, np.ndarray]:
        """By entry: its count, and that of its row, without the answer that is weighed."""
        met, own = self.met.take(self.entries.row[at]), self._own[at]
        return (self.counts[at] - own).clip(0), (met - own).clip(0)

    def _log_rates(
        self, at: slice, seen: np.ndarray, met: np.ndarray, strength: np.ndarray | float
    ) -> np.ndarray:
        return np.log((seen + strength * self._expected_rates[at]) / (met + strength))

    def _update_crowd(self, counts: np.ndarray) -> np.ndarray:
        """By confusion, how many times the usual odds of a right answer its class has."""
        entries, hit = self.entries, self.entries.confusion_hit
        true, given = entries.confusion_true, entries.confusion_given
        totals = entries.total(entries.confusion, counts)
        self.accuracy = accuracy = _pooled(float(totals @ hit), totals.sum(), UNCHECKED)
        totals = totals * self._elsewhere
        right, wrong = (np.bincount(true, totals * which)[true] for which in (hit, ~hit))
        if self.candidates.own_options:
            self.slip_shares = np.full(len(self._shares), 1 / (self.options - 1))
            slips = self.slip_shares[given]
        else:
            errors = np.bincount(given, totals * ~hit, len(self._shares)) + FEW * self._shares
            self.slip_shares = errors / errors.sum()
            slips = errors[given] / (errors.sum() - errors[true])
        prior = 2 * max(self.options, 1 / (self.slip_shares @ self.slip_shares))
        another = true == self.candidates.classes
        learned = ~(another | self.candidates.own_options)
        shares = np.where(learned, (totals + prior * slips) / (wrong + prior), slips)
        self._share_of_one = learned * self._elsewhere / (totals + prior * slips)
        self.slip_rates, self.wrong_rates = slips * ~hit, shares * ~hit
        ease = np.where(another, 1, (right / accuracy + FEW) / (wrong / (1 - accuracy) + FEW))
        by_class = ease * accuracy / (ease * accuracy + 1 - accuracy)
        self.crowd_rates = np.where(hit, by_class, (1 - by_class) * shares)
        return ease

    def _update_expected(self, ease: np.ndarray, prior: Prior) -> None:
        """Each entry's rate for a worker of that accuracy who errs as the crowd does."""
        entries, dtype = self.entries, self.candidates.dtype
        hits = entries.hits_by_worker(self.counts[entries.hits])
        guess = min(1 / self.options, self.accuracy)
        hits += prior.strength * prior.around(self.accuracy, guess, prior.careful * entries.answers)
        trials = entries.answers + prior.strength
        self.worker_accuracy = hits / trials

        # By pair, since it leaves out one such answer.
        right = hits.astype(dtype)[entries.pair_worker]
        right[entries.pair[entries.hits]] -= self._own[entries.hits]
        right = right.clip(0.01)
        odds = right / (trials.astype(dtype)[entries.pair_worker] - 1 - right).clip(0.01)
        by_confusion = ease**CLASS_EFFECT, self.wrong_rates, self._share_of_one
        class_effect, wrong_rates, share_of_one = np.array(by_confusion, dtype)
        careful = prior.careful.astype(dtype)
        for at in chunks(len(entries)):
            confusion = entries.confusion[at].astype(np.intp)
            own_odds = odds.take(entries.pair[at]) * class_effect[confusion]
            # The crowd's rate leaves out this answer too, or a rare error would explain itself.
            own = self._own[at] * careful.take(entries.worker[at]) * share_of_one[confusion]
            wrong = wrong_rates[confusion] * (1 - own).clip(1e-6)
            hit = entries.confusion_hit[confusion]
            self._expected_rates[at] = np.where(hit, own_odds, wrong) / (own_odds + 1)

    def _count_options(self) -> None:
        """How many options a task has in effect, from how often wrong answers coincide."""
        candidates, votes = self.candidates, self.votes
        wrong = votes.sum(axis=0) - votes
        alike = (votes * (votes - 1)).clip(0)
        alike[-1] = 0
        pairs = float(np.vdot(self.beliefs, (wrong * (wrong - 1)).clip(0)))
        same = float(np.vdot(self.beliefs, alike.sum(axis=0) - alike))
        self.options = 1 + min(max((pairs + 6) / (same + 2), 1), max(candidates.classes - 1, 1))


def _pooled(count: float, trials: float, usual: float) -> float:
    return (count + PRIOR_ANSWERS * usual) / (trials + PRIOR_ANSWERS)
