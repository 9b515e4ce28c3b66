"""The entries of workers' confusion matrices that a job's answers touch."""

import numpy as np
from scipy import sparse

from ...encoding import compact
from .candidates import Candidates


class Entries:
    """Each entry is a worker, a true class and a given label.

    Only entries that some answer touches exist, so their number grows with the answers. Each has
    a `pair`, for its worker and given label; a `row`, for its worker and true class; and a
    `confusion`, for its true class and given label.
    """

    def __init__(self, candidates: Candidates, weight: np.ndarray) -> None:
        self.candidates, self.workers = candidates, candidates.workers
        self._pair, worker, given = candidates.pairs
        classes = candidates.classes + 1
        shape = (candidates.tasks, len(given))
        places = (candidates.task.astype(np.int32), self._pair.astype(np.int32))
        self._links = sparse.csr_array((weight, places), shape)
        if candidates.shortlisted:
            self._keys = self._link_candidates(len(given))
            self.pair, self.true = np.divmod(self._keys, classes)
        else:
            self.pair, self.true = np.divmod(np.arange(len(given) * (classes - 1)), classes - 1)
        self.worker, self.given = worker[self.pair], given[self.pair]
        self.hit = self.true == self.given
        self.row, _ = compact(self.worker * classes + self.true, self.workers * classes)
        self.confusion, confusions = compact(self.true * classes + self.given, classes**2)
        self.confusion_true, self.confusion_given = np.divmod(confusions, classes)
        self.answers = candidates.by_worker(weight)

    def gather(self, values: np.ndarray) -> np.ndarray:
        """For each entry, the weighted total of a value of the candidates over its answers."""
        flat = values.ravel() if self.candidates.shortlisted else values.T
        return (self._links.T @ flat).ravel()

    def spread(self, values: np.ndarray) -> np.ndarray:
        """For each candidate, the weighted total of a value of the entries over its answers."""
        if self.candidates.shortlisted:
            return (self._links @ values).reshape(self.candidates.shape)
        return np.ascontiguousarray((self._links @ values.reshape(-1, self.candidates.classes)).T)

    def of_answers(self, rows: slice) -> np.ndarray:
        """Candidate by answer: the entry that they touch, or any where the candidate is padding."""
        candidates, pair = self.candidates, self._pair[rows]
        if not candidates.shortlisted:
            return pair * candidates.classes + np.arange(candidates.classes)[:, None]
        keys = pair * (candidates.classes + 1) + candidates.true[:, candidates.task[rows]]
        order = pair.argsort()  # a search is far quicker in order
        found = np.empty_like(keys)
        found[:, order] = self._keys.searchsorted(keys[:, order])
        return found.clip(max=len(self._keys) - 1)

    def by_worker(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.worker, values, self.workers)

    def _link_candidates(self, pairs: int) -> np.ndarray:
        """Link candidates to entries, in place of tasks to pairs. Each entry's pair and class."""
        candidates, classes = self.candidates, self.candidates.classes + 1
        place = np.flatnonzero(candidates.real)
        links = self._links[place % candidates.tasks]
        lengths = np.zeros(candidates.real.size, np.intp)
        lengths[place] = np.diff(links.indptr)
        keys = np.repeat(candidates.true.ravel(), lengths)
        keys += links.indices * np.int64(classes)
        entry, keys = compact(keys, pairs * classes)
        self._links = sparse.csr_array((links.data, entry, np.append(0, lengths.cumsum())))
        return keys
