"""Answers laid out against each task's candidate labels, the form that every model works on."""

from functools import cached_property

import numpy as np
from scipy import sparse

from ..encoding import compact, shortlist

TINY = 1e-10  # sums in another row order differ by less, which must not settle a tie
LEAST_SCORE = -60  # below the best. Much less gives subnormal numbers, which are slow


class Votes:
    """Beliefs are arrays with a row for each candidate and a column for each task.

    The candidates are simply all classes. Past `most_candidates` classes and `most_cells` beliefs
    they are a shortlist for each task, of the labels that it was given most often, so that memory
    follows the answers.
    """

    most_candidates = 32
    small_job = 2**22  # below this many answers times candidates, no shortlist is cut

    def __init__(
        self,
        task: np.ndarray,
        worker: np.ndarray,
        label: np.ndarray,
        classes: int,
        gold: np.ndarray | None = None,
        most_cells: int = 0,
        shortlisted: bool = False,
    ) -> None:
        """All are codes without gaps. `gold` holds each task's class, or -1 where unknown."""
        self.task, self.worker, self.label, self.classes = task, worker, label, classes
        self.tasks, self.workers = int(task.max()) + 1, int(worker.max()) + 1
        large = classes > self.most_candidates and classes * self.tasks > most_cells
        self.shortlisted = shortlisted or large
        self.candidates, row = np.arange(classes)[:, None], label
        self.allowed: np.ndarray | None = None
        if self.shortlisted:
            most = max(self.most_candidates, self.small_job // len(task))
            self.candidates, row = shortlist(task, label, gold, classes, most)
            self.allowed = self.candidates >= 0
        if gold is not None:
            known = (gold < 0) | (self.candidates == gold)
            self.allowed = known if self.allowed is None else known & self.allowed
        self.shape = (len(self.candidates), self.tasks)
        self.cell = row * self.tasks + task

    def tally(self, weights: np.ndarray | None = None) -> np.ndarray:
        """For each candidate, the total weight of the answers that chose it."""
        totals = np.bincount(self.cell, weights, self.shape[0] * self.shape[1])
        return totals.reshape(self.shape)

    def shares(self, dtype: type = float) -> np.ndarray:
        """Each candidate's share of its task's answers; all of it for a gold label."""
        counts: np.ndarray = self.tally().astype(dtype)
        if self.allowed is not None:
            counts = np.maximum(counts, self.allowed.sum(axis=0) == 1) * self.allowed
        counts /= counts.sum(axis=0)
        return counts

    def posterior(self, scores: np.ndarray) -> tuple[np.ndarray, float]:
        """Beliefs from log joint probabilities, which it overwrites, and the log evidence."""
        if self.allowed is not None:
            scores = np.where(self.allowed, scores, -np.inf)
        top = scores.max(axis=0)
        scores -= top
        if scores.dtype == np.float32:
            allowed = True if self.allowed is None else self.allowed
            scores.clip(LEAST_SCORE, 0, out=scores, where=allowed)
        beliefs = np.exp(scores, out=scores)
        totals = beliefs.sum(axis=0)
        beliefs /= totals
        return beliefs, float(top.sum()) + float(np.log(totals).sum())

    def right(self, beliefs: np.ndarray) -> np.ndarray:
        """For each answer, the probability that it is right."""
        return beliefs.ravel().take(self.cell)

    def by_worker(self, values: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(self.worker, values, self.workers)

    def by_task(self, values: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(self.task, values, self.tasks)

    def priors(self, beliefs: np.ndarray) -> np.ndarray:
        if self.shortlisted:
            totals = np.bincount(self.candidates.ravel() + 1, beliefs.ravel(), self.classes + 1)
            return totals[1:] / self.tasks
        return beliefs.sum(axis=1) / self.tasks

    def log_priors(self, beliefs: np.ndarray) -> np.ndarray:
        """By candidate, to add to scores."""
        return np.log(self.priors(beliefs) + TINY).take(self.candidates)

    def by_class(self, beliefs: np.ndarray) -> sparse.csr_array:
        """Beliefs as a matrix of task by class."""
        row, task = beliefs.nonzero()
        label = np.broadcast_to(self.candidates, self.shape)[row, task]
        return sparse.csr_array((beliefs[row, task], (task, label)), (self.tasks, self.classes))

    def winners(self, beliefs: np.ndarray) -> np.ndarray:
        """Each task's most probable class; of equals, the first."""
        best = beliefs >= beliefs.max(axis=0) - TINY
        # Several times quicker than `argmax`, which is slow along a short axis.
        from_end = np.arange(len(best), 0, -1, dtype=np.int32)[:, None]
        row = len(best) - (best * from_end).max(axis=0).astype(np.intp)
        return self.candidates[row, np.arange(self.tasks)] if self.shortlisted else row

    @cached_property
    def pairs(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The (worker, label) pairs that occur: each answer's, and each one's worker and label."""
        pair, keys = compact(self.worker * self.classes + self.label, self.workers * self.classes)
        return (pair, *np.divmod(keys, self.classes))
