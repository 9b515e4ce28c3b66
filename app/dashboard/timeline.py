"""One attempt's events, laid out on a line. The figures beside it are the reducer's."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from crowdtell.schema import Batch
from crowdtell.schema.events import (
    AnyEvent,
    Away,
    Back,
    Choose,
    Conceal,
    Leave,
    Lost,
    Reveal,
    Show,
    Submit,
)
from crowdtell.schema.loads import page_loads
from crowdtell.schema.mending import mend

MOST_MOMENTS = 300
PHRASES = {
    Show: "Task shown",
    Reveal: "Content revealed",
    Conceal: "Content concealed",
    Choose: "Chose",
    Submit: "Submitted",
    Away: "Switched away",
    Back: "Came back",
    Leave: "Left the page",
    Lost: "Some events were lost",
}
STARTS = {Reveal: "viewing", Away: "away"}
ENDS = {Conceal: ["viewing"], Back: ["away"], Leave: [*STARTS.values()], Submit: [*STARTS.values()]}


@dataclass
class Timeline:
    """Times are in seconds from the first event. Time between page loads is left out."""

    moments: list[tuple[float, str, object]] = field(default_factory=list)  # and a label
    spans: list[tuple[str, float, float]] = field(default_factory=list)
    length: float = 0
    left_out: int = 0


def timeline(batches: list[Batch], task: str) -> Timeline:
    line, begun = Timeline(), dict[str, float]()
    for at, event in _events(batches, task):
        kind, line.length = type(event), at
        if len(line.moments) >= MOST_MOMENTS and kind is not Submit:
            line.left_out += 1
            continue
        # The snippet says "shown" again as it adds its button.
        if not (kind is Show and line.moments and line.moments[-1][1] == PHRASES[Show]):
            line.moments.append((at, PHRASES[kind], getattr(event, "label", None)))
        if kind in STARTS:
            begun.setdefault(STARTS[kind], at)
        line.spans += [(name, begun.pop(name), at) for name in ENDS.get(kind, []) if name in begun]
    return line


def _events(batches: list[Batch], task: str) -> Iterator[tuple[float, AnyEvent]]:
    """The task's own events, and the page's while it had the worker's attention."""
    at = 0.0
    for load in chain.from_iterable(page_loads(batches).values()):
        current, last = False, None
        for event in mend(load.events)[0]:
            about = getattr(event, "task", None)
            if type(event) in PHRASES and (about == task or (about is None and current)):
                at += 0 if last is None else (event.t - last) / 1000
                last = event.t
                yield at, event
            if isinstance(event, Show | Submit | Leave):
                current = isinstance(event, Show) and about == task
