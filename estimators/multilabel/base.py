"""What every multi-select aggregator shares: single-choice fits on subsets of the labels."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, clone

from crowdtell.schema import InputError

from ..encoding import codes, compact, require_answers
from ..gold import TrueLabels, gold_classes, match_gold
from ..labels.base import Aggregator
from ..labels.votes import DECIMALS, Votes
from .sets import as_lists, encode_sets


class SetAnswers:
    """Multi-select answers as codes: `choice` and `gold` index the rows of `members`."""

    def __init__(self, data: pd.DataFrame, true_labels: TrueLabels) -> None:
        require_answers(data)
        self.task, self.tasks = codes(data["task"])
        self.worker, self.workers = codes(data["worker"])
        known = match_gold(true_labels, self.tasks)
        sets, self.members, self.labels = encode_sets(data["label"].tolist() + known.tolist())
        self.choice, gold = np.split(sets, [len(data)])
        self.gold = gold_classes(known.index, gold, self.tasks) if len(gold) else None
        self._columns = self.members.tocsc()

    def project(self, subset: Sequence[int]) -> tuple[Votes, np.ndarray | sparse.csr_array]:
        """The answers as one choice among the subset's combinations, and what each one holds."""
        if len(subset) == len(self.labels):
            kind, holds = np.arange(self.members.shape[0]), self.members
        else:
            kind, holds = self._combinations(subset)
        gold = None if self.gold is None else np.where(self.gold < 0, -1, kind[self.gold])
        return Votes(self.task, self.worker, kind.take(self.choice), holds.shape[0], gold), holds

    def _combinations(self, subset: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        kind, holds = np.zeros(self.members.shape[0], np.intp), np.zeros((1, 0))
        ends, rows = self._columns.indptr, self._columns.indices
        for label in subset:
            kind *= 2
            kind[rows[ends[label] : ends[label + 1]]] += 1
            kind, used = compact(kind, 2 * len(holds))
            holds = np.column_stack([holds[used // 2], used % 2])
        return kind, holds


class SubsetAggregator(BaseEstimator):
    """A label's probability is its marginal, averaged over the subsets that hold it."""

    base_aggregator: Aggregator | None
    default_base: type[Aggregator]
    threshold: float

    def fit(self, data: pd.DataFrame, true_labels: TrueLabels = None) -> Self:
        """Each label of `data` and `true_labels` is a list; `[]` means that none apply."""
        base = self.default_base() if self.base_aggregator is None else self.base_aggregator
        if not isinstance(base, Aggregator):
            raise InputError(
                f"base_aggregator must be one of crowdtell's, such as GLAD(): {base!r}"
            )
        answers, model = SetAnswers(data, true_labels), clone(base)
        probas = np.zeros((len(answers.labels), len(answers.tasks)))
        fits = np.zeros((len(answers.labels), 1))
        self.n_iter_, self.converged_ = 0, True
        for subset in self._subsets(len(answers.labels)):
            votes, holds = answers.project(subset)
            beliefs = model._infer(votes)
            if votes.shortlisted:
                probas[subset] += (votes.by_class(beliefs) @ sparse.csr_array(holds)).toarray().T
            else:
                probas[subset] += holds.T @ beliefs
            fits[subset] += 1
            self.n_iter_ = max(self.n_iter_, model.n_iter_)
            self.converged_ &= model.converged_
        probas /= fits
        self.probas_ = pd.DataFrame(probas.T, answers.tasks, answers.labels, copy=False)
        if hasattr(self, "threshold"):
            chosen = sparse.csr_array(probas.T.round(DECIMALS) > self.threshold)
        else:
            chosen = answers.members[votes.winners(beliefs)]
        self.labels_ = pd.Series(as_lists(chosen, answers.labels), answers.tasks, name="agg_label")
        return self

    def fit_predict(self, data: pd.DataFrame, true_labels: TrueLabels = None) -> pd.Series:
        return self.fit(data, true_labels).labels_

    def fit_predict_proba(self, data: pd.DataFrame, true_labels: TrueLabels = None) -> pd.DataFrame:
        return self.fit(data, true_labels).probas_

    def _subsets(self, labels: int) -> list[list[int]]:
        raise NotImplementedError
