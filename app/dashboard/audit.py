"""The requester labels a random sample, blind to the crowd's answers, to measure the accuracy."""

from hashlib import sha256
from typing import Any

from flask import abort, request
from flask.typing import ResponseReturnValue

from crowdtell.collector.hosted.lookup import find_item
from crowdtell.collector.hosted.showing import showing
from crowdtell.collector.oversight.audits import audit_labels, set_audit_label
from crowdtell.schema.kinds import Question, infer_question

from .page import Watched, back_to, blueprint, given, watching


@blueprint.get("/<key>/audit")
def audit(key: str) -> str:
    with watching(key) as watched:
        done = audit_labels(watched.connection, watched.project.id)
        labelled = {(row.task, row.question) for row in done}
        left = [
            (task, asked)
            for asked in (watched.view["audit"] if watched.view else [])
            for task in asked["tasks"]
            if (task, asked["question"]) not in labelled
            and not _is_opinion(watched, asked["question"])
        ]
        # Ids are often in order of label, and an audit that is half done should be random too.
        left.sort(key=lambda each: sha256(f"{each[0]} {each[1]['question']}".encode()).digest())
        # Skipping only moves on: leaving hard tasks out for good would flatter the result.
        skipped = request.args.get("skipped", 0, type=int) % (len(left) or 1)
        task, asked, question = None, None, None
        if left:
            task, asked = left[skipped]
            question = _question(watched, asked["question"], asked["kind"], asked["labels"])
        return watched.render(
            "audit",
            done=done,
            opinions={row.question for row in done if _is_opinion(watched, row.question)},
            left=len(left),
            tasks_left=list(dict.fromkeys(task for task, _ in left)),
            skipped=skipped,
            task=task,
            asked=asked,
            question=question,
            item=task and _as_shown(watched, task),
        )


@blueprint.post("/<key>/audit")
def label(key: str) -> ResponseReturnValue:
    task, name, values = given("task"), given("question"), request.form.getlist("label")
    undo = "undo" in request.form
    with watching(key) as watched:
        question = _question(watched, name, request.form.get("kind", ""), values)
        if item := _as_shown(watched, task):
            question = question.between([side.name for side in item.sides])
        chosen = None if undo else question.read(values)
        if not task or (chosen is None and not undo):
            abort(400, "Go back and choose a label.")
        if not undo and _is_opinion(watched, name):
            abort(409, "This question is taken as opinion, so it has no right answer to audit.")
        set_audit_label(watched.connection, watched.project.id, task, name, chosen)
    return back_to("audit", skipped=request.args.get("skipped", type=int) or None)


@blueprint.get("/<key>/item")
def item(key: str) -> str:
    """For the rows of audit.csv whose image has no address of its own."""
    with watching(key) as watched:
        found = find_item(watched.connection, watched.project.id, given("task"))
        return watched.render("item", item=found or abort(404, "There is no such item."))


def _as_shown(watched: Watched, task: str) -> Any:
    """With a pair's sides drawn as for a worker, so that no system is always first."""
    item = find_item(watched.connection, watched.project.id, task)
    if item and watched.pool:
        item.sides = showing(watched.pool.job, item, watched.project, "").sides
    return item


def _is_opinion(watched: Watched, name: str) -> bool:
    """By the latest fit, or by the project's settings, which may be newer."""
    fitted = watched.view["audit"] if watched.view else []
    in_fit = any(asked["opinion"] for asked in fitted if asked["question"] == name)
    return in_fit or watched.project.takes_as_opinion(_question(watched, name, "", []).name)


def _question(watched: Watched, name: str, kind: str, used: list[str]) -> Question:
    """A hosted job's own question, or else one that offers the labels in use."""
    for question in watched.pool.job.questions if watched.pool else []:
        if name in ("", question.name):
            return question
    return infer_question(kind, name, used)
