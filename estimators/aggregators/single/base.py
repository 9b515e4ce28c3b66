"""What every aggregator shares."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from numbers import Integral
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from crowdtell.schema import InputError

from ...encoding import encode, incidence
from ...machines import without_marked
from ..gold import TrueLabels, gold_by_position, gold_classes, with_gold_labels
from ..votes import TINY, Votes

Steps = Iterator[tuple[np.ndarray, float]]


class Labeller(BaseEstimator):
    """A table of `task`, `worker` and `label` in; `labels_` by task out.

    The other results become tables when they are first read, as some are large.
    """

    _labels: pd.Index

    def fit(self, data: pd.DataFrame, true_labels: TrueLabels = None) -> Self:
        """Count every row but machines'. `true_labels`, by task, fixes those tasks' labels."""
        for result in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, result)
        self.labels_ = self._label(without_marked(data), true_labels)
        return self

    def fit_predict(self, data: pd.DataFrame, true_labels: TrueLabels = None) -> pd.Series:
        """Fit, and return the label of each task."""
        return self.fit(data, true_labels).labels_

    def fit_predict_proba(self, data: pd.DataFrame, true_labels: TrueLabels = None) -> pd.DataFrame:
        """Fit, and return the probability of each label (columns) for each task (rows)."""
        return self.fit(data, true_labels).probas_

    @cached_property
    def probas_(self) -> pd.DataFrame:
        """The probability of each label (columns) for each task (rows)."""
        check_is_fitted(self)
        return pd.DataFrame(self._probas(), self.labels_.index, self._labels, copy=False)

    def _label(self, data: pd.DataFrame, true_labels: TrueLabels) -> pd.Series:
        raise NotImplementedError

    def _probas(self) -> np.ndarray:
        raise NotImplementedError


class Aggregator(Labeller):
    """For single-choice questions. A subclass writes `_infer`."""

    most_cells = 2**24  # of tasks times classes, past which `Votes` may shortlist the candidates

    @cached_property
    def priors_(self) -> pd.Series:
        """The share of tasks that have each label."""
        return pd.Series(self._votes.priors(self._beliefs), self._labels, name="prior")

    @cached_property
    def skills_(self) -> pd.Series:
        """The share of each worker's answers that are right."""
        votes = self._votes
        skills = votes.by_worker(votes.right(self._reference_beliefs())) / votes.by_worker()
        return pd.Series(skills, self._workers, name="skill")

    @cached_property
    def errors_(self) -> pd.DataFrame:
        """How often each worker gives a label (rows) to tasks of each true label (columns)."""
        votes = self._votes
        pair, worker, label = votes.pairs
        given = incidence(pair, votes.task, (len(worker), votes.tasks))
        rates = (given @ votes.by_class(self._reference_beliefs())).toarray()
        rates += TINY
        rates /= np.add.reduceat(rates, np.searchsorted(worker, range(votes.workers)))[worker]
        rows = pd.MultiIndex.from_arrays([self._workers[worker], self._labels[label]])
        return pd.DataFrame(rates, rows, self._labels, copy=False)

    def sparse_probas(self) -> tuple[pd.Index, sparse.csr_array]:
        """The columns and cells of `probas_`, which with thousands of labels is large."""
        return self._labels, sparse.csr_array(self._votes.by_class(self._beliefs))

    def _infer(self, votes: Votes) -> np.ndarray:
        """Beliefs about each task's candidates. Sets `n_iter_` and `converged_`."""
        raise NotImplementedError

    def _winners(self, votes: Votes, beliefs: np.ndarray) -> np.ndarray:
        return votes.winners(beliefs)

    def _reference_beliefs(self) -> np.ndarray:
        """The beliefs that workers are measured against."""
        return self._beliefs

    def _label(self, data: pd.DataFrame, true_labels: TrueLabels) -> pd.Series:
        answers, gold = encode(data), None
        self._workers, self._labels = answers.workers, answers.labels
        if true_labels is not None:
            known = gold_by_position(true_labels, answers.tasks, answers.workers)
            self._labels, classes = with_gold_labels(self._labels, known)
            gold = gold_classes(known.index, classes, answers.tasks)
        self._votes = Votes(
            answers.task, answers.worker, answers.label, len(self._labels), gold, self.most_cells
        )
        self._beliefs = self._infer(self._votes)
        self._chosen = self._winners(self._votes, self._beliefs)
        labels = self._labels.array.take(self._chosen)
        return pd.Series(labels, answers.tasks, name="agg_label", copy=False)

    def _probas(self) -> np.ndarray:
        votes, beliefs = self._votes, self._beliefs
        probas = votes.by_class(beliefs).toarray() if votes.shortlisted else beliefs.T.copy()
        # Lift the winner of a tie by the last bit, so that `idxmax` agrees with `labels_`.
        tied = np.flatnonzero(probas.argmax(axis=1) != self._chosen)
        probas[tied, self._chosen[tied]] = np.nextafter(probas[tied].max(axis=1), 1)
        return probas


class EMAggregator(Aggregator):
    """A subclass writes `_steps`. Fitting ends when a step gains less than `tol` an answer."""

    def __init__(self, n_iter: int = 100, tol: float = 1e-4) -> None:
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
            self.converged_ = bool(abs(history[-1] - history[-2]) < self.tol)
            if self.converged_:
                break
        self.loss_history_, self.n_iter_ = history[1:], len(history) - 1
        if beliefs.dtype == np.float32:
            beliefs = beliefs.astype(float)
            beliefs /= beliefs.sum(axis=0)
        return beliefs
