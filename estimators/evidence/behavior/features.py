"""Behaviors as scores against people who worked in the same way."""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy.special import ndtri

from ...constants import FEW
from ...encoding import compact, split_by

LEVELS = np.array([0.002, 0.01, *np.linspace(0.03, 0.97, 20), 0.99, 0.998])
STEPS = 45  # to a standard deviation, so that a score fits in a byte
SHRINK = 2  # answers' worth of "nothing unusual" in each of a worker's features
SIDES = ("unusually low", "unusually high")
PATTERNS = (*SIDES, "uneven from task to task", "in step with others on the same task")


class Behaviors:
    """A score is a normal quantile within the answer's group, and 0 where nothing was recorded."""

    def __init__(
        self,
        columns: Iterable[tuple[str, np.ndarray]],
        task: np.ndarray,
        worker: np.ndarray,
        group: np.ndarray,
    ) -> None:
        """`group` separates input modes, variants and questions, which are never compared."""
        self.worker, self.workers = worker, int(worker.max()) + 1
        groups = list(_peer_groups(group, worker))
        self.names, self._scores, by_worker, recorded = [], [], [], []
        for name, values in columns:
            scores, seen = _scores(values, groups)
            if scores.any():
                self.names.append(name)
                self._scores.append(np.rint(scores * STEPS).astype(np.int8))
                by_worker += self._summarize(scores, seen, task)
                recorded.append(np.bincount(worker, seen) / np.bincount(worker))
        self.recorded = np.reshape(recorded, (-1, self.workers)).T
        self.by_worker = np.reshape(by_worker, (-1, self.workers)).T

    def by_answer(self, rows: slice) -> np.ndarray:
        """For each behavior, how far each of these answers is below and above the usual."""
        scores = np.stack([column[rows] for column in self._scores], dtype=np.float32)
        scores /= STEPS
        return np.stack([-scores, scores], axis=1).clip(0).reshape(-1, scores.shape[1]).T

    def _summarize(
        self, scores: np.ndarray, seen: np.ndarray, task: np.ndarray
    ) -> list[np.ndarray]:
        """Each worker's value of each of `PATTERNS`, less the crowd's."""

        def total(values: np.ndarray) -> np.ndarray:
            return np.bincount(self.worker, values, self.workers)

        def feature(sums: np.ndarray, trials: np.ndarray) -> np.ndarray:
            weight = trials / (trials + SHRINK)
            means = sums / trials.clip(1)
            return weight * (means - weight @ means / max(weight.sum(), 1e-9))

        count, low, high = total(seen), total(np.maximum(-scores, 0)), total(np.maximum(scores, 0))
        own = (scores - ((high - low) / count.clip(1))[self.worker]) * seen
        others = (np.bincount(task, seen) - 1).clip(1)
        peers = (np.bincount(task, own)[task] - own) / np.sqrt(others)[task]
        free, square = (count - 1).clip(0), total(own**2)
        step = total(own * peers) / np.sqrt(square * total(peers**2) + 1e-3)
        return [
            feature(low, count),
            feature(high, count),
            feature(np.sqrt(square * free), free),
            feature(step * free, free),
        ]


def _peer_groups(group: np.ndarray, worker: np.ndarray) -> Iterator[np.ndarray | slice]:
    """The rows of each group that has enough workers to set a norm."""
    workers = int(worker.max()) + 1
    _, members = compact(group * workers + worker, (int(group.max()) + 1) * workers)
    sizes = np.bincount(members // workers)
    rows = split_by(group)
    for code in np.flatnonzero(sizes >= min(FEW, workers / 2)):
        yield rows[code] if len(sizes) > 1 else slice(None)


def _scores(values: np.ndarray, groups: list[np.ndarray | slice]) -> tuple[np.ndarray, np.ndarray]:
    scores, seen = np.zeros(len(values)), np.zeros(len(values), bool)
    for rows in groups:
        own = values[rows]
        known = np.isfinite(own)
        ranked = np.sort(own[known])
        if not len(ranked) or ranked[0] == ranked[-1]:
            continue
        # An edge on each side of a value gives a common one, such as 0 views, a bin to itself.
        edges = np.unique(ranked[(LEVELS * len(ranked)).astype(int)])
        edges = np.union1d(edges, np.nextafter(edges, np.inf))
        ends = np.concatenate([[0], ranked.searchsorted(edges), [len(ranked)]]) / len(ranked)
        table = ndtri(((ends[1:] + ends[:-1]) / 2).clip(0.003, 0.997))
        scores[rows], seen[rows] = table[edges.searchsorted(own, "right")] * known, known
    return scores, seen
