"""Which two items each answer compares, and which of them it chose."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from crowdtell.schema import InputError

from ...encoding import codes, compact
from ...phrases import count, quote
from .graph import Graph

TIE = "tie"
SIDES = ("left", "right")


@dataclass(frozen=True)
class Comparisons:
    """Each pair has a first and a second item, in sorted order, however it was shown.

    pair: by answer, its position among the graph's pairs.
    outcome: by answer, 1 for the first item, -1 for the second and 0 for a tie.
    side: by answer, 1 if the first item was on the left, or else -1.
    """

    items: pd.Index
    graph: Graph
    pair: np.ndarray
    outcome: np.ndarray
    side: np.ndarray

    @classmethod
    def read(cls, answers: pd.DataFrame) -> Self:
        left, right, items = item_codes(answers)
        size, side = len(items), np.sign(right - left)
        pair, keys = compact(np.minimum(left, right) * size + np.maximum(left, right), size**2)
        graph = Graph(*np.divmod(keys, size), size)
        return cls(items, graph, pair, read_outcomes(answers) * side, side)

    def names(self, pair: np.ndarray) -> tuple[pd.Index, pd.Index]:
        """The first and the second item of these pairs."""
        return self.items[self.graph.first[pair]], self.items[self.graph.second[pair]]

    def take(self, rows: np.ndarray) -> Self:
        parts = self.pair[rows], self.outcome[rows], self.side[rows]
        return type(self)(self.items, self.graph, *parts)


def item_codes(answers: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, pd.Index]:
    """By answer, the position of its left and its right item among the sorted items."""
    if missing := [name for name in (*SIDES, "label") if name not in answers]:
        raise InputError(f"comparisons need a column named {', '.join(missing)}")
    if not len(answers):
        raise InputError("there are no answers")
    (left, on_left), (right, on_right) = (codes(answers[name]) for name in SIDES)
    both = pd.Series(np.asarray(on_left.append(on_right))).rename("item")
    place, items = codes(both.astype(on_left.dtype) if _alike(on_left, on_right) else both)
    return place[: len(on_left)][left], place[len(on_left) :][right], items


def read_outcomes(answers: pd.DataFrame) -> np.ndarray:
    """1 for the left item, -1 for the right one and 0 for a tie."""
    label = answers["label"]
    left, right = (equal(label, answers[name]) for name in SIDES)
    rest = label[~(left | right)]
    if (unknown := ~rest.isin([TIE])).any():
        raise InputError(
            f"each label must be the left item, the right item or {TIE!r}, but "
            f"{count(unknown.sum(), 'label')} such as {quote(rest[unknown].iloc[0])} "
            "cannot be read so"
        )
    return left.astype(np.int8) - right


def equal(one: pd.Series, other: pd.Series) -> np.ndarray:
    if not _alike(one, other):
        one, other = one.astype(object), other.astype(object)
    return (one == other).to_numpy(bool, na_value=False)


def _alike(one: pd.Series | pd.Index, other: pd.Series | pd.Index) -> bool:
    return one.dtype == other.dtype and not isinstance(one.dtype, pd.CategoricalDtype)
