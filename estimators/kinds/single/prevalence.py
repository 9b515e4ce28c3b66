"""How likely each class is before a task's answers are read."""

import numpy as np

from .entries import Entries

STRENGTHS = (2, 8, 32, np.inf)  # in tasks


class Prevalence:
    """Its share of the other tasks; and where workers were given batches that differ in their
    classes, as from a sorted file, its share of the other tasks of the same workers."""

    def __init__(self, entries: Entries, votes: np.ndarray, start: np.ndarray) -> None:
        self.entries, self._answers, self._strength = entries, votes.sum(axis=0), np.inf
        winners = start > start.max(axis=0) - 1e-9
        self._by_vote = winners @ (1 / winners.sum(axis=0)) + 1

    def log_prior(
        self, beliefs: np.ndarray, counts: np.ndarray, met: np.ndarray, choose_strength: bool
    ) -> np.ndarray:
        """By candidate and task, up to a constant. `met` is by entry: how many of its worker's
        other tasks have its class."""
        entries, candidates = self.entries, self.entries.candidates
        if candidates.shortlisted:
            others = np.bincount(candidates.true.ravel(), beliefs.ravel())[candidates.true]
            others = np.log(others - beliefs + 1)
            others[-1] = np.average(others[:-1], weights=beliefs[:-1] + 1e-12)
            return others
        totals = beliefs.sum(axis=1) + 1
        prior = totals[:, None] - beliefs
        prior *= self._toward_the_vote(beliefs, totals)[:, None]
        if choose_strength or self._strength < np.inf:
            shares = np.bincount(entries.true, counts) + 1e-9
            met = met * (shares.sum() / shares)[entries.true]
            tasks = (entries.answers - 1).clip(0)[entries.worker]
            if choose_strength:
                fits = [counts @ np.log1p((met - tasks) / (tasks + s)) for s in STRENGTHS]
                self._strength = STRENGTHS[np.round(fits, 6).argmax()]
            excess = entries.spread((met - tasks) / (tasks + self._strength))
            prior *= 1 + excess / self._answers.clip(1)
        return np.log(prior, out=prior)

    def _toward_the_vote(self, beliefs: np.ndarray, totals: np.ndarray) -> np.ndarray:
        """By class, a factor that moves its share toward its share under a vote, by the fraction
        of missing information (Orchard and Woodbury 1972). Undecided tasks only repeat the prior,
        so in a weak crowd one class would otherwise grow in every round."""
        shares = totals / totals.sum()
        undecided = 1 - np.vdot(beliefs, beliefs) / beliefs.shape[1]
        return (self._by_vote / totals) ** min(undecided / (1 - shares @ shares), 1)
