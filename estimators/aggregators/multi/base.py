"""What the multi-select aggregators share: single-choice fits on subsets of the labels."""

from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone

from crowdtell.schema import InputError

from ...sets import as_lists
from ..gold import TrueLabels
from ..single.base import Aggregator, Labeller
from ..votes import TINY, Votes
from .answers import SetAnswers


class SetAggregator(Labeller):
    """Every label, given or true, is a list, and `[]` means that none apply.

    `probas_` holds each label's own probability, so a row need not add up to 1.
    """

    base_aggregator: Aggregator | None
    default_base: type[Aggregator]

    @cached_property
    def priors_(self) -> pd.Series:
        """The share of tasks that have each label."""
        return self.probas_.mean().rename("prior")

    @cached_property
    def skills_(self) -> pd.Series:
        """The share of each worker's (task, label) decisions that are right."""
        answers, probas = self._answers, self.probas_.to_numpy()
        answer, label = answers.members[answers.choice].nonzero()
        wrong = probas.sum(axis=1)[answers.task]
        wrong += np.bincount(answer, 1 - 2 * probas[answers.task[answer], label], len(wrong))
        decisions = np.bincount(answers.worker) * max(len(answers.labels), 1)
        skills = 1 - np.bincount(answers.worker, wrong) / decisions
        return pd.Series(skills, answers.workers, name="skill")

    def _choose(self, answers: SetAnswers, model: Aggregator) -> sparse.csr_array:
        """The labels (columns) of each task (rows). Sets `n_iter_` and `converged_`."""
        raise NotImplementedError

    def _base(self) -> Aggregator:
        base = self.default_base() if self.base_aggregator is None else self.base_aggregator
        if not isinstance(base, Aggregator):
            raise InputError(
                "base_aggregator must be one of crowdtell's single-choice aggregators, "
                f"such as GLAD(), not {base!r}"
            )
        return clone(base)

    def _label(self, data: pd.DataFrame, true_labels: TrueLabels) -> pd.Series:
        model, answers = self._base(), SetAnswers(data, true_labels)
        self._answers, self._labels = answers, answers.labels
        return self._as_series(self._choose(answers, model))

    def _as_series(self, chosen: sparse.csr_array) -> pd.Series:
        return pd.Series(as_lists(chosen, self._labels), self._answers.tasks, name="agg_label")


class ThresholdAggregator(SetAggregator):
    """A task gets each label whose marginal, averaged over its subsets, is above `threshold`."""

    threshold: float

    def labels_above(self, threshold: float) -> pd.Series:
        """The fitted labels at another threshold."""
        return self._as_series(self._above(threshold))

    def label_subsets(self, labels: int) -> list[list[int]]:
        """Among so many labels, the positions of those that each fit takes together."""
        raise NotImplementedError

    def _choose(self, answers: SetAnswers, model: Aggregator) -> sparse.csr_array:
        _check(self.threshold)
        totals = np.zeros((len(answers.labels), len(answers.tasks)))
        fits = np.zeros((len(answers.labels), 1))
        self.n_iter_, self.converged_ = 0, True
        for subset in self.label_subsets(len(answers.labels)):
            votes, holds = answers.project(subset, model.most_cells)
            totals[subset] += marginals(votes, model._infer(votes), holds)
            fits[subset] += 1
            self.n_iter_ = max(self.n_iter_, model.n_iter_)
            self.converged_ &= model.converged_
        totals /= fits
        self._marginals = totals.clip(max=1, out=totals).T
        return self._above(self.threshold)

    def _above(self, threshold: float) -> sparse.csr_array:
        _check(threshold)
        return sparse.csr_array(self._marginals > threshold + TINY)  # rounding settles no tie

    def _probas(self) -> np.ndarray:
        return self._marginals


def marginals(votes: Votes, beliefs: np.ndarray, holds: sparse.csr_array) -> np.ndarray:
    """Label by task: the total belief in the combinations that hold the label."""
    if votes.shortlisted:
        return (votes.by_class(beliefs) @ sparse.csr_array(holds)).toarray().T
    return holds.T @ beliefs


def _check(threshold: float) -> None:
    if not 0 <= threshold <= 1:
        raise InputError(f"threshold must be from 0 to 1, not {threshold!r}")
