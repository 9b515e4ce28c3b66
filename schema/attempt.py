"""One worker's work on one task, added up across page loads."""

from typing import Any

from msgspec import Struct

from .columns import COLUMNS
from .events import Activity, Choose, Label, Page, Submit

Row = dict[str, Any]
BLANK: Row = dict.fromkeys(COLUMNS) | {"repeats": 0}


class Choice(Struct, gc=False):
    label: Label | None
    at: float
    changes: int = 0


class Attempt(Struct, gc=False):
    """Times are in milliseconds until `rows` turns them into seconds."""

    shown: bool = False
    concealed: bool = False
    timed: bool = True  # false once it has met a clock that cannot be trusted
    complete: bool = True  # false once any of its events may be missing
    lost: int = 0
    chars: int | None = None
    elapsed: float = 0
    away: float = 0
    views: int = 0
    viewed: float = 0
    activity: tuple[int, int, int, int] | None = None
    choices: dict[str, Choice] = {}

    def choose(self, event: Choose) -> None:
        if choice := self.choices.get(event.question):
            choice.changes += _withdraws(choice.label, event.label)
            choice.label, choice.at = event.label, self.elapsed
        else:
            self.choices[event.question] = Choice(event.label, self.elapsed)

    def add_activity(self, event: Activity) -> None:
        pointer, scroll, keys, pastes = self.activity or (0, 0, 0, 0)
        self.activity = (
            pointer + event.pointer_pixels,
            scroll + event.scroll_pixels,
            keys + event.keys,
            pastes + event.pastes,
        )

    def lose(self, count: int) -> None:
        self.lost += count
        self.complete = False

    def rows(self, page: Page, submit: Submit) -> list[Row]:
        """A row for each question. What is not known is None, never zero and never a guess."""
        row = BLANK.copy()
        row["worker"], row["variant"], row["batch"] = page.worker, page.variant, page.batch
        row["task"] = submit.task
        row["input_mode"] = submit.input_mode
        row["automated"] = submit.automated
        row["chars"] = submit.chars or self.chars
        row["lost_events"] = self.lost + submit.dropped
        watched = self.shown and self.complete
        timed = watched and self.timed
        if timed:
            row["seconds"] = round(self.elapsed) / 1000
            row["away_seconds"] = round(self.away) / 1000
        if watched and self.concealed:
            row["views"] = self.views
            row["view_seconds"] = round(self.viewed) / 1000 if timed else None
        if watched and self.activity:
            row["pointer_pixels"], row["scroll_pixels"], row["keys"], row["pastes"] = self.activity

        rows: list[Row] = []
        for answer in submit.answers:
            own = row if len(submit.answers) == 1 else row.copy()
            own["question"], own["kind"], own["label"] = answer.question, answer.kind, answer.label
            if type(answer.label) is list:  # or one odd sender would make the table unreadable
                own["kind"] = "multi"
            choice = self.choices.get(answer.question)
            if watched and choice and _stands(choice.label, answer.label):
                own["changes"] = choice.changes
                own["answer_seconds"] = round(choice.at) / 1000 if timed else None
            rows.append(own)
        return rows


def _withdraws(before: Label | None, after: Label | None) -> bool:
    """Ticking one more box builds an answer; only taking something back changes it."""
    if isinstance(before, list) and isinstance(after, list):
        return not set(before) <= set(after)
    return before != after


def _stands(chosen: Label | None, submitted: Label) -> bool:
    """False where the answer was set in a way that the snippet did not see."""
    if chosen is None or chosen == submitted:
        return True
    return isinstance(chosen, list) and isinstance(submitted, list) and {*chosen} == {*submitted}
