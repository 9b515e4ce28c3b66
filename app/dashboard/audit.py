"""The requester labels a random sample, blind to the crowd's answers, to measure the accuracy."""

from typing import Any

from flask import abort, request
from flask.typing import ResponseReturnValue

from crowdtell.collector.hosted.lookup import find_item
from crowdtell.collector.oversight.audits import audit_labels, set_audit_label

from .page import Watched, back_to, blueprint, given, watching


@blueprint.get("/<key>/audit")
def audit(key: str) -> str:
    with watching(key) as watched:
        overview = watched.view
        done = audit_labels(watched.connection, watched.project.id)
        labelled = {(row.task, row.question) for row in done}
        left = [
            (task, asked)
            for asked in (overview["audit"] if overview else [])
            for task in asked["tasks"]
            if (task, asked["question"]) not in labelled
        ]
        # Skipping only moves on: leaving hard tasks out for good would flatter the result.
        skipped = request.args.get("skipped", 0, type=int) % (len(left) or 1)
        task, asked = left[skipped] if left else (None, None)
        return watched.render(
            "audit",
            overview=overview,
            done=done,
            left=len(left),
            skipped=skipped,
            task=task,
            asked=asked and _question(watched, asked),
            item=task and find_item(watched.connection, watched.project.id, task),
        )


@blueprint.post("/<key>/audit")
def label(key: str) -> ResponseReturnValue:
    task, question = given("task"), given("question")
    labels = request.form.getlist("label")
    multi = request.form.get("kind") == "multi"
    if not task or not (multi or "undo" in request.form or len(labels) == 1):
        abort(400, "Go back and choose a label.")
    with watching(key) as watched:
        chosen = None if "undo" in request.form else labels if multi else labels[0]
        set_audit_label(watched.connection, watched.project.id, task, question, chosen)
    return back_to("audit", skipped=request.args.get("skipped", type=int) or None)


def _question(watched: Watched, asked: dict[str, Any]) -> dict[str, Any]:
    """A hosted job's own wording and labels, or else the labels that workers have used."""
    for question in watched.pool.job.questions if watched.pool else []:
        if asked["question"] in ("", question.name):
            return asked | {"prompt": question.prompt, "labels": question.labels}
    return asked | {"prompt": asked["question"]}
