"""Group commit: whatever arrives during one sync to disk shares the next."""

import logging
import math
import threading
import time
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from crowdtell.schema import Batch

from ..hosted.receive import receive
from ..store import EventStore, Project, Unavailable
from ..store.append import MAX_GROUP_EVENTS
from ..store.projects import by_keys
from .limits import MAX_WAITING_BYTES, REQUEST_BYTES, RateLimit, check_size
from .metrics import Metrics
from .parse import parse
from .refusals import UNKNOWN_KEY, Refusals
from .reply import OVERLOADED, UNAVAILABLE, Refusal, Rejected, Reply
from .screen import screen

log = logging.getLogger(__name__)


class Sender(NamedTuple):
    peer: str
    forwarded_for: str | None
    origin: str | None


class Arrival(NamedTuple):
    batch: Batch
    rejected: list[Rejected]
    origin: str | None
    weight: int
    respond: Callable[[Reply], object]


class Intake:
    def __init__(self, store: EventStore, rate: int) -> None:
        self.metrics = Metrics()
        self.metrics.waiting.set_function(lambda: self._waiting_bytes)
        self.refusals = Refusals()
        self.rate_limit = RateLimit(rate)
        self._store = store
        self._waiting: deque[Arrival] = deque()
        self._waiting_bytes = 0
        self._writing = False
        self._lock = threading.Lock()
        self._writer = ThreadPoolExecutor(1, thread_name_prefix="crowdtell-writer")

    def receive(self, body: bytes, sender: Sender, respond: Callable[[Reply], object]) -> None:
        """Queue a request without blocking. `respond` is called once, maybe by another thread."""
        try:
            check_size(len(body))
            self.rate_limit.check(sender.peer, sender.forwarded_for, len(body))
            weight = max(len(body), REQUEST_BYTES)
            if self._waiting_bytes + weight > MAX_WAITING_BYTES:
                raise Refusal(503, OVERLOADED)
            batch, rejected = parse(body)
            batch.received = time.time_ns() // 10**6
            self._queue(Arrival(batch, rejected, sender.origin, weight, respond))
        except Refusal as refusal:
            self.metrics.replies.labels(refusal.reply.status).inc()
            respond(refusal.reply)

    def _queue(self, arrival: Arrival) -> None:
        with self._lock:
            self._waiting.append(arrival)
            self._waiting_bytes += arrival.weight
            if not self._writing:
                self._writing = True
                self._writer.submit(self._drain)

    def _drain(self) -> None:
        while group := self._next_group():
            with self.metrics.commits.time():
                replies = self._try(group)
            for status, count in Counter(reply.status for reply in replies).items():
                self.metrics.replies.labels(status).inc(count)
            for arrival, reply in zip(group, replies, strict=True):
                arrival.respond(reply)

    def _next_group(self) -> list[Arrival]:
        group: list[Arrival] = []
        events = 0
        with self._lock:
            while self._waiting and events < MAX_GROUP_EVENTS:
                group.append(self._waiting.popleft())
                events += len(group[-1].batch.events) + 1
                self._waiting_bytes -= group[-1].weight
            self._writing = bool(group)
        return group

    def _try(self, group: list[Arrival]) -> list[Reply]:
        try:
            return self._commit(group)
        except Unavailable as error:
            log.error("%s", error)
        except Exception:
            if len(group) > 1:  # so that only the request at fault is held up
                return [reply for arrival in group for reply in self._try([arrival])]
            log.exception("A batch could not be stored")
        return [UNAVAILABLE] * len(group)

    def _commit(self, group: list[Arrival]) -> list[Reply]:
        with self._store.write() as connection:
            projects = by_keys(connection, (arrival.batch.project for arrival in group))
            refusals = [self._refusal(a, projects.get(a.batch.project)) for a in group]
            admitted = [
                (projects[arrival.batch.project], arrival.batch, arrival.rejected)
                for arrival, refusal in zip(group, refusals, strict=True)
                if not refusal
            ]
            screen(connection, admitted)
            batches = [(project, batch) for project, batch, _ in admitted]
            counts = iter(receive(connection, batches))
        for project, _, rejected in admitted:
            if rejected:
                self.refusals.note(project, f"A bad event: {rejected[0].reason!r}.")
        outcomes: Counter[str] = Counter()
        replies = [
            refusal or _acknowledge(arrival, next(counts), outcomes)
            for arrival, refusal in zip(group, refusals, strict=True)
        ]
        if outcomes["stored"]:  # a write that changes nothing succeeds even on a full disk
            self._store.failed_at = -math.inf
        for outcome, count in outcomes.items():
            self.metrics.events.labels(outcome).inc(count)
        return replies

    def _refusal(self, arrival: Arrival, project: Project | None) -> Reply | None:
        page, origin = arrival.batch.page, arrival.origin
        if project is None:
            self.refusals.note_unknown(arrival.batch.project)
            return Reply.of(404, error=UNKNOWN_KEY)
        if not project.admits(origin):
            status, cause = 403, f"The origin {origin!r:.200} is not on the project's list."
        elif not project.vouches_for(page.worker, page.signature):
            status, cause = 403, "The worker id's signature is missing or wrong."
        else:
            return None
        self.refusals.note(project, cause)
        return Reply.of(status, error=cause)


def _acknowledge(arrival: Arrival, stored: int | None, outcomes: Counter[str]) -> Reply:
    events, rejected = arrival.batch.events, arrival.rejected
    if stored is None:
        rejected = rejected + [Rejected(event.seq, "This worker was erased.") for event in events]
        events, stored = [], 0
    outcomes["stored"] += stored
    outcomes["duplicate"] += len(events) - stored
    outcomes["rejected"] += len(rejected)
    return Reply.of(200, stored=stored, rejected=rejected)
