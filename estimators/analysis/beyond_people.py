"""People's labels, joined with what machines and content add, over all of a job's tasks."""

from collections.abc import Hashable
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from crowdtell.schema import InputError

from ..evidence.machines import NO_MACHINES, Panel, describe_machines
from ..evidence.machines.reference import agrees_with_people
from ..evidence.prediction import Content, Predictor
from ..evidence.prediction.content import Tell
from ..evidence.prediction.sources import CLASSIFIER, CONTENT, Sources
from ..job import Job
from ..kinds import Labelling, Question
from ..phrases import count, quote
from .authorship import Authorship
from .machine_labels import Unanswered, label_unanswered


class BeyondPeople:
    """Without machines or content, this changes nothing.

    job: the people's job, with the items that only machines answered among its `items`.
    labellings: of the items that people answered; as they came, unless this `revises` them.
    unanswered: the labels of those items.
    ranked: for their rankings alone, the questions that compare items and that no person answered.
    """

    def __init__(
        self,
        authorship: Authorship,
        job: Job,
        labellings: list[Labelling],
        content: Content,
        tell: Tell,
        revises: bool,
    ) -> None:
        self._revises = revises
        self._authorship, self._everyone = authorship, authorship.everyone or job
        self._position = (
            self._everyone.items.get_indexer(job.items) if authorship.everyone else None
        )
        self.job = self._among_all(job)
        self._opinions = {name for q in job.questions if q.opinion for name in q.names}
        self._predictors: dict[Hashable, Predictor] = {}
        self._panels: list[Panel] = []
        self._right: list[np.ndarray] = []
        self.unanswered: list[Unanswered] = []
        self.ranked: list[Labelling] = []
        self.notes: list[str] = []
        self._by_people = [self._placed(each) for each in labellings]
        if authorship.everyone or content.given:
            self._learn(content, tell)
        self.labellings = self.revise(self._by_people)

    @property
    def sources(self) -> list[str]:
        """What predicted people's answers, as phrases."""
        return list(dict.fromkeys(x for each in self._predictors.values() for x in each.used))

    def revise(self, labellings: list[Labelling]) -> list[Labelling]:
        """They are of the questions of `job`."""
        revised = []
        for each in labellings:
            predictor = self._predictors.get(tuple(each.question.names))
            revised.append(predictor.revise(each) if self._revises and predictor else each)
        return revised

    def summary(self, epsilon: float) -> dict[str, Any]:
        """Nothing for a job with neither machines nor content that predicts."""
        figures: dict[str, Any] = {"predicted_from": self.sources} if self.sources else {}
        if self._authorship.everyone:
            figures["machines"] = {
                "answers": int(self._authorship.machine.sum()),
                "labels": sum(len(each.table) for each in self.unanswered),
                "epsilon": epsilon,
                **self._savings(),
            }
        return figures

    def machines(self, epsilon: float) -> pd.DataFrame:
        if not 0 <= epsilon < 1:
            raise InputError(f"epsilon is a share of tasks, such as 0.1, and not {epsilon}")
        if not self._authorship.everyone:
            return NO_MACHINES.copy()
        return describe_machines(self._panels, self._right, self._everyone.workers, epsilon)

    def _savings(self) -> dict[str, float | None]:
        """The share of labels that need no person, and their expected accuracy. Where people
        answered every task, it is what could have been saved."""
        tables = (each.table for each in self.unanswered)
        sure = [
            x["confidence"][~(x["needs_review"] | x["gold"])].dropna().to_numpy() for x in tables
        ]
        sure = sure or [each.sure_by_machines() for each in self._predictors.values()]
        confidence = np.concatenate([np.zeros(0), *sure])
        return {
            "saved": len(confidence) / len(self.job.items),
            "saved_accuracy": float(confidence.mean()) if len(confidence) else None,
        }

    def _among_all(self, job: Job) -> Job:
        if self._position is None:
            return job
        wider = copy(job)
        wider.items, wider.tasks = self._everyone.items, self._everyone.tasks
        wider.item = self._position[job.item]
        wider.questions = [replace(q, items=self._position[q.items]) for q in job.questions]
        return wider

    def _placed(self, labelling: Labelling) -> Labelling:
        if self._position is None:
            return labelling
        question = labelling.question
        return replace(labelling, question=replace(question, items=self._position[question.items]))

    def _learn(self, content: Content, tell: Tell) -> None:
        everyone, authorship = self._everyone, self._authorship
        matches, values = self._people_alone()
        by_names = {tuple(each.question.names): each for each in self._by_people}
        task = pd.factorize(everyone.items.get_level_values(0))[0]
        for panel in authorship.panels(everyone):
            question = panel.question
            rows, names = question.rows, tuple(question.names)
            labels, predictor = everyone.answers["label"].iloc[rows], None
            where = "" if question.name is None else f" of {quote(question.name)}"
            if (people := by_names.get(names)) and self._is_worth_predicting(people.question):
                tell("Reading the content")
                sources = Sources(panel, *content.of(task[question.items]))
                tell(f"Learning to predict the answers{where}")
                own = question.items.searchsorted(people.question.items)
                self._predictors[names] = predictor = Predictor(sources, labels, people, own)
            if authorship.everyone:
                right = agrees_with_people(panel, matches[rows], values[question.items])
                self._panels.append(panel)
                self._right.append(right)
                if question.ranks and names not in by_names:
                    self.ranked.append(question.tally())
                    self.notes.append(
                        f"The ranking{where} is the machines' own. Its intervals cannot allow for "
                        "a bias that they share."
                    )
                opinion = question.name in self._opinions
                self.unanswered += label_unanswered(
                    panel, labels, right, predictor, authorship.gold_of, opinion
                )
        factual = [each.table.index[~each.table["opinion"]] for each in self.unanswered]
        self.job.by_machines = np.concatenate([self.job.by_machines, *factual])
        self._explain(content)

    def _is_worth_predicting(self, question: Question) -> bool:
        possible = question.scale is not None or question.shared_labels is not None
        useful = self._authorship.everyone is not None or (self._revises and not question.opinion)
        return possible and useful and not question.mixed

    def _people_alone(self) -> tuple[np.ndarray, np.ndarray]:
        """By answer, whether it is a person's and its task's label; by item, a rating's label."""
        matches = np.zeros(len(self._authorship.machine), bool)
        values = np.full(len(self.job.items), np.nan)
        rows = np.flatnonzero(~self._authorship.machine)
        for each in self._by_people:
            matches[rows[each.question.rows]] = each.matches
            if each.question.scale is not None:
                values[each.question.items] = each.question.values_of(each.chosen)
        return matches, values

    def _explain(self, content: Content) -> None:
        if (used := self.sources) and self._revises:
            self.notes.append(
                f"Used {' and '.join(used)} as far as they predict people's answers. They "
                "overrule no people who agree, and count against no worker."
                + " --no-content leaves the tasks' content out."
                * any(CONTENT in x for x in used)
            )
        if content.predictions is not None and CLASSIFIER not in used:
            self.notes.append(
                "Did not use the predictions: they must predict 20 or more choices or ratings."
            )
        if tasks := sum(len(each.table) for each in self.unanswered):
            unknown = sum(int(each.table["confidence"].isna().sum()) for each in self.unanswered)
            self.notes.append(f"Only machines answered for {count(tasks, 'label')}.")
            if unknown:
                self.notes.append(
                    f"The accuracy of {count(unknown, 'label')} is unknown. Machines share their "
                    "mistakes, so only people's answers or gold can check them."
                )
