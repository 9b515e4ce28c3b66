"""One planned answer as timed steps, for the event renderer and the browser player alike."""

from collections.abc import Mapping, Sequence
from math import isnan
from typing import Any, Literal

from .kinds import KINDS

Row = Mapping[Any, Any]
Action = Literal["away", "back", "reveal", "conceal", "choose", "submit"]
Step = tuple[float, Action, Any]  # milliseconds since the task was shown, and a choice's label


def has_button(row: Row) -> bool:
    return row["variant"] != "none"


def timeline(row: Row, options: Sequence[str]) -> list[Step]:
    """Any absence, then the views, then the choices, with the spare time spread between them."""
    views = int(row["views"]) if has_button(row) else 0
    viewed = row["view_seconds"] * 1000 if views else 0
    away, chosen = row["away_seconds"] * 1000, row["answer_seconds"] * 1000
    if isnan(chosen):
        chosen, choices = row["seconds"] * 1000, []
    else:
        choices = KINDS[row["kind"]].choices(row["label"], int(row["changes"]), options)
    gap = (chosen - viewed - away) / (views + max(len(choices), 1))

    steps: list[Step] = [(gap / 2, "away", None), (gap / 2 + away, "back", None)] if away else []
    now = away
    for _ in range(views):
        steps += [(now + gap, "reveal", None), (now + gap + viewed / views, "conceal", None)]
        now += gap + viewed / views
    steps += [(now + gap * turn, "choose", label) for turn, label in enumerate(choices, 1)]
    return [*steps, (row["seconds"] * 1000, "submit", None)]
