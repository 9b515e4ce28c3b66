"""Workers and their verdicts, one worker's answers, and how one answer came about."""

from typing import Any

from flask import abort, request
from flask.typing import ResponseReturnValue

from crowdtell.collector.hosted.lookup import find_item
from crowdtell.collector.hosted.participant import excluded_workers, find_participant
from crowdtell.collector.oversight.estimates import Estimate, find_estimate, read_estimates
from crowdtell.collector.oversight.log import read_log
from crowdtell.collector.oversight.overrides import (
    TO_REQUESTER,
    Verdict,
    apply_override,
    read_overrides,
    set_override,
)
from crowdtell.collector.store.reading import has_events, read_batches
from crowdtell.collector.web import current_store
from crowdtell.estimators.phrases import VERDICTS

from .page import PAGE_SIZE, Watched, back_to, blueprint, given, page_number, watching
from .timeline import timeline


@blueprint.get("/<key>/workers")
def workers(key: str) -> str:
    page, find = page_number(), given("find").strip()
    with watching(key) as watched:
        skip = (page - 1) * PAGE_SIZE
        found = read_estimates(watched.connection, watched.project.id, PAGE_SIZE + 1, skip, find)
        rows = worker_rows(watched, found)
        return watched.render("workers", workers=rows, page=page, find=find)


@blueprint.get("/<key>/worker")
def worker(key: str) -> str:
    name, page = given("worker"), page_number()
    with watching(key) as watched:
        _require(watched, name)
        connection, project = watched.connection, watched.project
        answers = list(current_store().answers(project, [name]))
        estimate = find_estimate(connection, project.id, name)
        judged = worker_rows(watched, [estimate] if estimate else [])
        return watched.render(
            "worker",
            name=name,
            worker=judged[0] if judged else None,
            override=read_overrides(connection, project.id, [name]).get(name, ""),
            verdicts=VERDICTS,
            person=find_participant(connection, project, name),
            entries=read_log(connection, project.id, PAGE_SIZE, worker=name),
            answers=answers[::-1][(page - 1) * PAGE_SIZE :][: PAGE_SIZE + 1],
            page=page,
        )


@blueprint.post("/<key>/worker")
def override(key: str) -> ResponseReturnValue:
    name, verdict = given("worker"), request.form.get("verdict")
    if verdict not in ("", *VERDICTS):
        abort(400, f"A verdict is one of {', '.join(VERDICTS)}, or empty for the model's.")
    with watching(key) as watched:
        _require(watched, name)
        set_override(watched.connection, watched.project.id, name, verdict or None)
    return back_to("worker", worker=name)


@blueprint.get("/<key>/answer")
def answer(key: str) -> str:
    name, task = given("worker"), given("task")
    with watching(key) as watched:
        rows = [row for row in current_store().answers(watched.project, [name]) if row.task == task]
        if not rows:
            abort(404, "This worker has not answered this task.")
        events = list(read_batches(watched.connection, watched.project, [name]))
        item = find_item(watched.connection, watched.project.id, task)
        return watched.render("answer", rows=rows, item=item, timeline=timeline(events, task))


def worker_rows(watched: Watched, estimates: list[Estimate]) -> list[dict[str, Any]]:
    """Rows for the report's parts. The requester's own verdict shows without waiting for a fit."""
    if not watched.view:
        return []
    names = [estimate.worker for estimate in estimates]
    own = read_overrides(watched.connection, watched.project.id, names)
    sent_away = excluded_workers(watched.connection, watched.project.id, names)
    rows = []
    for estimate in estimates:
        modelled = Verdict(estimate.verdict, estimate.details["reason"])
        verdict = apply_override(modelled, own.get(estimate.worker), TO_REQUESTER)
        in_force = {"worker": estimate.worker, "verdict": verdict.name, "reason": verdict.reason}
        rows.append(estimate.details | in_force | {"sent_away": estimate.worker in sent_away})
    return rows


def _require(watched: Watched, name: str) -> None:
    connection, project = watched.connection, watched.project
    if not (
        find_participant(connection, project, name) or has_events(connection, project.id, name)
    ):
        abort(404, "This project has no such worker.")
