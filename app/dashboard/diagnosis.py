"""Whether events are arriving, and what looks wrongly set up, from a project's latest batches."""

import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches

from flask import current_app

from crowdtell.collector import Project
from crowdtell.collector.hosted.pool import Pool
from crowdtell.collector.intake.refusals import Refused
from crowdtell.collector.store import Connection
from crowdtell.collector.web import current_store
from crowdtell.estimators.phrases import count, quote
from crowdtell.schema import Batch
from crowdtell.schema.events import ANONYMOUS, Lost, Show, Submit

from .page import Watched

ENOUGH = 5  # cases, before a pattern is called a fault
ENOUGH_IN_A_TRIAL = 2
ACTIVE_SECONDS = 120
REFUSAL_SECONDS = 3600
# What a template or a script leaves in an id that it had no value for.
UNFILLED = re.compile(
    r"^\{\w+\}$|[$#]\{|\{[{%]|<[%?]|\[object |(^|[^a-z])(undefined|null|None|NaN)$"
)


@dataclass(frozen=True)
class Diagnosis:
    last_at: float | None
    arriving: bool
    faults: list[str]


def diagnose(watched: Watched) -> Diagnosis:
    project = watched.project
    latest = list(current_app.extensions["refit"].latest.read(watched.connection, project.id))
    last_at, recent = latest[0][0] if latest else None, [batch for _, batch in latest]
    refusals = current_app.extensions["intake"].refusals
    faults = [
        f"Events were refused {count(refused.times, 'time')}: {refused.cause}"
        for refused in _lately(refusals.latest(project.key))
    ]
    if not watched.pool:
        # Pages send such events again and again, so a refusal that stays old has been fixed.
        keys = [
            _describe_key(refused)
            for refused in _lately(refusals.unknown_keys)
            if refused.last_at > (last_at or 0)
            and _meant_for(refused.cause, watched.connection) == project
        ]
        faults += [*keys, *_page_faults(recent)]
        if recent and all(batch.page.preview for batch in recent) and not faults:
            faults.append(
                "Only previews have arrived so far, and they are not counted. For workers, leave "
                "ct_preview off the link and load crowdtell.js, not crowdtell-debug.js."
            )
    faults += _delivery_faults(recent, hosted=bool(watched.pool))
    return Diagnosis(last_at, time.time() - (last_at or 0) < ACTIVE_SECONDS, faults)


def unknown_key_faults() -> list[str]:
    """Of all projects and of none."""
    return list(map(_describe_key, _lately(current_app.extensions["intake"].refusals.unknown_keys)))


def _lately(refusals: list[Refused]) -> list[Refused]:
    return [refused for refused in refusals if time.time() - refused.last_at < REFUSAL_SECONDS]


def _describe_key(refused: Refused) -> str:
    return (
        f"Events were refused {count(refused.times, 'time')}, as no project has the key "
        f"{quote(refused.cause)}. Check the page’s data-project, and the --db of crowdtell serve."
    )


def _meant_for(key: str, connection: Connection) -> Project | None:
    """The project whose key or name is much like it, or else the only one that needs a key."""
    projects = [p for p in current_store().projects.all() if not Pool.of(connection, p.id)]
    known = {text.casefold(): p for p in projects for text in (p.name, p.key)}
    if alike := get_close_matches(key.casefold(), known, 1, cutoff=0.7):
        return known[alike[0]]
    return projects[0] if len(projects) == 1 else None


def _page_faults(recent: list[Batch]) -> Iterator[str]:
    """Of workers' pages or, before there are any, of the requester's own trials."""
    real = [batch for batch in recent if not batch.page.preview]
    enough = ENOUGH if real else ENOUGH_IN_A_TRIAL
    events = [(batch.page, event) for batch in real or recent for event in batch.events]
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
            f"{'Answers carry' if real else 'Your trial carried'} no worker id. Add ?worker=ID to "
            "the link, and put the script on every page from the first; or set data-worker."
        )
    named = [(page, event.task) for page, event in events if isinstance(event, Show | Submit)]
    newest = (task for page, task in named if page == named[0][0])
    if unfilled := next(filter(UNFILLED.search, newest), None):
        yield (
            f"The task id {quote(unfilled)} was never filled in, so all tasks count as one. "
            "Give each its own data-ct-task."
        )
    elif len(tasks) == 1 and len(submits) >= len(workers) + enough:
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
