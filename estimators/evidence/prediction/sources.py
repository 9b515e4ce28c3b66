"""What may predict the answers to one question, as numbers by task."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from ...preparation.spelling import fold
from ..machines import Panel
from .logit import Term
from .ridge import Features, ridge

MACHINES, CLASSIFIER = "the machines' answers", "your predictions"
CONTENT = "the tasks' "  # and what of them
ONE_MACHINE = 8.0  # the precision of the prior on how far one machine differs from the rest
LEAST = 1e-3  # a classifier's probability


@dataclass(frozen=True)
class Sources:
    """features, predictions: as in `Content`, for this question's tasks."""

    panel: Panel
    features: dict[str, Features]
    predictions: pd.DataFrame | None

    def terms(
        self, outcomes: pd.Index, outcome: np.ndarray, targets: np.ndarray, known: np.ndarray
    ) -> dict[str, list[Term]]:
        """By source. `outcome` is each answer's position in `outcomes`, or -1."""
        terms = {}
        if self.panel.machine.any():
            terms[MACHINES] = self._machine_terms(outcome, targets, known)
        for name, features in self.features.items():
            if (predicted := ridge(features, targets, known)) is not None:
                terms[CONTENT + name] = [Term(predicted, 0, 0.02)]
        if (chances := self._classified(outcomes)) is not None:
            logs = np.log(chances.clip(LEAST))
            terms[CLASSIFIER] = [Term(logs - logs.mean(axis=1, keepdims=True)), Term(chances)]
        return terms

    def numbers(self, targets: np.ndarray, known: np.ndarray) -> dict[str, np.ndarray]:
        """By source, task by column: what a score may be a weighted sum of."""
        found = {}
        if (ratings := self._machine_ratings()) is not None:
            found[MACHINES] = np.column_stack([ratings, 3 * ratings.mean(axis=1)])
        for name, features in self.features.items():
            if (predicted := ridge(features, targets[:, None], known)) is not None:
                found[CONTENT + name] = 3 * predicted / predicted.std()
        if self.predictions is not None:
            found[CLASSIFIER] = (3 * (self.predictions - self.predictions.mean())).fillna(0).values
        return found

    def _machine_terms(
        self, outcome: np.ndarray, targets: np.ndarray, known: np.ndarray
    ) -> list[Term]:
        """Their vote counts once, so that ten machines that agree say no more than one."""
        panel, shape = self.panel, targets.shape
        votes = []
        for rows in panel.by_machine.values():
            rows = rows[outcome[rows] >= 0]
            places = panel.question.task[rows], outcome[rows]
            votes.append(sparse.csr_array((np.ones(len(rows)), places), shape))
        voters = panel.by_task(panel.machine).clip(1)[:, None]
        share = sparse.csr_array(sum(votes[1:], votes[0]) / voters)
        terms = [Term(share, 1 + np.log(shape[1]) / 2), Term(share.sqrt(), 0, 1)]
        terms += [Term(vote, 0, ONE_MACHINE) for vote in votes]
        # Machines may take one label for another, or spell it in their own way.
        if (translated := ridge(self._machine_answers(), targets, known)) is not None:
            terms.append(Term(translated, 0, 4))
        if (ratings := self._machine_ratings()) is not None:
            place = np.arange(shape[1]) - (shape[1] - 1) / 2
            terms.append(Term(np.outer(ratings.mean(axis=1), place)))
            terms += [Term(np.broadcast_to(place**power, shape)) for power in (1, 2)]
            terms += [Term(np.outer(each, place), 0, 2 * ONE_MACHINE) for each in ratings.T]
        return terms

    def _machine_answers(self) -> sparse.csr_array:
        """Task by machine and answer."""
        question, rows = self.panel.question, np.flatnonzero(self.panel.machine)
        column = pd.factorize(question.worker[rows] * question.distinct + question.answer[rows])[0]
        values = np.full(len(rows), len(self.panel.by_machine) ** -0.5 / 2)
        shape = question.tasks, column.max() + 1
        return sparse.csr_array((values, (question.task[rows], column)), shape)

    def _machine_ratings(self) -> np.ndarray | None:
        """Task by machine, standardized. A missing rating is the mean of the task's others."""
        panel = self.panel
        if panel.values is None or not panel.by_machine:
            return None
        ratings = np.full((panel.question.tasks, len(panel.by_machine)), np.nan)
        for column, rows in enumerate(panel.by_machine.values()):
            ratings[panel.question.task[rows], column] = panel.values[rows]
        table = pd.DataFrame(ratings)
        table = (table - table.mean()) / table.std().where(lambda spread: spread > 0)
        of_others = table.mean(axis=1).to_numpy()[:, None]
        return np.nan_to_num(np.where(table.isna(), of_others, table))

    def _classified(self, outcomes: pd.Index) -> np.ndarray | None:
        """The user's probabilities, with 0 for a label that they lack."""
        if self.predictions is None:
            return None
        column = {fold(name): name for name in self.predictions.columns}
        names = [column.get(fold(label)) for label in outcomes]
        chances = self.predictions.reindex(columns=names).to_numpy(float, copy=True)
        missing = np.isnan(chances).all(axis=0)
        if missing.all():
            return None
        if missing.sum() == 1:  # as where only the positive class is given
            chances[:, missing] = (1 - chances[:, ~missing].sum(axis=1, keepdims=True)).clip(0)
        return np.nan_to_num(chances)
