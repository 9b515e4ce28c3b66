"""Events that travel in a hidden form field, for jobs with no collector.

A field is `crowdtell1:` and then a JSON list of page loads, each `[page, pairs, rows]`. A pair
is `[name, value]`. A row is one event: the steps in `seq` and `t` since the row before, and then
the positions of its pairs.
"""

from collections.abc import Iterable
from typing import Any

import msgspec

from .errors import InputError
from .events import AnyEvent, Batch, Lost, Page

FIELD_PREFIX = "crowdtell1:"

PackedLoad = tuple[Page, list[tuple[str, Any]], list[list[int]]]


def read_fields(fields: Iterable[str]) -> list[Batch]:
    """The batches in these fields. Pass all of a job's at once, since fields overlap."""
    loads: dict[Page, dict[int, AnyEvent]] = {}
    for field in fields:
        for page, events in _unpack(field):
            known = loads.setdefault(page, {})
            for event in events:
                # A later, fuller field may hold a stand-in for an event that an earlier one has.
                if event.seq not in known or isinstance(known[event.seq], Lost):
                    known[event.seq] = event
    return [Batch(1, "field", page, list(events.values())) for page, events in loads.items()]


def _unpack(field: str) -> list[tuple[Page, list[AnyEvent]]]:
    try:
        loads = msgspec.json.decode(field.strip().removeprefix(FIELD_PREFIX), type=list[PackedLoad])
        return [(page, _events(pairs, rows)) for page, pairs, rows in loads]
    except (msgspec.MsgspecError, IndexError, ValueError, RecursionError) as error:
        raise InputError(
            f"A crowdtell field was cut off or altered ({error}). Download the export again, and"
            " if the platform cuts long values, lower the script's data-limit."
        ) from error


def _events(pairs: list[tuple[str, Any]], rows: list[list[int]]) -> list[AnyEvent]:
    events = []
    seq = t = 0
    for seq_step, t_step, *positions in rows:
        seq, t = seq + seq_step, t + t_step
        events.append(dict(pairs[position] for position in positions) | {"seq": seq, "t": t})
    return msgspec.convert(events, list[AnyEvent])
