"""A multi-select: any number of some labels."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ...aggregators.methods import make_aggregator
from ...encoding import count_pairs, one_hot
from ...sets import as_lists, encode_sets
from ..base import Encoded, Labelling, Outcomes, Question
from ..fitting import Model
from ..mistakes import NONE, Mistakes, count_table
from .model import MultiModel


class MultiSelect(Question):
    """An answer is a row of `options.members`. Chosen labels are a matrix of task by label."""

    kind = "multi"
    method = (
        "a latent-class model of each option of a multi-select, with each worker's rates of true "
        "and false ticks pooled toward the crowd's"
    )
    takes_sets = True
    divisible = True
    options: Outcomes

    @classmethod
    def encode(cls, answers: pd.DataFrame, gold: pd.Series, order: Sequence | None) -> Encoded:
        code, members, labels = encode_sets(chain(answers["label"], gold))
        return Encoded(code[: len(answers)], code[len(answers) :], Outcomes(members, labels))

    def decode(self, chosen: sparse.csr_array) -> Sequence:
        return as_lists(chosen, self.options.labels)

    def model(self) -> Model:
        return MultiModel(self)

    def tally(self) -> Labelling:
        """What most workers tick; its confidence is the share who tick exactly that."""
        chosen = sparse.csr_array(self._ticks() / self.answers[:, None] > 0.5, dtype=float)
        holders = np.bincount(self.task, self.matches(chosen, self.task, self.answer))
        return Labelling(self, chosen, holders / self.answers)

    def aggregate(self, method: str) -> Labelling:
        members, labels = self.options
        if not len(labels):
            return self.tally()
        sets = np.fromiter(as_lists(members, pd.RangeIndex(len(labels))), object)
        known = np.flatnonzero(self.gold >= 0)
        answers = pd.DataFrame(
            {"task": self.task, "worker": self.worker, "label": sets[self.answer]}
        )
        gold = pd.Series(sets[self.gold[known]], known) if len(known) else None
        model = make_aggregator(method, multi=True).fit(answers, gold)
        probas = model.probas_.reindex(columns=range(len(labels)), fill_value=0).to_numpy()
        ticked = model.labels_.explode().dropna().astype(int)
        chosen = sparse.csr_array((np.ones(len(ticked)), (ticked.index, ticked)), probas.shape)
        confidence = np.where(chosen.toarray(), probas, 1 - probas).prod(axis=1)
        return Labelling(self, chosen, confidence, {}, sparse.csr_array(probas))

    def matches(self, chosen: sparse.csr_array, task: np.ndarray, answer: np.ndarray) -> np.ndarray:
        return (chosen[task] != self.options.members[answer]).sum(axis=1) == 0

    def classes(self, chosen: sparse.csr_array) -> np.ndarray:
        """Each task's first label."""
        return np.append(chosen.indices, 0)[chosen.indptr[:-1]]

    def mistakes(self, chosen: sparse.csr_array) -> Mistakes:
        checked = self.checked[self.task]
        worker = self.worker[checked]
        true, given = chosen[self.task[checked]], self.options.members[self.answer[checked]]
        found = true * given
        left_out, added = true - found, given - found
        by_worker = one_hot(worker, len(self.workers)).T.tocsr()
        hits, misses, extras = ((by_worker @ ticks).tocoo() for ticks in (found, left_out, added))
        counts = [
            count_table(misses.row, misses.col, NONE, misses.data),
            count_table(extras.row, NONE, extras.col, extras.data),
            count_table(hits.row, hits.col, hits.col, hits.data),
            count_table(np.arange(len(self.workers)), NONE, NONE, by_worker.sum(axis=1)),
        ]
        swapped = np.flatnonzero((left_out.sum(axis=1) == 1) & (added.sum(axis=1) == 1))
        swaps = count_table(
            worker[swapped],
            left_out[swapped].indices,
            added[swapped].indices,
            np.ones(len(swapped)),
        )
        return Mistakes(pd.concat(counts, ignore_index=True), self.options.labels, swaps)

    def outcomes(self) -> Outcomes:
        return self.options

    def label_counts(self, chosen: sparse.csr_array) -> list[tuple[Any, int]]:
        tasks = zip(self.options.labels, chosen.sum(axis=0), strict=True)
        empty: tuple[list, int] = ([], (chosen.sum(axis=1) == 0).sum())
        return [(label, int(count)) for label, count in (*tasks, empty) if count]

    def _ticks(self) -> sparse.csr_array:
        """Task by label: how many workers ticked it."""
        members = self.options.members
        return count_pairs(self.task, self.answer, members.shape[0]) @ members
