"""Items, joined wherever they were compared. Nothing here grows with the square of the items."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import LinearOperator, cg

from ...encoding import compact

MOST_STEPS = 500  # of conjugate gradients


@dataclass(frozen=True)
class Graph:
    """`first` and `second` are by pair, sorted; `size` is the number of items."""

    first: np.ndarray
    second: np.ndarray
    size: int

    @cached_property
    def group(self) -> np.ndarray:
        """By item. No chain of comparisons joins items of different groups."""
        return connected_components(self.matrix(np.ones(len(self.first))), directed=False)[1]

    def by_pair(self, pair: np.ndarray, values: np.ndarray) -> np.ndarray:
        return np.bincount(pair, values, len(self.first))

    def net(self, values: np.ndarray) -> np.ndarray:
        """By item, from values by pair that count for the first item and against the second."""
        as_first = np.bincount(self.first, values, self.size)
        return as_first - np.bincount(self.second, values, self.size)

    def degree(self, values: np.ndarray) -> np.ndarray:
        """By item, the sum over its pairs."""
        as_first = np.bincount(self.first, values, self.size)
        return as_first + np.bincount(self.second, values, self.size)

    def differences(self, scores: np.ndarray) -> np.ndarray:
        return scores[self.first] - scores[self.second]

    def matrix(self, values: np.ndarray) -> sparse.csr_array:
        """Item by item, with each pair's value above the diagonal."""
        starts = self.first.searchsorted(np.arange(self.size + 1))
        return sparse.csr_array((values, self.second, starts), (self.size, self.size))

    def solve(
        self, weights: np.ndarray, ridge: float, target: np.ndarray, error: float = 1e-3
    ) -> np.ndarray:
        """The x for which (Laplacian + ridge) x is `target`, within a relative `error`.

        By conjugate gradients (Hestenes and Stiefel, 1952), scaled by the diagonal.
        """
        upper, diagonal = self.matrix(weights), self.degree(weights) + ridge
        lower = upper.T
        system = LinearOperator(upper.shape, lambda x: diagonal * x - upper @ x - lower @ x)
        scaling = LinearOperator(upper.shape, lambda x: x / diagonal)
        return cg(system, target, rtol=error, maxiter=MOST_STEPS, M=scaling)[0]

    def centered(self, values: np.ndarray) -> np.ndarray:
        """By item, less the mean of its group."""
        return values - (np.bincount(self.group, values) / np.bincount(self.group))[self.group]


class Meetings:
    """Each meeting of a source, such as a worker or a prompt, with an item.

    first, second: by answer, the meetings that it is part of.
    source, item: by meeting.
    """

    def __init__(self, graph: Graph, pair: np.ndarray, source: np.ndarray) -> None:
        start, limit = source * graph.size, (int(source.max()) + 1) * graph.size
        keys = np.concatenate([start + graph.first[pair], start + graph.second[pair]])
        meeting, keys = compact(keys, limit)
        self.first, self.second = np.split(meeting, 2)
        self.source, self.item = np.divmod(keys, graph.size)

    def net(self, values: np.ndarray) -> np.ndarray:
        """From values by answer that count for its first item and against its second."""
        size = len(self.item)
        return np.bincount(self.first, values, size) - np.bincount(self.second, values, size)

    def total(self, values: np.ndarray) -> np.ndarray:
        size = len(self.item)
        return np.bincount(self.first, values, size) + np.bincount(self.second, values, size)
