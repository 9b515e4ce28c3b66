"""The first view: each worker has a confusion matrix, pooled as far as the job supports."""

import numpy as np
from scipy.special import softmax

from ...encoding import compact
from ..base import UNCHECKED, Prior
from .entries import Entries

STRENGTHS = 2.0 ** np.arange(2, 9)
CLASS_EFFECT = 0.8  # how much of a class's difficulty for the crowd carries over to each worker


class Confusions:
    """Rates leave out the answer that they are used to weigh, so that none vouches for itself."""

    def __init__(self, entries: Entries, beliefs: np.ndarray) -> None:
        self.entries, self.beliefs = entries, beliefs
        self.strength = 4.0
        self.candidates = candidates = entries.candidates
        classes = candidates.classes + 1
        self._kind, kinds = compact(entries.true * classes + entries.given, classes**2)
        self._kind_true, given = np.divmod(kinds, classes)
        self._kind_hit = self._kind_true == given
        # What is learned of a class must come from other tasks, and some classes have only one.
        offered = np.bincount(candidates.label.ravel(), minlength=classes)[self._kind_true]
        self._elsewhere = 1 - 1 / offered
        self.rivals: float = min(3, classes - 1) if candidates.shortlisted else classes - 2
        self.log_copies = np.zeros(candidates.real.shape)  # takes no memory until written
        self.log_copies[~candidates.real] = -1e9

    def step(self, prior: Prior, learn: bool) -> None:
        """One round of EM. `scores` are then the log joint probabilities, before gold."""
        if self.candidates.shortlisted:
            self._count_rivals()
        self.scores = self.entries.spread(self._log_rates(prior, learn))
        self.scores += np.log(self._popularity())
        self.beliefs = self.candidates.with_gold(softmax(self.scores + self.log_copies, axis=0))

    def trust(self, prior: Prior) -> np.ndarray:
        """How far above guessing the prior puts each worker, as a multiple of the crowd."""
        guess = min(1 / (self.rivals + 1), self.accuracy - 0.1)
        return (prior.around(self.accuracy) - guess) / (self.accuracy - guess)

    def _log_rates(self, prior: Prior, learn: bool) -> np.ndarray:
        """For each entry, the log chance that its worker gives that label for that class."""
        entries = self.entries
        counts = entries.gather(self.beliefs)
        own = entries.gather(self.beliefs**2) / (counts + 1e-12)  # one answer's part in its count
        expected = self._expected(counts, own, prior)
        seen, row = (counts - own).clip(0), np.bincount(entries.row, counts)[entries.row] - own

        def log_rates(strength: float) -> np.ndarray:
            return np.log((seen + strength * expected) / (row + strength))

        if learn:  # the pooling under which each answer is best foretold by its worker's others
            self.strength = max(
                STRENGTHS, key=lambda s: round(counts @ log_rates(s) - np.log(s / 4) ** 2, 6)
            )
        return log_rates(self.strength)

    def _expected(self, counts: np.ndarray, own: np.ndarray, prior: Prior) -> np.ndarray:
        """Each entry's rate for a worker of that accuracy who errs as the crowd does."""
        entries, worker = self.entries, self.entries.worker
        hits = entries.by_worker(counts * entries.hit)
        self.accuracy = crowd = (hits.sum() + 4 * UNCHECKED) / (entries.answers.sum() + 4)
        own_hit = np.bincount(entries.pair, own * entries.hit)[entries.pair]
        right = (hits + prior.weight * prior.around(crowd))[worker] - own_hit
        wrong = ((entries.answers + prior.weight)[worker] - 1 - right).clip(0.01)

        totals = np.bincount(self._kind, counts) * self._elsewhere
        good = np.bincount(self._kind_true, totals * self._kind_hit)[self._kind_true]
        bad = np.bincount(self._kind_true, totals * ~self._kind_hit)[self._kind_true]
        ease = ((good / crowd + 20) / (bad / (1 - crowd) + 20)) ** CLASS_EFFECT
        shape = (totals + 2) / (bad + 2 * self.rivals)
        another = self._kind_true == self.candidates.classes
        ease[another], shape[another] = 1, 1 / self.rivals
        right *= ease[self._kind]
        return np.where(entries.hit, right, wrong * shape[self._kind]) / (right + wrong)

    def _popularity(self) -> np.ndarray:
        """In proportion to how often each candidate's class is true of other tasks."""
        label, beliefs = self.candidates.label, self.beliefs
        if not self.candidates.shortlisted:
            return beliefs.sum(axis=1, keepdims=True) - beliefs + 1
        totals = np.bincount(label.ravel(), beliefs.ravel())
        others = totals[label] - beliefs + 1
        others[-1] = np.exp(np.average(np.log(others[:-1]), weights=beliefs[:-1]))
        return others

    def _count_rivals(self) -> None:
        """How many wrong options a task has in effect, from how often wrong answers coincide."""
        candidates = self.candidates
        votes, wrong = candidates.votes, candidates.votes.sum(axis=0) - candidates.votes
        alike = votes * (votes - 1)
        alike[-1] = 0
        pairs = np.vdot(self.beliefs, wrong * (wrong - 1))
        same = np.vdot(self.beliefs, alike.sum(axis=0) - alike)
        self.rivals = min((pairs + 6) / (same + 2), max(candidates.classes - 1, 1))
        # "Another" stands for every wrong option that nobody chose.
        self.log_copies[-1] = np.log((self.rivals + 2 - candidates.real.sum(axis=0)).clip(0.1))
