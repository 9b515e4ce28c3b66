"""How likely each class is before a task's answers are read."""

import numpy as np

from .entries import Entries

STRENGTHS = (2, 8, 32, np.inf)  # in tasks
IMPOSSIBLE = -1e9  # as a logarithm that can still be scaled


class Prevalence:
    """Its share of the other tasks; and where workers were given batches that differ in their
    classes, as from a sorted file, its share of the other tasks of the same workers."""

    def __init__(self, entries: Entries, votes: np.ndarray, start: np.ndarray) -> None:
        self.entries, self._answers, self._strength = entries, votes.sum(axis=0), np.inf
        winners = start >= start.max(axis=0) - 1e-9
        self._by_vote = np.einsum("kt,t->k", winners, 1 / winners.sum(axis=0)) + 1

    @property
    def differs_by_worker(self) -> bool:
        return self._strength < np.inf

    def choose_strength(self, counts: np.ndarray, met: np.ndarray) -> None:
        """Both are by entry. `met` is how many of its worker's other tasks have its class."""
        surplus, tasks = self._surplus(counts, met)
        fits = [np.vdot(counts, np.log1p(surplus / (tasks + s))) for s in STRENGTHS]
        self._strength = STRENGTHS[np.round(fits, 6).argmax()]

    def log_prior(
        self, beliefs: np.ndarray, counts: np.ndarray, met: np.ndarray | None
    ) -> np.ndarray:
        """By class and task, up to a constant. `met` is needed if it `differs_by_worker`."""
        totals = beliefs.sum(axis=1) + 1
        prior = totals[:, None] - beliefs
        prior *= self._toward_the_vote(beliefs, totals)[:, None]
        if met is not None and self.differs_by_worker:
            surplus, tasks = self._surplus(counts, met)
            excess = self.entries.spread(surplus / (tasks + self._strength))
            excess /= self._answers.clip(1)
            prior *= 1 + excess
        return np.log(prior, out=prior)

    def log_prior_of_shortlist(self, beliefs: np.ndarray, options: float) -> np.ndarray:
        """By candidate and task, where a task has so many `options` in effect."""
        candidates = self.entries.candidates
        true, real = candidates.true, candidates.real
        totals = np.bincount(true.ravel(), beliefs.ravel()).astype(beliefs.dtype)
        prior = totals[true] - beliefs + 1
        if candidates.own_options:
            # How often a label is true where it is on offer, as a multiple of the usual. "Another"
            # stands for each option that nobody chose.
            offers = candidates.offers.astype(beliefs.dtype)
            usual = totals[:-1].sum() / offers[:-1].sum()
            prior /= 1 + usual * (offers[true] - 1)
            prior[-1] = (options + 1 - real.sum(axis=0)).clip(0.1)
        else:
            listed = ((totals[true[:-1]] + 1) * real[:-1]).sum(axis=0)
            prior[-1] = ((totals[:-1] + 1).sum() - listed).clip(1)
        np.log(prior, out=prior)
        prior[~real] = IMPOSSIBLE
        return prior

    def _surplus(self, counts: np.ndarray, met: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Pair by class: how many more other tasks the worker would have, if they met every class
        as much more often than usual as this one; and how many they have."""
        entries, classes = self.entries, self.entries.candidates.classes
        shares = counts.reshape(-1, classes).sum(axis=0, dtype=float) + 1e-9
        tasks = (entries.answers - 1).clip(0).astype(met.dtype)[entries.pair_worker, None]
        return met.reshape(-1, classes) * (shares.sum() / shares).astype(met.dtype) - tasks, tasks

    def _toward_the_vote(self, beliefs: np.ndarray, totals: np.ndarray) -> np.ndarray:
        """By class, a factor that moves its share toward its share under a vote, by the fraction
        of missing information (Orchard and Woodbury 1972). Undecided tasks only repeat the prior,
        so in a weak crowd one class would otherwise grow in every round."""
        shares = totals / totals.sum()
        undecided = 1 - np.vdot(beliefs, beliefs) / beliefs.shape[1]
        return (self._by_vote / totals) ** min(undecided / (1 - shares @ shares), 1)
