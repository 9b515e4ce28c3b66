"""One attempt's events, laid out on a line. The figures beside it are the reducer's."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from crowdtell.schema import Batch
from crowdtell.schema.events import (
    AnyEvent,
    Away,
    Back,
    Choose,
    Conceal,
    Leave,
    Lost,
    Page,
    Reveal,
    Show,
    Submit,
)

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
    loads = defaultdict[Page, dict[int, AnyEvent]](dict)
    for batch in batches:
        if not batch.page.preview:
            loads[batch.page].update({event.seq: event for event in batch.events})
    at = 0.0
    for page in sorted(loads, key=lambda page: page.origin + page.skew):
        current, last = False, None
        for _, event in sorted(loads[page].items()):
            about = getattr(event, "task", None)
            if type(event) in PHRASES and (about == task or (about is None and current)):
                at += 0 if last is None else max(event.t - last, 0) / 1000
                last = event.t
                yield at, event
            if isinstance(event, Show | Submit | Leave):
                current = isinstance(event, Show) and about == task
