"""Add events to the log exactly once, with a fixed number of statements for many batches."""

import hashlib
import time
from collections.abc import Sequence

import msgspec
from sqlalchemy import Connection, bindparam, select

from crowdtell.schema import Batch

from .bulk import run_on_rows
from .projects import Project
from .tables import erased, seen

MAX_GROUP_EVENTS = 10_000  # keeps a statement within both databases' limits on parameters
BLOCK = 1024  # sequence numbers in one row of `seen`
FIND_ERASED = select(erased.c.digest).where(erased.c.digest.in_(bindparam("keys", expanding=True)))
FIND_SEEN = select(seen).where(seen.c.block.in_(bindparam("keys", expanding=True)))
ADD_BATCHES = "INSERT INTO batches (project_id, worker, received_at, body) VALUES {}"
MARK_SEEN = "INSERT INTO seen VALUES {} ON CONFLICT (block) DO UPDATE SET bits = excluded.bits"


def append(connection: Connection, arrivals: Sequence[tuple[Project, Batch]]) -> list[Batch | None]:
    """Store what is new. Returns the new part of each batch, or None if its worker is erased.

    The first copy of an event stands. The caller holds the write transaction.
    """
    digests = [worker_digest(project, batch.page.worker) for project, batch in arrivals]
    gone = set(connection.scalars(FIND_ERASED, {"keys": digests}))
    blocks = [seen_blocks(project, batch) for project, batch in arrivals]
    found = connection.execute(FIND_SEEN, {"keys": [key for b in blocks for key in b.values()]})
    bits = {key: int.from_bytes(value, "little") for key, value in found}

    parts: list[Batch | None] = []
    news: list[tuple[Project, Batch]] = []
    changed: set[bytes] = set()
    for (project, batch), digest, keys in zip(arrivals, digests, blocks, strict=True):
        if digest in gone:
            parts.append(None)
            continue
        new = _unseen(batch, keys, bits)
        parts.append(new)
        if new.events:
            news.append((project, new))
            changed.update(keys.values())
    if news:
        now, encode = time.time(), msgspec.json.encode
        rows = [(project.id, new.page.worker, now, encode(new)) for project, new in news]
        run_on_rows(connection, ADD_BATCHES, rows)
        run_on_rows(connection, MARK_SEEN, [(key, _pack(bits[key])) for key in changed])
    return parts


def worker_digest(project: Project, worker: str) -> bytes:
    return _digest(project, worker)


def seen_blocks(project: Project, batch: Batch) -> dict[int, bytes]:
    """The key in `seen` of each block that this batch's events fall in."""
    numbers = {event.seq // BLOCK for event in batch.events}
    return {n: _digest(project, batch.page.worker, batch.page.id, n) for n in numbers}


def _digest(project: Project, *parts: str | int) -> bytes:
    message = msgspec.json.encode(parts)
    return hashlib.blake2b(message, key=project.secret.encode(), digest_size=16).digest()


def _unseen(batch: Batch, keys: dict[int, bytes], bits: dict[bytes, int]) -> Batch:
    """The batch without the events already marked in `bits`, where it marks the rest."""
    events = []
    for event in batch.events:
        key, bit = keys[event.seq // BLOCK], 1 << event.seq % BLOCK
        marked = bits.get(key, 0)
        if not marked & bit:
            bits[key] = marked | bit
            events.append(event)
    return msgspec.structs.replace(batch, events=events)


def _pack(bits: int) -> bytes:
    return bits.to_bytes((bits.bit_length() + 7) // 8, "little")
