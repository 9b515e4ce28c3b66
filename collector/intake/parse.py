"""Read a batch, and set its bad events aside so that the good ones are kept."""

import json
import re
from itertools import accumulate
from math import isfinite
from typing import Any

import msgspec

from crowdtell.schema import Batch
from crowdtell.schema.events import AnyEvent

from .limits import MAX_EVENTS, MAX_NESTING
from .reply import Refusal, Rejected

BATCH = msgspec.json.Decoder(Batch)
EVENT = msgspec.json.Decoder(AnyEvent)
STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
DEPTH_CHANGE = {ord("["): 1, ord("{"): 1, ord("]"): -1, ord("}"): -1}
NOT_BRACKETS = bytes(set(range(256)) - DEPTH_CHANGE.keys())
MAX_REASON_LENGTH = 200  # a reason can quote the value at fault


def parse(body: bytes) -> tuple[Batch, list[Rejected]]:
    _check_nesting(body)
    try:
        batch, rejected = BATCH.decode(body), list[Rejected]()
    except ValueError:
        batch, rejected = _parse_each(body)
    _check_count(batch.events)
    if "\0" in batch.page.worker:  # PostgreSQL cannot hold it
        raise Refusal(400, "The worker id holds a NUL character.")
    return batch, rejected


def _parse_each(body: bytes) -> tuple[Batch, list[Rejected]]:
    """Decode event by event. Unlike msgspec, `json` gets past a NaN or half an emoji."""
    try:
        content = json.loads(body)
    except ValueError as error:
        raise Refusal(400, f"The body is not JSON: {_reason(error)}.") from error
    events = []
    if isinstance(content, dict) and isinstance(content.get("events"), list):
        events, content["events"] = content["events"], []
    _check_count(events)
    try:
        batch = BATCH.decode(_encode(content))
    except ValueError as error:
        raise Refusal(400, f"The body is not a batch of events: {_reason(error)}.") from error
    rejected = []
    for event in events:
        try:
            batch.events.append(EVENT.decode(_encode(_timed(event))))
        except ValueError as error:
            seq = event.get("seq") if isinstance(event, dict) else None
            rejected.append(Rejected(seq if type(seq) is int else None, _reason(error)))
    return batch, rejected


def _timed(event: Any) -> Any:
    """A time that is no number becomes -1, which voids the page's times and keeps its answers."""
    time = event.get("t", 0) if isinstance(event, dict) else 0
    is_void = time is None or (type(time) is float and not isfinite(time))
    return event | {"t": -1} if is_void else event


def _encode(value: Any) -> bytes:
    """Text that was cut inside a character keeps the rest."""
    return json.dumps(value, ensure_ascii=False).encode(errors="replace")


def _reason(error: Exception) -> str:
    return str(error)[:MAX_REASON_LENGTH]


def _check_count(events: list[Any]) -> None:
    if len(events) > MAX_EVENTS:
        raise Refusal(413, f"The batch is over the limit of {MAX_EVENTS:,} events.")


def _check_nesting(body: bytes) -> None:
    if body.count(b"[") + body.count(b"{") > MAX_NESTING:
        brackets = STRING.sub(b"", body).translate(None, NOT_BRACKETS)
        depths = accumulate(DEPTH_CHANGE[bracket] for bracket in brackets)
        if any(depth > MAX_NESTING for depth in depths):
            raise Refusal(400, f"The body nests deeper than the limit of {MAX_NESTING} levels.")
