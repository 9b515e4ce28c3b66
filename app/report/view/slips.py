"""How often each worker took one label for another, and how often they could have."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from crowdtell.estimators.sets import distinct_labels


class Slip(NamedTuple):
    """A label chosen in place of the settled one. In a multi-select either may be None."""

    question: str
    settled: Hashable
    chosen: Hashable


class Counts(NamedTuple):
    """Slips `made`, and answers `met` by question and settled label, with None for any label."""

    made: dict[Slip, int]
    met: dict[tuple[str, Hashable], int]

    def chances(self, slip: Slip) -> int:
        chances = self.met[slip.question, slip.settled]
        if slip.settled is None:  # a label can be added only where it does not belong
            chances -= self.met.get((slip.question, slip.chosen), 0)
        return chances


class Slips:
    """Counted once for each distinct pair of labels, so a large job costs two sparse products."""

    def __init__(self, answers: pd.DataFrame, shared: np.ndarray, swaps: bool = True) -> None:
        """Without `swaps`, one tick in the place of another counts as left out and as added."""
        worker, workers = answers["worker"].factorize()
        pair, pairs = _pairs(answers, shared)
        ones = np.ones(len(pair), np.int32)
        given = sparse.csr_array((ones, (worker[shared], pair)), (len(workers), len(pairs)))
        self.workers = pd.Index(workers)
        self.multi = {question for question, settled, _ in pairs if isinstance(settled, tuple)}
        self._slips, made = _incidence([_slips(q, a, b, swaps) for q, a, b in pairs])
        self._occasions, met = _incidence([_occasions(*each[:2]) for each in pairs])
        self._made, self._met = given @ made, given @ met

    def of_each(self, workers: pd.Index) -> list[Counts]:
        return [
            Counts(_row(self._made, row, self._slips), _row(self._met, row, self._occasions))
            for row in self.workers.get_indexer(workers).tolist()
        ]

    def of_all(self, workers: pd.Index) -> Counts:
        rows = self.workers.get_indexer(workers)
        return Counts(_sums(self._made[rows], self._slips), _sums(self._met[rows], self._occasions))

    def makers(self, workers: pd.Index) -> dict[Slip, int]:
        """How many of these workers made each slip."""
        return _sums(self._made[self.workers.get_indexer(workers)] > 0, self._slips)


def _pairs(answers: pd.DataFrame, shared: np.ndarray) -> tuple[np.ndarray, list[tuple]]:
    """A code for each shared answer's question, settled label and chosen label; and those three."""
    question = answers.get("question", pd.Series("", answers.index, dtype="category"))
    parts = [distinct_labels(cells) for cells in (question, answers["consensus"], answers["label"])]
    key = np.zeros(shared.sum(), np.int64)
    for codes, values in parts:
        key = key * len(values) + codes[shared]
    pair, keys = pd.factorize(key)
    positions = np.array(np.unravel_index(keys, [len(values) for _, values in parts])).T.tolist()
    questions, settled, chosen = (values for _, values in parts)
    return pair, [(questions[q], settled[s], chosen[c]) for q, s, c in positions]


def _slips(question: str, settled: Hashable, chosen: Hashable, swaps: bool) -> list[Slip]:
    if not (isinstance(settled, tuple) and isinstance(chosen, tuple)):
        return [] if settled == chosen else [Slip(question, settled, chosen)]
    missed, added = set(settled) - set(chosen), set(chosen) - set(settled)
    if swaps and len(missed) == len(added) == 1:
        return [Slip(question, *missed, *added)]
    return [Slip(question, x, None) for x in missed] + [Slip(question, None, x) for x in added]


def _occasions(question: str, settled: Hashable) -> list[tuple[str, Hashable]]:
    labels = settled if isinstance(settled, tuple) else (settled,)
    return [(question, label) for label in (None, *labels)]


def _incidence(rows: list[list]) -> tuple[list, sparse.csr_array]:
    """The distinct entries of these lists, and which lists hold each."""
    codes: dict[Hashable, int] = {}
    columns = np.array([codes.setdefault(entry, len(codes)) for row in rows for entry in row], int)
    starts = np.cumsum([0, *map(len, rows)])
    table = sparse.csr_array((np.ones_like(columns), columns, starts), (len(rows), len(codes)))
    return list(codes), table


def _row(table: sparse.csr_array, row: int, names: list) -> dict:
    span = slice(*table.indptr[row : row + 2])
    cells = zip(table.indices[span].tolist(), table.data[span].tolist(), strict=True)
    return {names[at]: times for at, times in cells}


def _sums(table: sparse.csr_array, names: list) -> dict:
    cells = zip(names, table.sum(axis=0).tolist(), strict=True)
    return {name: times for name, times in cells if times}
