"""One attempt's events, laid out on a line. Its spans are those that the reducer counts."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from crowdtell.schema import Batch
from crowdtell.schema.attempt import Attempt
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
from crowdtell.schema.loads import Load, page_loads
from crowdtell.schema.ordering import in_order
from crowdtell.schema.replay import Span, replay

MOST_MOMENTS = MOST_SPANS = 300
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


@dataclass
class Timeline:
    """Times are in seconds from the first event. Time between page loads is left out."""

    moments: list[tuple[float, str, object]] = field(default_factory=list)  # and a label
    spans: list[tuple[str, float, float]] = field(default_factory=list)
    length: float = 0
    left_out: int = 0


def timeline(batches: list[Batch], task: str) -> Timeline:
    line = Timeline()
    for load in chain.from_iterable(page_loads(batches).values()):
        if events := list(_events(load, task)):
            spans: list[Span] = []
            replay(load, defaultdict(Attempt), [], spans)
            _extend(line, events, [span for span in spans if span.task == task])
    del line.spans[MOST_SPANS:]
    return line


def _extend(line: Timeline, events: list[AnyEvent], spans: list[Span]) -> None:
    """Add one page load to the end of the line."""
    begins, first, last = line.length, events[0].t, events[-1].t

    def at(t: float) -> float:
        return begins + (min(t, last) - first) / 1000

    for event in events:
        kind = type(event)
        if len(line.moments) >= MOST_MOMENTS and kind is not Submit:
            line.left_out += 1
        # The snippet says "shown" again as it adds its button.
        elif not (kind is Show and line.moments and line.moments[-1][1] == PHRASES[Show]):
            line.moments.append((at(event.t), PHRASES[kind], getattr(event, "label", None)))
    line.spans += [(span.name, at(span.start), at(span.end)) for span in spans]
    line.length = at(last)


def _events(load: Load, task: str) -> Iterator[AnyEvent]:
    """The task's own events, and the page's while it had the worker's attention."""
    current = False
    for event in in_order(load.events)[0]:
        about = getattr(event, "task", None)
        if type(event) in PHRASES and (about == task or (about is None and current)):
            yield event
        if isinstance(event, Show | Submit | Leave):
            current = isinstance(event, Show) and about == task
