"""A single choice: one of some unordered labels."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ...aggregators.methods import make_aggregator
from ...encoding import codes, compact, count_pairs, one_hot
from ..base import Encoded, Labelling, Outcomes, Question
from ..fitting import Model
from ..mistakes import Mistakes, count_table
from .model import SingleModel


class SingleChoice(Question):
    """`options` is an index of the labels, and answers and chosen labels are positions in it."""

    kind = "single"
    method = (
        "a latent-class model with a confusion matrix for each worker (Dawid and Skene, 1979), "
        "pooled toward the crowd's, and an allowance for errors that workers share"
    )
    categorical = True
    divisible = True
    options: pd.Index

    @classmethod
    def encode(cls, answers: pd.DataFrame, gold: pd.Series, order: Sequence | None) -> Encoded:
        given = answers["label"]
        unchosen = gold[~gold.isin(given.unique())] if len(gold) else gold
        answer, labels = codes(pd.concat([given, unchosen]) if len(unchosen) else given)
        return Encoded(answer[: len(given)], labels.get_indexer(pd.Index(gold)), labels)

    def decode(self, chosen: np.ndarray) -> Sequence:
        return self.options.array.take(chosen)

    def model(self) -> Model:
        return SingleModel(self)

    def tally(self) -> Labelling:
        """The commonest view; its confidence is the share who hold it."""
        votes = count_pairs(self.task, self.answer)
        chosen = votes.argmax(axis=1)
        return Labelling(self, chosen, votes.max(axis=1).toarray().ravel() / self.answers)

    def aggregate(self, method: str) -> Labelling:
        known = np.flatnonzero(self.gold >= 0)
        answers = pd.DataFrame({"task": self.task, "worker": self.worker, "label": self.answer})
        gold = pd.Series(self.gold[known], known) if len(known) else None
        model = make_aggregator(method).fit(answers, gold)
        labels, shares = model.sparse_probas()
        shares = shares @ one_hot(labels.to_numpy(), len(self.options))
        confidence = shares.max(axis=1).toarray().ravel()
        return Labelling(self, model.labels_.to_numpy(), confidence, {}, shares)

    def choices(self) -> pd.Series:
        return pd.Series(np.nan, self.options)

    def matches(self, chosen: np.ndarray, task: np.ndarray, answer: np.ndarray) -> np.ndarray:
        return chosen[task] == answer

    def classes(self, chosen: np.ndarray) -> np.ndarray:
        return chosen

    def mistakes(self, chosen: np.ndarray) -> Mistakes:
        classes, true = len(self.options), chosen[self.task].astype(np.intp)
        agrees = true == self.answer
        backers = np.bincount(self.task, agrees) + (self.gold >= 0)
        row, rows = compact(self.worker * classes + true, len(self.workers) * classes)
        entry, entries = compact(row * classes + self.answer, len(rows) * classes)
        of_row, given = np.divmod(entries, classes)
        worker, true = np.divmod(rows[of_row], classes)
        times = np.bincount(entry, self.checked[self.task])
        backed = np.bincount(entry, backers[self.task] > agrees)
        return Mistakes(count_table(worker, true, given, times, backed), self.options)

    def outcomes(self) -> Outcomes:
        return Outcomes(sparse.eye_array(len(self.options), format="csr"), self.options)

    def label_counts(self, chosen: np.ndarray) -> list[tuple[Any, int]]:
        used, tasks = np.unique(chosen, return_counts=True)
        return list(zip(self.options[used], tasks.tolist(), strict=True))
