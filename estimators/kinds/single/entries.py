"""The entries of workers' confusion matrices that a job's answers touch."""

import numpy as np
from scipy import sparse

from ...encoding import chunks, compact
from .candidates import Candidates


class Entries:
    """Each entry is a worker, a true class and a given label.

    Only entries that some answer touches exist, so their number grows with the answers. Each has
    a `pair`, for its worker and given label; a `row`, for its worker and true class; and a
    `confusion`, for its true class and given label. `hits` are those whose label is the class.
    """

    def __init__(self, candidates: Candidates, weight: np.ndarray) -> None:
        self.candidates, self.workers = candidates, candidates.workers
        self._pair, self.pair_worker, given = candidates.pairs
        self.answers = candidates.by_worker(weight)
        classes = candidates.classes + 1
        weight = weight.astype(candidates.dtype, copy=False)
        if candidates.shortlisted:
            pair, true = np.divmod(self._link_candidates(weight), classes)
        else:
            places = candidates.task.astype(np.int32), self._pair
            self._links = sparse.csr_array((weight, places), (candidates.tasks, len(given)))
            pair, true = np.divmod(np.arange(len(given) * (classes - 1)), classes - 1)
        self.pair, self.worker = pair.astype(np.int32), self.pair_worker[pair].astype(np.int32)
        self.row = _numbered(self.worker * np.int64(classes) + true, self.workers * classes)[0]
        self.confusion, confusions = _numbered(true * classes + given[pair], classes**2)
        self.confusion_true, self.confusion_given = np.divmod(confusions, classes)
        self.confusion_hit = self.confusion_true == self.confusion_given
        self.hits = np.flatnonzero(self.confusion_hit[self.confusion]).astype(np.int32)
        self.of_another = true == candidates.classes

    def __len__(self) -> int:
        return len(self.pair)

    def gather(self, values: np.ndarray) -> np.ndarray:
        """For each entry, the weighted total of a value of the candidates over its answers."""
        flat = values.ravel() if self.candidates.shortlisted else values.T
        return (self._links.T @ flat).ravel()

    def spread(self, values: np.ndarray) -> np.ndarray:
        """For each candidate, the weighted total of a value of the entries over its answers."""
        values = values.astype(self.candidates.dtype, copy=False)
        if self.candidates.shortlisted:
            return (self._links @ values).reshape(self.candidates.shape)
        return np.ascontiguousarray((self._links @ values.reshape(-1, self.candidates.classes)).T)

    def of_answers(self, rows: slice) -> np.ndarray:
        """Candidate by answer: the entry that they touch, or any where the candidate is padding."""
        if self.candidates.shortlisted:
            link = self._link_of(rows, self._links.indptr)
            return self._links.indices.take(link, mode="clip").astype(np.intp)
        classes = self.candidates.classes
        return self._pair[rows] * np.intp(classes) + np.arange(classes)[:, None]

    def total(self, group: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Both are by entry. It is `np.bincount`, which would first widen them both."""
        totals = np.zeros(int(group.max()) + 1)
        for at in chunks(len(self)):
            np.add.at(totals, group[at], values[at].astype(float))
        return totals

    def hits_by_worker(self, values: np.ndarray) -> np.ndarray:
        """`values` is by hit."""
        return np.bincount(self.worker[self.hits], values, self.workers)

    def _link_of(self, rows: slice | np.ndarray, starts: np.ndarray) -> np.ndarray:
        """Candidate by answer: a candidate's links follow the order of its task's answers."""
        candidates = self.candidates
        first = starts[:-1].reshape(candidates.shape).take(candidates.task[rows], axis=1)
        return first + self._turn[rows]

    def _link_candidates(self, weight: np.ndarray) -> np.ndarray:
        """Link each candidate to an entry for each answer. Returns each entry's pair and class."""
        candidates, classes = self.candidates, self.candidates.classes + 1
        self._turn = _turns(candidates.task, self._pair)
        starts = np.append(0, np.cumsum(candidates.real * candidates.by_task()))
        starts = starts.astype(np.int32 if starts[-1] < 2**31 else np.int64)
        linked, weights = np.empty(starts[-1], starts.dtype), np.empty(starts[-1], weight.dtype)
        by_pair, pair_ends = self._pair.argsort(), np.append(0, np.bincount(self._pair).cumsum())
        keys, entries = [], 0
        for pairs in chunks(len(self.pair_worker), candidates.shape[0]):
            rows = by_pair[pair_ends[pairs.start] : pair_ends[pairs.stop]]
            task, first = candidates.task[rows], pairs.start * classes
            real = candidates.real.take(task, axis=1)
            own = self._pair[rows] * np.intp(classes) + candidates.true.take(task, axis=1)
            entry, used = compact(own[real] - first, pairs.stop * classes - first)
            link = self._link_of(rows, starts)[real]
            linked[link] = entry + entries
            weights[link] = np.broadcast_to(weight[rows], real.shape)[real]
            keys.append(used + first)
            entries += len(used)
        self._links = sparse.csr_array((weights, linked, starts), (len(starts) - 1, entries))
        return np.concatenate(keys)


def _turns(task: np.ndarray, pair: np.ndarray) -> np.ndarray:
    """Each answer's position among its task's, which does not depend on the order of the rows."""
    order, sizes = (task * len(pair) + pair).argsort(), np.bincount(task)
    turn = np.empty(len(task), np.int32)
    turn[order] = np.arange(len(task)) - (sizes.cumsum() - sizes).repeat(sizes)
    return turn


def _numbered(keys: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
    numbers, used = compact(keys, limit)
    return numbers.astype(np.min_scalar_type(len(used))), used
