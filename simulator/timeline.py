"""One planned answer as timed steps, for the event renderer and the browser player alike."""

from collections.abc import Mapping, Sequence
from math import isnan
from typing import Any, Literal, Self

from msgspec import Struct

from crowdtell.schema.events import Kind

from .kinds import KINDS

Action = Literal["away", "back", "reveal", "conceal", "copy", "choose", "submit"]
Step = tuple[float, Action, Any]  # milliseconds since the task was shown, and a choice's label


class PlannedAnswer(Struct, gc=False):
    """The columns of the answers table that say when a worker does what."""

    kind: Kind
    label: Any
    variant: str
    seconds: float
    answer_seconds: float
    changes: float
    views: float
    view_seconds: float
    away_seconds: float
    copies: int | None

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> Self:
        return cls(*(row.get(name) for name in cls.__struct_fields__))  # type: ignore[arg-type]


def timeline(answer: PlannedAnswer, options: Sequence[str]) -> list[Step]:
    """Any absence, then the views, then the choices, with the spare time spread between them.

    Someone who copies the content does so in the first view, and leaves after the last.
    """
    views = 0 if answer.variant == "none" else int(answer.views)
    viewed = answer.view_seconds * 1000 if views else 0
    away, chosen = answer.away_seconds * 1000, answer.answer_seconds * 1000
    if isnan(chosen):
        chosen, choices = answer.seconds * 1000, []
    else:
        choices = KINDS[answer.kind].choices(answer.label, int(answer.changes), options)
    gap = (chosen - viewed - away) / (views + (len(choices) or 1))

    steps: list[Step] = []
    now = 0.0
    if away and not answer.copies:
        steps += _absence(gap / 2, away)
        now += away
    for _ in range(views):
        steps.append((now + gap, "reveal", None))
        steps.append((now + gap + viewed / views, "conceal", None))
        now += gap + viewed / views
    if answer.copies:
        copied_at = gap + viewed / views / 2 if views else gap / 4
        steps.insert(min(views, 1), (copied_at, "copy", None))
        if away:
            steps += _absence(now + gap / 2, away)
            now += away
    for turn, label in enumerate(choices, 1):
        steps.append((now + gap * turn, "choose", label))
    steps.append((answer.seconds * 1000, "submit", None))
    return steps


def _absence(start: float, length: float) -> list[Step]:
    return [(start, "away", None), (start + length, "back", None)]
