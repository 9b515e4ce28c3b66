"""Fits a simulation to whatever tasks and labels a page turns out to have."""

from typing import Any

import numpy as np

from crowdtell.schema import InputError

from ..factory import simulate
from ..kinds import KINDS
from ..simulation import Simulation
from .field import ShownQuestion
from .screen import ShownTask

Answer = dict[Any, Any]


class AnswerSource:
    """The plan's own answer where the page has the plan's task and labels, or else a fresh one."""

    def __init__(self, crowd: Simulation) -> None:
        self.truth: dict[tuple[str, str], Any] = {}
        self._crowd = crowd
        self._plan = crowd.answers.set_index(["worker", "task"]).sort_index()
        self._crowds: dict[tuple[Any, ...], Simulation] = {}
        self._task_numbers: dict[str, int] = {}

    def answers(self, worker: str, task: ShownTask) -> list[Answer]:
        """A row for each question. The first one's times pace the whole task."""
        if not task.questions:
            raise InputError(
                f"task {task.id} has no radios, checkboxes, menu, slider or text box to answer"
            )
        if task.button and self._crowd.scenario.variant == "none":
            raise InputError(
                "the page has a reveal button, so set the simulation's variant to hold"
            )
        first, *others = (self._answer(worker, task, question) for question in task.questions)
        untimed = {"answer_seconds": np.nan, "changes": np.nan}
        own = ("question", "kind", "label")
        return [first, *(first | untimed | {name: row[name] for name in own} for row in others)]

    def _answer(self, worker: str, task: ShownTask, question: ShownQuestion) -> Answer:
        crowd, simulated = self._crowd_for(question), self._simulated_task(task.id)
        if crowd is self._crowd and (worker, simulated) in self._plan.index:
            row = self._plan.iloc[self._plan.index.get_loc((worker, simulated))].to_dict()
        else:
            row = crowd.ask([worker], [simulated]).iloc[0].to_dict()
        if not task.practice:
            self.truth[task.id, question.name] = crowd.truth[simulated]
        row["label"] = KINDS[question.kind].on_page(row["label"], question)
        if question.number or question.typed:
            row["changes"] = 0  # it is entered once
        row |= {"task": task.id, "worker": worker, "question": question.name}
        if not task.button:
            row |= {"variant": "none", "views": np.nan, "view_seconds": np.nan}
        if not task.last and not np.isnan(row["answer_seconds"]):
            row["seconds"] = row["answer_seconds"]  # with no submit, the next task starts at once
        return row

    def _crowd_for(self, question: ShownQuestion) -> Simulation:
        """The same workers, given this question's labels."""
        key = question.kind, frozenset(question.fields), question.number
        if key not in self._crowds:
            scenario, seed = self._crowd.scenario, self._crowd.seed
            changes = KINDS[question.kind].settings_for(question, scenario)
            crowd = simulate(scenario, seed, kind=question.kind, **changes)
            self._crowds[key] = (
                self._crowd
                if _question_settings(crowd) == _question_settings(self._crowd)
                else crowd
            )
        return self._crowds[key]

    def _simulated_task(self, task: str) -> str:
        known = self._crowd.task_ids
        if task in known:
            return task
        return known[self._task_numbers.setdefault(task, len(self._task_numbers)) % len(known)]


def _question_settings(crowd: Simulation) -> tuple[Any, ...]:
    scenario = crowd.scenario
    return scenario.kind, frozenset(crowd.options), scenario.bounds, scenario.step
