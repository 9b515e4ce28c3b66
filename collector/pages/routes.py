"""The workers' pages. Their links are relative, so they work under any prefix."""

import base64
import hashlib
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flask import Blueprint, Response, abort, redirect, render_template, request
from flask.typing import ResponseReturnValue

from crowdtell.schema.columns import SIDES
from crowdtell.schema.events import Label
from crowdtell.sdk_js import STYLE

from ..hosted import steps
from ..hosted.job import Job
from ..hosted.lookup import find_file, first_tasks, numbered_item
from ..hosted.participant import Participant, visiting
from ..hosted.pool import Pool
from ..hosted.pool.assign import release, reserve
from ..hosted.pool.reports import note_browser
from ..hosted.showing import Showing, showing
from ..hosted.steps import Step
from ..store import Connection, Project
from ..store.projects import by_keys
from ..web import current_store
from .shortcuts import shortcuts
from .visitor import checked_worker, claimed_worker, is_preview

blueprint = Blueprint(
    "hosted", __name__, url_prefix="/work", static_folder="static", template_folder="templates"
)

PREVIEW_TASKS = 3
STYLE_HASH = base64.b64encode(hashlib.sha256(STYLE.encode()).digest()).decode()
POLICY = (
    "default-src 'self'; img-src * data:; media-src * data:; "
    f"style-src 'self' 'sha256-{STYLE_HASH}'; base-uri 'none'; form-action 'self'"
)


def workers_link(project: Project) -> str:
    return f"{project.url}/work/{project.key}"


@blueprint.get("/<key>")
def show(key: str) -> ResponseReturnValue:
    if is_preview():
        return _preview(key)
    if not claimed_worker():
        with current_store().read() as connection:
            project, pool = _open(connection, key)
        if project.signed:
            abort(403, "This job needs your personal link. Ask the requester for it.")
        return _page(project, pool, Step("welcome"))
    with _visit(key) as (pool, person):
        step = steps.next_step(pool, person)
    return _page(person.project, pool, step, person)


@blueprint.post("/<key>")
def act(key: str) -> ResponseReturnValue:
    if is_preview():
        return _preview(key)
    with _visit(key) as (pool, person):
        if request.form.get("ct_action") == "stop":
            release(pool, person)
            return _page(person.project, pool, Step("stopped"), person)
        if request.form.get("ct_job", _edition(pool)) != _edition(pool):
            return _page(person.project, pool, Step("changed")), 409
        page = _answer(pool, person) if "ct_task" in request.form else _go_on(pool, person)
    return page or redirect(_here(key), 303)


def _answer(pool: Pool, person: Participant) -> str | None:
    """Keep the form's answer, unless the snippet has delivered it. Returns any page to show."""
    assignment = steps.find_assignment(pool, person.worker, request.form["ct_task"])
    if not assignment:
        abort(409, "This task was not given to you.")
    item = numbered_item(pool.connection, pool.project_id, assignment.number)
    shown = showing(pool.job, item, person.project, person.worker)
    labels = _labels(pool.job, shown, assignment.may_report)
    if assignment.lapsed and pool.unspent < 1:
        return _page(person.project, pool, Step("late"))
    if not assignment.outcome:
        steps.keep_answer(pool, person, item.task, shown.answers(labels))
    elif steps.contradicts(pool, assignment, labels):
        return _page(person.project, pool, Step("repeated"))
    note_browser(pool, person.worker, item.number, request.form.get("ct_content", ""))
    return None


def _go_on(pool: Pool, person: Participant) -> str | None:
    """From consent, instructions or practice. Returns any page to show."""
    is_current = request.form.get("ct_step", type=int) == person.step
    if not is_current or person.step >= len(steps.introduction(pool)):
        return None
    if request.form.get("ct_action") == "decline":
        return _page(person.project, pool, Step("declined"))
    if person.measure == "exclude" or not reserve(pool, person):
        return None
    step = steps.introductory_step(pool, person.step)
    person.step, person.seen_at = person.step + 1, time.time()
    if not step.item:
        return None
    given = _labels(pool.job, showing(pool.job, step.item, person.project, person.worker))
    return _page(person.project, pool, Step("feedback", step.item), person, given=given)


@blueprint.get("/<key>/content")
def content(key: str) -> ResponseReturnValue:
    """An item's content, for the worker who has it, where the page's source does not hold it."""
    with current_store().read() as connection:
        project, pool = _open(connection, key)
        task, item, worker = request.args.get("ct_task", ""), None, None
        if is_preview():
            item = next((each for each in _samples(project, pool) if each.task == task), None)
        else:
            worker = checked_worker(connection, project)
            assignment = steps.find_assignment(pool, worker, task)
            if assignment and not assignment.outcome:
                item = numbered_item(connection, project.id, assignment.number)
    if not item:
        abort(404, "This task is not yours now.")
    sides = dict(zip(SIDES, showing(pool.job, item, project, worker).sides, strict=False))
    part = sides.get(request.args.get("ct_side", ""), item)
    return {"text": part.text, "image": part.image, "audio": part.audio}


@blueprint.get("/<key>/images/<name>")
@blueprint.get("/<key>/audio/<name>")
def file(key: str, name: str) -> Response:
    with current_store().read() as connection:
        project, _ = _open(connection, key)
        row = find_file(connection, project.id, name) or abort(404)
    headers = {
        "Cache-Control": "private, max-age=86400, immutable",
        "Content-Security-Policy": "sandbox",  # an SVG opened alone may not run its scripts
    }
    response = Response(row.content, mimetype=row.mimetype, headers=headers)
    # A player asks for ranges in order to seek, and Safari in order to play at all.
    response.make_conditional(request, accept_ranges=True, complete_length=len(row.content))
    return response


@blueprint.after_request
def protect(response: Response) -> Response:
    if response.status_code < 400:
        response.headers.setdefault("Content-Security-Policy", POLICY)
    response.headers.setdefault("Cache-Control", "no-store")
    response.headers["Referrer-Policy"] = "same-origin"  # the address holds the worker's id
    return response


def _open(connection: Connection, key: str) -> tuple[Project, Pool]:
    project = by_keys(connection, [key]).get(key)
    pool = project and Pool.of(connection, project.id)
    if not project or not pool:
        abort(404, "No job has this link. Check that it was copied whole.")
    return project, pool


@contextmanager
def _visit(key: str) -> Iterator[tuple[Pool, Participant]]:
    with current_store().write() as connection:
        project, pool = _open(connection, key)
        with visiting(connection, project, checked_worker(connection, project)) as person:
            yield pool, person


def _preview(key: str) -> ResponseReturnValue:
    """The first pages and tasks, with nothing assigned or kept."""
    with current_store().read() as connection:
        project, pool = _open(connection, key)
        before, samples = len(steps.introduction(pool)), _samples(project, pool)
        last = before + len(samples)
        index = min(max(request.form.get("ct_step", -1, type=int) + 1, 0), last)
        if 0 < index <= before and "ct_practice" in request.form:
            step = Step("feedback", steps.introductory_step(pool, index - 1).item or abort(400))
            given = _labels(pool.job, showing(pool.job, step.item, project, None))
            return _page(project, pool, step, index=index - 1, given=given, preview=True)
        if index < before:
            step = steps.introductory_step(pool, index)
        elif index < last:
            step = Step("task", samples[index - before])
        else:
            step = Step("previewed")
    return _page(project, pool, step, index=index, preview=True)


def _samples(project: Project, pool: Pool) -> list[Any]:
    if not project.vouches_for(claimed_worker(), request.args.get("ct_sig")):
        abort(403, "This job can be previewed only from its dashboard.")
    return first_tasks(pool.connection, project.id, PREVIEW_TASKS)


def _labels(job: Job, shown: Showing, may_report: bool = False) -> dict[str, Label]:
    if request.form.get("ct_action") == "report" and job.not_displayed:
        if not may_report:
            abort(400, "“Not displayed” is not offered here. Go back and answer the question.")
        return job.report
    labels = {}
    for question in shown.questions:
        label = question.read(request.form.getlist(question.name))
        if label is None:
            abort(400, "Go back and answer each question.")
        labels[question.name] = label
    return labels


def _edition(pool: Pool) -> str:
    """Tells this job's pages from those of one that it replaced."""
    return str(pool.replaced_at or 0)


def _here(key: str) -> str:
    return f"{key}?{request.query_string.decode('latin-1')}"


def _page(
    project: Project, pool: Pool, step: Step, person: Participant | None = None, **more: Any
) -> str:
    template = {"practice": "task", "task": "task", "feedback": "feedback"}.get(step.name, "notice")
    context = {"index": person.step if person else 0, "style": STYLE} | more
    if step.item:
        worker = person.worker if person else None
        context |= showing(pool.job, step.item, project, worker)._asdict()
    return render_template(
        f"hosted/{template}.html",
        project=project,
        pool=pool,
        job=pool.job,
        keys=shortcuts(pool.job.questions),
        edition=_edition(pool),
        step=step.name,
        item=step.item,
        person=person,
        here=_here(project.key),
        **context,
    )
