"""Multi-select answers as codes, and their projection onto some of the labels."""

import numpy as np
import pandas as pd
from scipy import sparse

from ...encoding import codes, compact, require_answers
from ...sets import encode_sets
from ..gold import TrueLabels, gold_by_position, gold_classes, require_same_type
from ..votes import Votes


class SetAnswers:
    """`choice`, by answer, and `gold`, by task, point to the rows of `members`, set by label."""

    def __init__(self, data: pd.DataFrame, true_labels: TrueLabels) -> None:
        require_answers(data)
        self.task, self.tasks = codes(data["task"])
        self.worker, self.workers = codes(data["worker"])
        known = gold_by_position(true_labels, self.tasks, self.workers)
        sets, self.members, self.labels = encode_sets(data["label"].tolist() + known.tolist())
        self.choice, gold = np.split(sets, [len(data)])
        self.gold = gold_classes(known.index, gold, self.tasks) if len(gold) else None
        self._columns = self.members.tocsc()
        if len(gold):
            ticked = np.bincount(self.choice, minlength=sets.max() + 1) @ self.members > 0
            require_same_type(self.labels[~ticked], self.labels[ticked], "label")

    def project(self, subset: list[int], most_cells: int) -> tuple[Votes, sparse.csr_array]:
        """The answers as one choice among the combinations of `subset` that occur, and which of
        its labels each combination holds."""
        if len(subset) == len(self.labels):
            combination, holds = np.arange(self.members.shape[0]), self.members
        else:
            combination, holds = self._combinations(subset)
        gold = None if self.gold is None else np.where(self.gold < 0, -1, combination[self.gold])
        label = combination.take(self.choice)
        return Votes(self.task, self.worker, label, holds.shape[0], gold, most_cells), holds

    def _combinations(self, subset: list[int]) -> tuple[np.ndarray, np.ndarray]:
        combination, holds = np.zeros(self.members.shape[0], np.intp), np.zeros((1, 0))
        ends, rows = self._columns.indptr, self._columns.indices
        for label in subset:
            combination *= 2
            combination[rows[ends[label] : ends[label + 1]]] += 1
            combination, used = compact(combination, 2 * len(holds))
            holds = np.column_stack([holds[used // 2], used % 2])
        return combination, holds
