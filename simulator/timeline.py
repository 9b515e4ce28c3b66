"""One planned answer as timed steps, for the event renderer and the browser player alike."""

from collections.abc import Mapping, Sequence
from math import isnan
from typing import Any, Literal

from .kinds import KINDS

Row = Mapping[Any, Any]
Action = Literal["away", "back", "reveal", "conceal", "copy", "choose", "submit"]
Step = tuple[float, Action, Any]  # milliseconds since the task was shown, and a choice's label


def has_button(row: Row) -> bool:
    return row["variant"] != "none"


def timeline(row: Row, options: Sequence[str]) -> list[Step]:
    """Any absence, then the views, then the choices, with the spare time spread between them.

    Someone who copies the content does so in the first view, and leaves after the last.
    """
    views = int(row["views"]) if has_button(row) else 0
    viewed = row["view_seconds"] * 1000 if views else 0
    away, chosen = row["away_seconds"] * 1000, row["answer_seconds"] * 1000
    if isnan(chosen):
        chosen, choices = row["seconds"] * 1000, []
    else:
        choices = KINDS[row["kind"]].choices(row["label"], int(row["changes"]), options)
    gap = (chosen - viewed - away) / (views + max(len(choices), 1))

    copies = row.get("copies", 0) > 0
    steps: list[Step] = []
    now = 0 if copies else away
    for _ in range(views):
        steps += [(now + gap, "reveal", None), (now + gap + viewed / views, "conceal", None)]
        now += gap + viewed / views
    if copies:
        steps.insert(min(views, 1), (gap + viewed / views / 2 if views else gap / 4, "copy", None))
    if away:
        left = gap / 2 + (now if copies else 0)
        absence: list[Step] = [(left, "away", None), (left + away, "back", None)]
        steps, now = (steps + absence, now + away) if copies else (absence + steps, now)
    steps += [(now + gap * turn, "choose", label) for turn, label in enumerate(choices, 1)]
    return [*steps, (row["seconds"] * 1000, "submit", None)]
