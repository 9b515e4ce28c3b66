"""People's labels, joined with what machines and content add, over all of a job's tasks."""

from collections.abc import Hashable
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from crowdtell.schema import InputError

from ..evidence.machines import NO_MACHINES, Panel, describe_machines
from ..evidence.machines.reference import Reference, check_machines
from ..evidence.prediction import Content, Predictor
from ..evidence.prediction.content import Tell
from ..evidence.prediction.sources import CLASSIFIER, CONTENT, Sources
from ..job import Job
from ..kinds import Labelling, Question
from ..phrases import count, quote
from .authorship import Authorship
from .machine_labels import Unanswered, label_unanswered

MOST_NAMED = 10  # machines, in a note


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
        self._credits: list[np.ndarray] = []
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
        return describe_machines(self._panels, self._credits, self._everyone.workers, epsilon)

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
        everyone, reference = self._everyone, self._people_alone()
        by_names = {tuple(each.question.names): each for each in self._by_people}
        task = pd.factorize(everyone.items.get_level_values(0))[0]
        for panel in self._authorship.panels(everyone):
            question, names = panel.question, tuple(panel.question.names)
            people = by_names.get(names)
            if people and self._is_worth_predicting(people.question):
                tell("Reading the content")
                sources = Sources(panel, *content.of(task[question.items]))
                tell(f"Learning to predict the answers{_where(question)}")
                own = question.items.searchsorted(people.question.items)
                self._predictors[names] = Predictor(sources, self._labels(panel), people, own)
            if self._authorship.everyone:
                self._add_machines(panel, reference)
                if question.ranks and panel.machine.any():
                    self._rank(question, by_people=people is not None)
        factual = [each.table.index[~each.table["opinion"]] for each in self.unanswered]
        self.job.by_machines = np.concatenate([self.job.by_machines, *factual])
        self._explain(content)

    def _labels(self, panel: Panel) -> pd.Series:
        return self._everyone.answers["label"].iloc[panel.question.rows]

    def _add_machines(self, panel: Panel, whole: Reference) -> None:
        """Their record on one question, and their labels for the tasks that no person answered."""
        question, items = panel.question, panel.question.items
        reference = Reference(whole.matches[question.rows], whole.label[items], whole.score[items])
        record = check_machines(panel, reference)
        self._panels.append(panel)
        self._credits.append(record.credit)
        self.unanswered += label_unanswered(
            panel,
            self._labels(panel),
            record.right,
            self._predictors.get(tuple(question.names)),
            self._authorship.gold_of,
            question.name in self._opinions,
        )
        notable = question.scale.tolerance / 2 if question.scale else 0
        biases = [
            f"{quote(self._everyone.workers[machine])} {bias:+.2g}"
            for machine, bias in record.bias.items()
            if abs(bias) > notable
        ]
        if biases:
            self.notes.append(
                f"Some machines' ratings{_where(question)} are higher or lower than people's: "
                f"{', '.join(biases[:MOST_NAMED])}. Their accuracy allows for that."
            )

    def _rank(self, question: Question, by_people: bool) -> None:
        if by_people:
            self.notes.append(
                f"The ranking{_where(question)} is from people's answers alone, and leaves out "
                "items that only machines compared. For the machines' own ranking, analyze their "
                "answers by themselves."
            )
        else:
            self.ranked.append(question.tally())
            self.notes.append(
                f"The ranking{_where(question)} is the machines' own. Its intervals cannot allow "
                "for a bias that they share."
            )

    def _is_worth_predicting(self, question: Question) -> bool:
        possible = question.scale is not None or question.shared_labels is not None
        useful = self._authorship.everyone is not None or (self._revises and not question.opinion)
        return possible and useful and not question.mixed

    def _people_alone(self) -> Reference:
        """Over all answers and items."""
        matches = np.zeros(len(self._authorship.machine), bool)
        label, score = np.full((2, len(self.job.items)), np.nan)
        rows = np.flatnonzero(~self._authorship.machine)
        for each in self._by_people:
            matches[rows[each.question.rows]] = each.matches
            if each.question.scale is not None:
                label[each.question.items] = each.question.values_of(each.chosen)
                score[each.question.items] = each.columns["score"]
        return Reference(matches, label, score)

    def _explain(self, content: Content) -> None:
        if (used := self.sources) and self._revises:
            note = (
                f"Used {' and '.join(used)} as far as they predict people's answers. They "
                "overrule no people who agree, and count against no worker."
            )
            if any(CONTENT in source for source in used):
                note += " --no-content leaves the tasks' content out."
            self.notes.append(note)
        for each in self._predictors.values():
            if each.obstacle:
                self.notes.append(
                    f"Did not learn the labels{_where(each.panel.question)} from machines or "
                    f"content, as {each.obstacle}."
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


def _where(question: Question) -> str:
    return "" if question.name is None else f" of {quote(question.name)}"
