"""The event format: what a task page sends and the store keeps.

An event is identified by its page load and sequence number, so a resend is harmless.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

ANONYMOUS = "anonymous-"  # how the snippet starts the id of a worker who came with none
MAX_ID_LENGTH = 512
MAX_TEXT_LENGTH = 20_000
LEFT, RIGHT, TIE = "left", "right", "tie"

Id = Annotated[str, Meta(min_length=1, max_length=MAX_ID_LENGTH)]
Text = Annotated[str, Meta(max_length=MAX_TEXT_LENGTH)]
Count = Annotated[int, Meta(ge=0, lt=2**31)]
Label = Text | list[Text]
Kind = Literal["single", "multi", "rating", "pair", "text"]
InputMode = Literal["mouse", "touch", "keyboard", "assistive"]


class Event(Struct, tag_field="type", tag=str.lower, omit_defaults=True, gc=False):
    seq: Count  # from 0 with no gaps, so that a gap shows a loss
    t: float  # milliseconds since the page's origin, from a monotonic clock


class Show(Event):
    """The worker turned to this task. Time counts toward it until they submit or turn away."""

    task: Id
    chars: Count | None = None
    concealed: bool = False  # views mean something only where content must be revealed
    replaces: bool | None = None  # the tasks that the tab last submitted are not on the page


class Reveal(Event):
    task: Id
    part: Count = 0  # where the content has several buttons, as the sides of a pair do


class Conceal(Event):
    task: Id


class Choose(Event):
    """An answer was picked or edited. Text still being typed carries no label."""

    task: Id
    question: Id
    label: Label | None = None


class Activity(Event):
    """Input since the task's previous activity event."""

    task: Id
    pointer_pixels: Count = 0
    scroll_pixels: Count = 0
    keys: Count = 0
    pastes: Count = 0
    copies: Count | None = None  # the first release did not count them


class Answer(Struct, omit_defaults=True, gc=False):
    question: Id
    kind: Kind
    label: Label
    left: Id | None = None
    right: Id | None = None

    @property
    def named_label(self) -> Label:
        """Where a pair's label names a side, the item that was there."""
        if self.left and self.right and self.label not in (self.left, self.right):
            return {LEFT: self.left, RIGHT: self.right}.get(str(self.label), self.label)
        return self.label


class Submit(Event):
    task: Id
    answers: list[Answer]
    input_mode: InputMode | None = None
    automated: bool | None = None
    chars: Count | None = None  # content may have arrived since the task was shown
    parts: Count = 1  # of the content, each with a button of its own
    # Only in the first release's logs: the page canceled this submit, or complained of the last.
    tentative: bool = False
    corrects: bool = False
    dropped: Count = 0  # events of earlier page loads that a full queue gave up


class Accept(Event):
    """Only in the first release's logs: the task left the page after a tentative submit."""

    task: Id


class Done(Event):
    """The page said that the work so far is over, so no answer can be replaced."""


class Away(Event):
    """The page was hidden or lost focus."""


class Back(Event):
    """The worker returned to the page."""


class Leave(Event):
    """The page was unloaded or its task removed, so no task is shown."""


class Lost(Event):
    """Stands in for events of this task that were dropped, under the number of the first."""

    task: Id
    count: Count


AnyEvent = (
    Show
    | Reveal
    | Conceal
    | Choose
    | Activity
    | Submit
    | Accept
    | Done
    | Away
    | Back
    | Leave
    | Lost
)


class Page(Struct, omit_defaults=True, frozen=True, gc=False):
    """One page load. Every batch repeats it, so no batch depends on another."""

    id: Id
    worker: Id
    origin: float  # wall clock at t = 0, in milliseconds since 1970
    variant: Id | None = None
    batch: Id | None = None
    browser: Id | None = None  # random; shows an id in use from several browsers at once
    signature: Id | None = None  # vouches for the worker id, where a project signs them
    preview: bool = False  # a preview or the requester's own trial, never an answer
    skew: float = 0  # how far the wall clock was set back since this browser's last page load
    hosted: bool = False  # a hosted job's page, where the first answer to arrive stands


class Batch(Struct, omit_defaults=True, gc=False):
    """The body of one request: some events of one page load.

    v: the version of the format, which docs/formats.md describes.
    project: the project's key.
    page: the page load, with its worker.
    events: what happened there, each with its sequence number.
    sent: the page's wall clock, plus its skew, as the request left.
    received: the collector's clock, as it arrived.

    >>> import msgspec
    >>> from crowdtell.schema import Batch
    >>> page = {"id": "p1", "worker": "ann", "origin": 0}
    >>> events = [{"type": "show", "seq": 0, "t": 0, "task": "t1"}]
    >>> batch = msgspec.convert({"v": 1, "project": "key", "page": page, "events": events}, Batch)
    >>> batch.page.worker, batch.events[0].task
    ('ann', 't1')
    """

    v: Literal[1]
    project: Id
    page: Page
    events: list[AnyEvent]
    sent: float | None = None
    received: float | None = None
