"""One question's prediction, and what it changes in the labels that people alone give."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import ndtr

from ...constants import FEW, SIGNIFICANT
from ...encoding import one_hot
from ...kinds import Labelling
from ...kinds.base import REVIEW_BELOW
from .logit import choice_probabilities
from .lone import SHOWN, some_are_guesses, with_guesses, workers_differ
from .pooling import best_power, keep_ahead, pooled
from .ridge import ridge
from .scores import Normal, predicted_scores
from .sources import MACHINES, Sources

MOST_CELLS = 12_000_000  # tasks times labels


class Predictor:
    """Arrays have a row for each of the panel's tasks; `own` has those of people's labelling.

    outcomes, probabilities: the labels, people's first, and the chance of each; or None.
    scores: on the question's scale, or None.
    used: the sources that predicted people's answers, as phrases. If empty, no label changes.
    obstacle: the limit that kept the labels from being predicted, as a phrase, if any did.
    """

    def __init__(
        self, sources: Sources, labels: pd.Series, people: Labelling, own: np.ndarray
    ) -> None:
        self.panel = panel = sources.panel
        self.own, self.used, self.obstacle = own, list[str](), ""
        self.outcomes = people.question.shared_labels
        self.probabilities: np.ndarray | None = None
        self.scores: Normal | None = None
        self._independent = panel.by_task(panel.independent)
        known = (self._independent > 0) | (panel.question.gold >= 0)
        self._checked = ((self._independent > 1) | (panel.question.gold >= 0)).sum() >= FEW
        self._people_err, self._lone = False, (np.zeros(0, np.intp), np.zeros((0, 0)))
        if known.sum() < FEW:
            return
        if self.outcomes is not None:
            self._predict_labels(sources, labels, people, known)
        if people.question.scale is not None:
            self._predict_scores(sources, people, known)

    def sure_by_machines(self) -> np.ndarray:
        """The confidence, among people's tasks, of those that would have needed no person."""
        if self.probabilities is None or MACHINES not in self.used:
            return np.zeros(0)
        confidence = self.probabilities[self.own].max(axis=1)
        return confidence[confidence >= REVIEW_BELOW]

    def revise(self, people: Labelling) -> Labelling:
        """Gold stands, and so do people who agree. A machine that a person saw counts only once."""
        question = people.question
        if not self.used or question.opinion:
            return people
        free = (question.gold < 0) & (self._independent[self.own] > 0)
        if MACHINES in self.used:
            free &= self._independent[self.own] == question.answers
        lone = question.answers == 1
        stands = np.where(lone, not (self._checked or self._people_err), self._unanimous())
        if self.scores is not None:
            people = self._with_scores(people, self.scores, free & ~stands)
        if self.probabilities is not None and people.probabilities is not None:
            people = self._with_labels(people, self.probabilities[self.own], free, stands)
        return people

    def _predict_labels(
        self, sources: Sources, labels: pd.Series, people: Labelling, known: np.ndarray
    ) -> None:
        panel, outcomes = self.panel, self.outcomes
        assert outcomes is not None
        if people.question.scale is None:  # machines may know a label that people have yet to meet
            others = labels[panel.machine].value_counts(sort=False).sort_index(key=_as_text)
            others = others.drop(outcomes, errors="ignore").nlargest(10 * FEW)
            self.outcomes = outcomes = outcomes.append(others.index) if len(others) else outcomes
        tasks = panel.question.tasks
        self.obstacle = _obstacle(tasks, len(outcomes))
        if self.obstacle or len(outcomes) < 2:
            return
        self._outcome = outcomes.get_indexer(pd.Index(labels))
        targets = self._targets(people, len(outcomes))
        known = known & (targets.sum(axis=1) > 0)
        if known.sum() < FEW:
            return
        terms = sources.terms(outcomes, self._outcome, targets, known)
        if not terms:
            return
        chances = choice_probabilities([x for own in terms.values() for x in own], targets, known)
        self.probabilities = chances
        gain = (targets * np.log(chances / targets[known].mean(axis=0).clip(1e-9)))[known].sum(1)
        if gain.sum() > SIGNIFICANT * np.sqrt(len(gain)) * gain.std() + SHOWN:
            self.used = list(terms)
            if not self._checked and not people.question.opinion:
                self._check_lone_answers(chances)

    def _targets(self, people: Labelling, labels: int) -> np.ndarray:
        """People's beliefs where they rest on checks, and otherwise the shares of their answers."""
        panel, question = self.panel, people.question
        targets, rows = np.zeros((panel.question.tasks, labels)), self._independent_rows()
        np.add.at(targets, (panel.question.task[rows], self._outcome[rows]), 1)
        if people.probabilities is not None and not question.opinion:
            believed = _dense(people.probabilities, labels)
            pure = self._independent[self.own] == question.answers
            taken = (pure & self._checked) | (question.gold >= 0)
            targets[self.own[taken]] = believed[taken]
        return targets / targets.sum(axis=1, keepdims=True).clip(1e-9)

    def _independent_rows(self) -> np.ndarray:
        return np.flatnonzero(self.panel.independent & (self._outcome >= 0))

    def _check_lone_answers(self, chances: np.ndarray) -> None:
        """Machines share their mistakes, so a person who differs from all of them may be right.
        Only content can show, by itself, answers that are no more than guesses."""
        question, rows = self.panel.question, self._independent_rows()
        rows = rows[self._independent[question.task[rows]] == 1]
        if len(rows) < FEW:
            return
        given = one_hot(self._outcome[rows], chances.shape[1]).toarray()
        evidence = chances[question.task[rows]], given, question.worker[rows]
        self._lone = self.own.searchsorted(question.task[rows]), with_guesses(*evidence)
        self._people_err = workers_differ(*evidence) or (
            MACHINES not in self.used and some_are_guesses(*evidence[:2])
        )

    def _predict_scores(self, sources: Sources, people: Labelling, known: np.ndarray) -> None:
        scored, targets = Normal.of(people), np.full(len(known), np.nan)
        targets[self.own] = np.where(known[self.own], scored.measurement().mean, np.nan)
        known = np.isfinite(targets)
        numbers = sources.numbers(np.nan_to_num(targets), known) if known.sum() >= FEW else {}
        if not numbers:
            return
        features = np.column_stack(list(numbers.values()))
        features = (features - features[known].mean(axis=0)) / 3
        predicted = ridge(features, np.nan_to_num(targets)[:, None], known)
        if predicted is not None:
            self.scores = predicted_scores(predicted[:, 0] + np.nanmean(targets), scored, self.own)
            self.used = self.used or list(numbers)

    def _unanimous(self) -> np.ndarray:
        panel, people = self.panel, ~self.panel.machine
        agreeing = panel.alike(people) == panel.by_task(people)[panel.question.task]
        return panel.by_task(people & agreeing)[self.own] > 0

    def _with_scores(self, people: Labelling, predicted: Normal, free: np.ndarray) -> Labelling:
        question, scale, before = people.question, people.question.scale, Normal.of(people)
        assert scale is not None
        free = free & np.isfinite(before.mean)
        both = before.measurement().times(Normal(*(each[self.own] for each in predicted)))
        columns = people.columns | {
            name: np.where(free, values, people.columns[name])
            for name, values in both.columns(scale.low, scale.high).items()
        }
        if self.outcomes is not None:
            return replace(people, columns=columns)
        chosen, confidence = people.chosen.copy(), people.confidence.copy()
        chosen[free] = question.choose(columns["score"][free])
        confidence[free] = 2 * ndtr(scale.tolerance / np.sqrt(both.variance[free])) - 1
        return replace(people, chosen=chosen, confidence=confidence, columns=columns)

    def _with_labels(
        self, people: Labelling, predicted: np.ndarray, free: np.ndarray, stands: np.ndarray
    ) -> Labelling:
        question, outcomes = people.question, people.question.shared_labels
        assert people.probabilities is not None
        assert outcomes is not None
        before = _dense(people.probabilities, len(outcomes))
        label = outcomes.get_indexer(pd.Index(question.decode(people.chosen)))
        predicted, free = predicted[:, : len(outcomes)], free & (label >= 0)
        if self._checked:
            rows = self._independent_rows()
            task = self.own.searchsorted(self.panel.question.task[rows])
            answers = task, self.panel.question.worker[rows], self._outcome[rows]
            gold = np.where(question.gold < 0, -1, label)
            beliefs = pooled(before, predicted, best_power(before, predicted, answers, gold))
            beliefs[stands] = keep_ahead(beliefs[stands], label[stands])
        else:
            tasks, believed = self._lone
            beliefs = before.copy()
            beliefs[tasks] = believed[:, : len(outcomes)].reshape(-1, len(outcomes))
            free = free & np.isin(np.arange(len(free)), tasks)
        beliefs[~free] = before[~free]
        label = np.where(stands | ~free, label, beliefs.argmax(axis=1))
        chosen = people.chosen.copy()
        chosen[free] = question.choose(label[free])
        confidence = np.where(free, beliefs[np.arange(len(label)), label], people.confidence)
        likeliest = {"predicted": np.asarray(outcomes)[predicted.argmax(axis=1)]}
        return replace(
            people,
            chosen=chosen,
            confidence=confidence,
            columns=people.columns | (likeliest if question.scale is None else {}),
            probabilities=sparse.csr_array(beliefs),
        )


def _obstacle(tasks: int, labels: int) -> str:
    if tasks * labels > MOST_CELLS:
        return f"{tasks:,} tasks times {labels:,} labels is over the limit of {MOST_CELLS:,}"
    return "there are fewer than two tasks for each label" if tasks < 2 * labels else ""


def _dense(probabilities: sparse.csr_array, labels: int) -> np.ndarray:
    """What a task's listed labels leave over is shared among the others."""
    dense = np.zeros((probabilities.shape[0], labels))
    dense[:, : probabilities.shape[1]] = probabilities.toarray()
    rest, unlisted = (1 - dense.sum(axis=1, keepdims=True)).clip(0), dense == 0
    return dense + rest * unlisted / unlisted.sum(axis=1, keepdims=True).clip(1)


def _as_text(labels: pd.Index) -> pd.Index:
    return labels.map(str)
