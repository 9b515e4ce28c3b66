"""Steering a hosted job: pausing it, changing its settings, and reopening an item."""

import msgspec
from flask import abort, request
from flask.typing import ResponseReturnValue

from crowdtell.collector.hosted.lookup import find_item
from crowdtell.collector.oversight.fits import revise
from crowdtell.collector.oversight.log import log
from crowdtell.estimators.phrases import quote
from crowdtell.jobs.settings import check_job, parse_job
from crowdtell.schema import InputError

from .page import back_to, blueprint, given, watching

ADJUSTABLE = {
    "answers_per_task": "Answers a task",
    "target_confidence": "Target confidence",
    "target_width": "Target width",
    "min_priority": "Least priority",
    "budget": "Budget",
    "max_answers": "Most answers a task",
    "tasks_per_worker": "Most tasks a worker",
    "retrain": "Retraining",
    "exclude": "Excluding",
}


@blueprint.post("/<key>/pause")
def pause(key: str) -> ResponseReturnValue:
    paused = request.form.get("paused") != "no"
    with watching(key) as watched:
        pool = watched.hosted()
        if paused != pool.paused:
            pool.set(paused=paused)
            log(
                pool.connection,
                pool.project_id,
                f"You {'paused' if paused else 'resumed'} the job.",
            )
    return back_to("overview")


@blueprint.route("/<key>/settings", methods=["GET", "POST"])
def settings(key: str) -> ResponseReturnValue:
    with watching(key) as watched:
        pool = watched.hosted()
        current = msgspec.to_builtins(pool.job)
        if request.method != "POST":
            return watched.render("settings", values=current, titles=ADJUSTABLE, error=None)
        typed = {name: text.strip() or None for name, text in request.form.items()}
        values = current | {name: typed[name] for name in ADJUSTABLE if name in typed}
        try:
            job = parse_job(values)
            check_job(job, pool.tasks, pool.practices)
        except InputError as error:
            return watched.render("settings", values=values, titles=ADJUSTABLE, error=error), 400
        for name, title in ADJUSTABLE.items():
            if (new := getattr(job, name)) != current[name]:
                change = f"from {current[name] or 'none'} to {new or 'none'}"
                log(pool.connection, pool.project_id, f"You changed “{title}” {change}.")
        if job != pool.job:
            pool.configure(job)
            revise(pool.connection, pool.project_id, cancel=True)
    return back_to("overview")


@blueprint.post("/<key>/reopen")
def reopen(key: str) -> ResponseReturnValue:
    """Overrule the workers who said that an item is not displayed."""
    with watching(key) as watched:
        pool = watched.hosted()
        item = find_item(pool.connection, pool.project_id, given("task"))
        if not item:
            abort(404, "There is no such item.")
        pool.reopen(item.number)
        log(pool.connection, pool.project_id, f"You reopened the item {quote(item.task)}.")
    return back_to("overview")
