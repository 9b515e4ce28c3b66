"""Workers and their verdicts, one worker's answers, and how one answer came about."""

from typing import Any

from flask import abort, request
from flask.typing import ResponseReturnValue
from sqlalchemy import Select, delete, insert

from crowdtell.collector.hosted.oversight import log, revise
from crowdtell.collector.hosted.tables import actions, estimates, items, overrides, participants
from crowdtell.collector.store.reading import read_batches
from crowdtell.collector.store.tables import batches
from crowdtell.estimators.phrases import VERDICTS
from crowdtell.schema import reduce_events

from .page import PAGE_SIZE, Watched, back_to, blueprint, given, page_number, watching
from .timeline import timeline


@blueprint.get("/<key>/workers")
def workers(key: str) -> str:
    page, find = page_number(), given("find").strip()
    with watching(key) as watched:
        if find:
            query = watched.rows(estimates, estimates.c.worker.icontains(find, autoescape=True))
            query = query.offset((page - 1) * PAGE_SIZE)
        else:
            query = watched.rows(estimates, estimates.c.turn >= (page - 1) * PAGE_SIZE)
        rows = worker_rows(watched, query.limit(PAGE_SIZE + 1))
        return watched.render("workers", workers=rows, page=page, find=find)


@blueprint.get("/<key>/worker")
def worker(key: str) -> str:
    name, page = given("worker"), page_number()
    with watching(key) as watched:
        _require(watched, name)
        answers = list(reduce_events(read_batches(watched.connection, watched.project, name)))
        own = watched.first(overrides, overrides.c.worker == name)
        judged = worker_rows(watched, watched.rows(estimates, estimates.c.worker == name))
        logged = watched.rows(actions, actions.c.worker == name).order_by(actions.c.id.desc())
        return watched.render(
            "worker",
            name=name,
            worker=judged[0] if judged else None,
            override=own.verdict if own else "",
            verdicts=VERDICTS,
            person=watched.first(participants, participants.c.worker == name),
            entries=watched.all(logged.limit(PAGE_SIZE)),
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
        connection, project_id = watched.connection, watched.project.id
        connection.execute(
            delete(overrides).where(watched.own(overrides), overrides.c.worker == name)
        )
        if verdict:
            row = {"project_id": project_id, "worker": name, "verdict": verdict}
            connection.execute(insert(overrides), row)
        done = (
            f"You set the verdict to {verdict}." if verdict else "You restored the model’s verdict."
        )
        log(connection, project_id, done, name)
        revise(connection, project_id)
    return back_to("worker", worker=name)


@blueprint.get("/<key>/answer")
def answer(key: str) -> str:
    name, task = given("worker"), given("task")
    with watching(key) as watched:
        events = list(read_batches(watched.connection, watched.project, name))
        rows = [row for row in reduce_events(events) if row.task == task]
        if not rows:
            abort(404, "This worker has not answered this task.")
        item = watched.first(items, items.c.task == task)
        return watched.render("answer", rows=rows, item=item, timeline=timeline(events, task))


def worker_rows(watched: Watched, query: Select) -> list[dict[str, Any]]:
    """Rows for the report's parts. The requester's own verdict shows without waiting for a fit."""
    found = watched.all(query.order_by(estimates.c.turn)) if watched.view else []
    names = [row.worker for row in found]
    overridden = watched.all(watched.rows(overrides, overrides.c.worker.in_(names)))
    own = {row.worker: row.verdict for row in overridden}
    rows = [row.details | {"worker": row.worker} for row in found]
    for row in rows:
        if row["worker"] in own:
            row["reason"] = f"Set by you. The model says {row['verdict']}: {row['reason']}"
            row["verdict"] = own[row["worker"]]
    return rows


def _require(watched: Watched, name: str) -> None:
    if not any(watched.first(table, table.c.worker == name) for table in (participants, batches)):
        abort(404, "This project has no such worker.")
