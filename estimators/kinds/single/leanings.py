"""The second view: each task leans toward each label by some degree, which workers read noisily.

A task that leans two ways is a hard one, on which workers err together.
"""

import numpy as np

from ..base import Prior
from .entries import Entries

HABIT_WEIGHT = 20  # answers before a worker's taste for a label is half believed
NOISE_WEIGHT = 10


class Leanings:
    """Factor analysis: chose = base + habit + slope * leaning + noise, for each candidate."""

    def __init__(self, entries: Entries, shares: np.ndarray) -> None:
        self.entries = entries
        candidates, size = entries.candidates, entries.size
        chosen = np.bincount(entries.true, size * entries.hit, candidates.classes + 1)
        offered = np.bincount(entries.true, size, candidates.classes + 1)
        overall = (chosen.sum() + 1) / (offered.sum() + 2)
        base = (
            np.full_like(chosen, overall)
            if candidates.shortlisted
            else (chosen + overall) / (offered + 1)
        )
        self._base = base[candidates.label[:, :1]]  # the same for every task
        self._chose = entries.hit - base[entries.true]
        self._offers = entries.by_worker(size)
        self._width = candidates.real.sum(axis=0)
        self._row_size = np.bincount(entries.row, size)
        self._residual = self._chose
        self._leaning = (shares - self._base) * candidates.real
        self._variance = np.zeros(candidates.tasks)
        self._gold = self._leaning[:, candidates.known]

    def step(self, prior: Prior, trust: np.ndarray) -> None:
        """One round of EM. `trust` is each worker's prior slope, as a multiple of the crowd's."""
        entries, worker, size = self.entries, self.entries.worker, self.entries.size
        first = entries.gather(self._leaning)
        second = entries.over_tasks((self._leaning**2).sum(axis=0) + self._width * self._variance)
        offers = self._offers.sum() + 1
        spread = (second.sum() + 0.1) / offers

        cross = entries.by_worker(self._residual * first)
        usual = (cross.sum() + 0.1) / (second.sum() + 0.1)
        weight = prior.weight * self._width.mean() * spread
        slope = (cross + weight * usual * trust) / (second + weight)

        left = np.bincount(entries.row, self._chose * size - slope[worker] * first)
        self._residual = self._chose - (left / (self._row_size + HABIT_WEIGHT))[entries.row]
        cross = entries.by_worker(self._residual * first)
        error = entries.by_worker(self._residual**2 * size) - 2 * slope * cross + slope**2 * second
        weight = NOISE_WEIGHT * self._width.mean()
        noise = (error + weight * ((error.sum() + 0.1) / offers + 0.002)) / (self._offers + weight)

        self._variance = 1 / (1 / spread + entries.over_workers(slope**2 / noise))
        self._leaning = entries.spread(self._residual * (slope / noise)[worker]) * self._variance
        self.scores = self._base + usual * self._leaning
        self._leaning[:, entries.candidates.known] = self._gold
