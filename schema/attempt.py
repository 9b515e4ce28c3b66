"""One worker's work on one task, added up across page loads."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from .events import Activity, Choose, Label, Page, Submit

Row = dict[str, Any]
ACTIVITY = ("pointer_pixels", "scroll_pixels", "keys", "pastes")
LAST_PLAUSIBLE_DATE = 1e13  # milliseconds since 1970; the year 2286


@dataclass(slots=True)
class Choice:
    label: Label | None
    at: float
    changes: int = 0


@dataclass(slots=True)
class Attempt:
    """Times are in milliseconds until `rows` turns them into seconds."""

    shown: bool = False
    concealed: bool = False
    chars: int | None = None
    elapsed: float = 0
    away: float = 0
    views: int = 0
    viewed: float = 0
    lost: int = 0
    activity: Counter[str] = field(default_factory=Counter)
    choices: dict[str, Choice] = field(default_factory=dict)

    def choose(self, event: Choose) -> None:
        choice = self.choices.setdefault(event.question, Choice(event.label, self.elapsed))
        choice.changes += _withdraws(choice.label, event.label)
        choice.label, choice.at = event.label, self.elapsed

    def add_activity(self, event: Activity) -> None:
        for name in ACTIVITY:
            self.activity[name] += getattr(event, name)

    def rows(self, page: Page, submit: Submit) -> list[Row]:
        """A row for each question. What was not recorded is None, never zero."""
        shown, concealed = self.shown, self.concealed
        shared = {
            "task": submit.task,
            "worker": page.worker,
            "submitted_at": _date(page.origin + submit.t),
            "variant": page.variant,
            "input_mode": submit.input_mode,
            "batch": page.batch,
            "repeats": 0,
            "seconds": _seconds(self.elapsed) if shown else None,
            "views": self.views if concealed else None,
            "view_seconds": _seconds(self.viewed) if concealed else None,
            "chars": self.chars,
            "away_seconds": _seconds(self.away) if shown else None,
            **{name: self.activity.get(name) for name in ACTIVITY},
            "automated": submit.automated,
            "lost_events": self.lost,
        }
        rows = []
        for answer in submit.answers:
            choice = self.choices.get(answer.question)
            rows.append(
                shared
                | {
                    "question": answer.question,
                    "kind": answer.kind,
                    "label": answer.label,
                    "answer_seconds": _seconds(choice.at) if choice and shown else None,
                    "changes": choice.changes if choice else None,
                }
            )
        return rows


def _withdraws(before: Label | None, after: Label | None) -> bool:
    """Ticking one more box builds an answer; only taking something back changes it."""
    if isinstance(before, list) and isinstance(after, list):
        return not set(before) <= set(after)
    return before != after


def _seconds(milliseconds: float) -> float:
    return round(milliseconds) / 1000


def _date(milliseconds: float) -> datetime | None:
    if not 0 < milliseconds < LAST_PLAUSIBLE_DATE:
        return None
    return datetime.fromtimestamp(_seconds(milliseconds), UTC)
