"""One worker's work on one task, added up across page loads."""

from msgspec import Struct
from msgspec.structs import replace

from .columns import Row
from .events import Activity, Answer, Choose, Label, Page, Submit

INPUTS = ("pointer_pixels", "scroll_pixels", "keys", "pastes")


class Choice(Struct, gc=False):
    label: Label | None
    at: float
    changes: int = 0


class Attempt(Struct, gc=False):
    """Times are in milliseconds until `row` turns them into seconds."""

    shown: bool = False
    concealed: bool = False
    timed: bool = True  # false once it has met a clock that cannot be trusted
    complete: bool = True  # false once any of its events may be missing
    lost: int = 0
    chars: int | None = None
    elapsed: float = 0.0
    away: float = 0.0
    views: dict[int, int] = {}  # by part
    viewed: float = 0.0
    activity: Activity | None = None
    choices: dict[str, Choice] = {}

    def choose(self, event: Choose) -> None:
        if choice := self.choices.get(event.question):
            choice.changes += _withdraws(choice.label, event.label)
            choice.label, choice.at = event.label, self.elapsed
        else:
            self.choices[event.question] = Choice(event.label, self.elapsed)

    def add_activity(self, event: Activity) -> None:
        if before := self.activity:
            totals = {name: getattr(before, name) + getattr(event, name) for name in INPUTS}
            event = replace(event, **totals)
            if before.copies:
                event.copies = before.copies + (event.copies or 0)
        self.activity = event

    def lose(self, count: int) -> None:
        self.lost += count
        self.complete = False

    def row(self, page: Page, submit: Submit, answer: Answer) -> Row:
        label = answer.label
        kind = "multi" if type(label) is list else answer.kind  # whatever the sender called it
        row = Row(submit.task, page.worker, label, answer.question, kind)
        if answer.left:
            row.left, row.right, row.label = answer.left, answer.right, answer.named_label
        row.variant, row.batch = page.variant, page.batch
        row.input_mode, row.automated = submit.input_mode, submit.automated
        row.chars = submit.chars or self.chars
        row.lost_events = self.lost + submit.dropped
        if not (self.shown and self.complete):
            return row
        timed = self.timed
        if timed:
            row.seconds, row.away_seconds = round(self.elapsed) / 1000, round(self.away) / 1000
        if self.concealed:
            saw_every_part = len(self.views) >= (submit.parts or 1)
            row.views = min(self.views.values()) if saw_every_part else 0
            row.view_seconds = round(self.viewed) / 1000 if timed else None
        if done := self.activity:
            row.pointer_pixels, row.scroll_pixels = done.pointer_pixels, done.scroll_pixels
            row.keys, row.pastes, row.copies = done.keys, done.pastes, done.copies
        choice = self.choices.get(answer.question)
        if choice and (choice.label == label or _matches(choice.label, label)):
            row.changes = choice.changes
            row.answer_seconds = round(choice.at) / 1000 if timed else None
        return row


def _withdraws(before: Label | None, after: Label | None) -> bool:
    """Ticking one more box builds an answer; only taking something back changes it."""
    if isinstance(before, list) and isinstance(after, list):
        return not set(before) <= set(after)
    return before != after


def _matches(chosen: Label | None, submitted: Label) -> bool:
    """False where the answer was set in a way that the snippet did not see."""
    if isinstance(chosen, list) and isinstance(submitted, list):
        return {*chosen} == {*submitted}
    return chosen is None
