"""The entries of workers' confusion matrices that a job's answers touch."""

import numpy as np
from scipy import sparse

from ...encoding import compact, incidence
from ..base import Question
from .candidates import Candidates


class Entries:
    """Each entry is a worker, a true class and a given label.

    Only entries that some answer touches exist, so their number grows with the answers.
    """

    def __init__(self, candidates: Candidates, question: Question) -> None:
        task, worker, label = question.task, question.worker, question.answer
        self.candidates, self.workers = candidates, len(question.workers)
        classes = candidates.classes + 1
        pair, pairs = compact(worker * classes + label, self.workers * classes)
        self._links = incidence(task, pair, (candidates.tasks, len(pairs)))
        self._tasks = incidence(task, worker, (candidates.tasks, self.workers))
        if candidates.shortlisted:
            self.pair, self.true = self._link_candidates(len(pairs))
        else:
            self.pair, self.true = np.divmod(np.arange(len(pairs) * (classes - 1)), classes - 1)
        self.worker, self.given = np.divmod(pairs[self.pair], classes)
        self.hit = self.true == self.given
        self.row, _ = compact(self.worker * classes + self.true, self.workers * classes)
        self.size = self.gather(candidates.real.astype(float))
        self.answers = np.bincount(worker)

    def gather(self, values: np.ndarray) -> np.ndarray:
        """For each entry, the total of a value of the candidates over its answers."""
        return (
            self._links.T @ (values.ravel() if self.candidates.shortlisted else values.T)
        ).ravel()

    def spread(self, values: np.ndarray) -> np.ndarray:
        """For each candidate, the total of a value of the entries over its task's answers."""
        if self.candidates.shortlisted:
            return (self._links @ values).reshape(self.candidates.label.shape)
        return np.ascontiguousarray((self._links @ values.reshape(-1, self.candidates.classes)).T)

    def by_worker(self, values: np.ndarray) -> np.ndarray:
        """For each worker, the total of a value of the entries."""
        return np.bincount(self.worker, values, self.workers)

    def over_tasks(self, values: np.ndarray) -> np.ndarray:
        """For each worker, the total of a value of the tasks that they answered."""
        return self._tasks.T @ values

    def over_workers(self, values: np.ndarray) -> np.ndarray:
        """For each task, the total of a value of the workers who answered it."""
        return self._tasks @ values

    def _link_candidates(self, pairs: int) -> tuple[np.ndarray, np.ndarray]:
        """Link candidates to entries, in place of tasks to pairs. Each entry's pair and class."""
        candidates, classes = self.candidates, self.candidates.classes + 1
        place = np.flatnonzero(candidates.real)
        links = self._links.astype(bool)[place % candidates.tasks]
        lengths = np.zeros(candidates.real.size, np.intp)
        lengths[place] = np.diff(links.indptr)
        keys = np.repeat(candidates.label.ravel(), lengths)
        keys += links.indices * np.int64(classes)
        entry, keys = compact(keys, pairs * classes)
        self._links = sparse.csr_array((np.ones(len(entry)), entry, np.append(0, lengths.cumsum())))
        return np.divmod(keys, classes)
