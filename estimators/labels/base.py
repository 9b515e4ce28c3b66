"""What every single-choice aggregator shares."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from numbers import Integral
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from crowdtell.schema import InputError

from ..encoding import encode
from ..gold import TrueLabels, gold_classes, match_gold, with_gold_labels
from .votes import Votes

TINY = 1e-10

Steps = Iterator[tuple[np.ndarray, float]]


class Aggregator(BaseEstimator):
    """A subclass writes `_infer`. Results other than `labels_` become tables when first read."""

    def fit(self, data: pd.DataFrame, true_labels: TrueLabels = None) -> Self:
        """Count every row of `data`. `true_labels`, by task, fixes those tasks' labels."""
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        answers = encode(data)
        self._tasks, self._workers, self._labels = answers.tasks, answers.workers, answers.labels
        gold = None
        if true_labels is not None:
            known = match_gold(true_labels, self._tasks)
            self._labels = with_gold_labels(self._labels, pd.Index(known))
            gold = gold_classes(known.index, self._labels.get_indexer(pd.Index(known)), self._tasks)
        self._votes = Votes(answers.task, answers.worker, answers.label, len(self._labels), gold)
        self._beliefs = self._infer(self._votes)
        winners = self._labels.array.take(self._votes.winners(self._beliefs))
        self.labels_ = pd.Series(winners, self._tasks, name="agg_label", copy=False)
        return self

    def fit_predict(self, data: pd.DataFrame, true_labels: TrueLabels = None) -> pd.Series:
        return self.fit(data, true_labels).labels_

    def fit_predict_proba(self, data: pd.DataFrame, true_labels: TrueLabels = None) -> pd.DataFrame:
        return self.fit(data, true_labels).probas_

    @cached_property
    def probas_(self) -> pd.DataFrame:
        """The probability of each label (columns) for each task (rows)."""
        probas = self._votes.by_class(self._beliefs).toarray()
        return pd.DataFrame(probas, self._tasks, self._labels, copy=False)

    @cached_property
    def priors_(self) -> pd.Series:
        """The share of tasks that have each label."""
        return pd.Series(self._votes.priors(self._beliefs), self._labels, name="prior")

    @cached_property
    def skills_(self) -> pd.Series:
        """The share of each worker's answers that are right."""
        votes = self._votes
        skills = votes.by_worker(votes.right(self._judged())) / votes.by_worker()
        return pd.Series(skills, self._workers, name="skill")

    @cached_property
    def errors_(self) -> pd.DataFrame:
        """How often each worker gives a label (rows) to tasks of each true label (columns)."""
        _, worker, label = self._votes.pairs
        rows = pd.MultiIndex(
            [self._workers, self._labels], [worker, label], names=["worker", "label"]
        )
        return pd.DataFrame(self._errors(), rows, self._labels, copy=False)

    def _infer(self, votes: Votes) -> np.ndarray:
        """Beliefs about each task's candidates. Sets `n_iter_` and `converged_`."""
        raise NotImplementedError

    def _judged(self) -> np.ndarray:
        """The beliefs that workers are measured against."""
        return self._beliefs

    def _errors(self) -> np.ndarray:
        from scipy import sparse

        votes = self._votes
        pair, worker, _ = votes.pairs
        given = sparse.csr_array((np.ones(len(pair)), (pair, votes.task)))
        counts = (given @ votes.by_class(self._judged())).toarray() + TINY
        counts /= np.add.reduceat(counts, np.searchsorted(worker, np.arange(votes.workers)))[worker]
        return counts


class EMAggregator(Aggregator):
    """A subclass writes `_steps`. Fitting ends when the objective gains under `tol` an answer."""

    def __init__(self, n_iter: int = 100, tol: float = 1e-5) -> None:
        self.n_iter = n_iter
        self.tol = tol

    def _steps(self, votes: Votes) -> Steps:
        """After each round of EM, the beliefs and the objective, which never falls."""
        raise NotImplementedError

    def _infer(self, votes: Votes) -> np.ndarray:
        if not isinstance(self.n_iter, Integral) or self.n_iter < 1:
            raise InputError(f"n_iter must be a whole number, 1 or more, not {self.n_iter!r}")
        history = [-np.inf]
        for step in islice(self._steps(votes), self.n_iter):
            beliefs, objective = step
            history.append(float(objective) / len(votes.task))
            self.converged_ = abs(history[-1] - history[-2]) < self.tol
            if self.converged_:
                break
        self.loss_history_, self.n_iter_ = history[1:], len(history) - 1
        return beliefs
