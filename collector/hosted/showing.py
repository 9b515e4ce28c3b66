"""An item as one worker sees it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from crowdtell.schema.events import Answer, Label
from crowdtell.schema.kinds import Question

from ..store import Project
from .job import Job


class Showing(NamedTuple):
    sides: list[Any]  # of a pair, left and right
    questions: Sequence[Question]

    def answers(self, labels: dict[str, Label]) -> list[Answer]:
        return [question.answer(labels[question.name]) for question in self.questions]


def showing(job: Job, item: Any, project: Project, worker: str | None) -> Showing:
    """Sides are drawn at random, and are the same at every load of the worker's page.

    Only a pair needs its `item`. With no worker, its sides keep their order.
    """
    if not (item and item.sides):
        return Showing([], job.questions)
    swapped = worker is not None and project.draw(f"sides {item.task}", worker)[0] % 2
    sides = item.sides[::-1] if swapped else item.sides
    names = [side.name for side in sides]
    return Showing(sides, [question.between(names) for question in job.questions])
