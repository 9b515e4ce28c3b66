"""Whether events are arriving, and what looks miswired, from a project's latest batches."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

from flask import current_app

from crowdtell.estimators.phrases import count, quote
from crowdtell.schema import Batch
from crowdtell.schema.events import ANONYMOUS, Lost, Show, Submit

from .page import Watched

ENOUGH = 5  # cases, before a pattern is called a fault
ACTIVE_SECONDS = 120
REFUSAL_SECONDS = 3600


@dataclass(frozen=True)
class Wiring:
    last_at: float | None
    arriving: bool
    faults: list[str]


def check_wiring(watched: Watched) -> Wiring:
    latest = list(
        current_app.extensions["refit"].latest.read(watched.connection, watched.project.id)
    )
    last_at, recent = latest[0][0] if latest else None, [batch for _, batch in latest]
    faults = list(_refusals(watched.project.key, silent=not recent))
    if not watched.pool:
        faults += _page_faults(recent)
    faults += _delivery_faults(recent, hosted=bool(watched.pool))
    return Wiring(last_at, time.time() - (last_at or 0) < ACTIVE_SECONDS, faults)


def _refusals(key: str, silent: bool) -> Iterator[str]:
    refusals = current_app.extensions["intake"].refusals
    # A wrong key names no project, so it is shown where nothing has arrived.
    for refused in [*refusals.latest(key), *(refusals.latest(None) if silent else [])]:
        if time.time() - refused.last_at < REFUSAL_SECONDS:
            yield f"Events were refused {count(refused.times, 'time')}: {refused.cause}"


def _page_faults(recent: list[Batch]) -> Iterator[str]:
    real = [batch for batch in recent if not batch.page.preview]
    if recent and not real:
        yield (
            "Only previews are arriving, and they are not counted. Take ct_preview off the link, "
            "and open it in a new tab."
        )
    events = [(batch.page, event) for batch in real for event in batch.events]
    shows = [(page, event) for page, event in events if isinstance(event, Show)]
    submits = [(page, event) for page, event in events if isinstance(event, Submit)]
    if len({(page.id, show.task) for page, show in shows}) >= ENOUGH and not submits:
        yield (
            "Tasks are shown, but no answer arrives. The choices must be inside the element "
            "with data-ct-task, and its form must be submitted."
        )
    workers, tasks = {page.worker for page, _ in submits}, {submit.task for _, submit in submits}
    if workers and all(worker.startswith(ANONYMOUS) for worker in workers):
        yield (
            "Answers carry no worker id. Add ?worker=ID to the link, and put the script on every "
            "page from the first; or set data-worker."
        )
    if len(tasks) == 1 and len(submits) >= len(workers) + ENOUGH:
        yield f"Every answer is to the task {quote(tasks.pop())}. Give each its own data-ct-task."
    concealable = [show.concealed for page, show in shows if page.variant != "none"]
    if len(concealable) >= ENOUGH and not any(concealable):
        yield "No content is concealed, so views are not recorded. Mark it with data-ct-reveal."


def _delivery_faults(recent: list[Batch], hosted: bool) -> Iterator[str]:
    events = [event for batch in recent for event in batch.events]
    if lost := sum(event.count for event in events if isinstance(event, Lost)):
        yield f"Browsers gave up {count(lost, 'event')} that they could not deliver in time."
    # The collector writes these itself, from a form whose events had not come.
    bare = sum(not batch.page.variant and batch.events[0].t == 0 for batch in recent)
    if hosted and bare >= max(ENOUGH, len(recent) / 2):
        yield "Most answers arrive without behavior: crowdtell.js or its events are being blocked."
