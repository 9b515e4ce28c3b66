"""An item as one worker sees it."""

from typing import Any, NamedTuple

from crowdtell.schema.events import Answer, Label
from crowdtell.schema.kinds import Question

from .job import Job
from .participant import Participant


class Showing(NamedTuple):
    sides: list[Any]  # of a pair, left and right
    questions: list[Question]

    def answers(self, labels: dict[str, Label]) -> list[Answer]:
        return [question.answer(labels[question.name]) for question in self.questions]


def showing(job: Job, item: Any, person: Participant | None) -> Showing:
    """Sides are drawn at random, and are the same at every load of the worker's page."""
    swapped = item.sides and person and person.digest(f"sides {item.task}")[0] % 2
    sides = item.sides[::-1] if swapped else item.sides
    names = [side.name for side in sides]
    return Showing(sides, [question.between(names) for question in job.questions])
