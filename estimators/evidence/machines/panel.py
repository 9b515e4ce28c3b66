"""One question, with people's and machines' answers in one coding."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...kinds import Question


@dataclass(frozen=True)
class Panel:
    """Arrays are by answer.

    machine: whether a machine gave it.
    independent: whether a person gave it who had no machine's answer before them.
    """

    question: Question
    machine: np.ndarray
    independent: np.ndarray

    @cached_property
    def worker(self) -> np.ndarray:
        """A position among the whole job's workers, machines included."""
        return self.question.workers[self.question.worker]

    @cached_property
    def values(self) -> np.ndarray | None:
        """The numbers that the answers stand for, where they are on a scale."""
        scale = self.question.scale
        return None if scale is None else scale.values[self.question.answer]

    @cached_property
    def by_machine(self) -> dict[int, np.ndarray]:
        """Each machine's answers."""
        rows = np.flatnonzero(self.machine)
        return {int(each): rows[self.worker[rows] == each] for each in np.unique(self.worker[rows])}

    def by_task(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.question.task, values, self.question.tasks)

    def alike(self, counted: np.ndarray) -> np.ndarray:
        """By answer, how many of the counted answers to its task are the same, itself included."""
        return np.bincount(self.question.choice, counted)[self.question.choice]
