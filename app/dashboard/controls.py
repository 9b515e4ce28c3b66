"""Steering a hosted job: pausing it, changing its settings, and reopening an item."""

import re
from functools import partial

import msgspec
from flask import abort, request
from flask.typing import ResponseReturnValue

from crowdtell.collector.hosted.lookup import find_item
from crowdtell.collector.hosted.pool.forecast import would_buy
from crowdtell.collector.hosted.setup import configure
from crowdtell.collector.oversight.fits import revise
from crowdtell.collector.oversight.log import log
from crowdtell.estimators.phrases import quote
from crowdtell.jobs.settings import check_job, parse_job
from crowdtell.schema import InputError

from .page import back_to, blueprint, given, watching

ADJUSTABLE = {
    "answers_per_task": "Answers per task",
    "comparisons_per_item": "Comparisons per item",
    "target_confidence": "Target confidence",
    "target_width": "Target width",
    "min_priority": "Minimum priority",
    "budget": "Budget of answers",
    "cap": "Cap on answers",
    "max_answers": "Maximum answers per task",
    "tasks_per_worker": "Tasks per worker",
    "retrain": "Retraining",
    "exclude": "Excluding",
}
SWITCHES = dict.fromkeys(["yes", "true", "on", "1"], True)
SWITCHES |= dict.fromkeys(["no", "false", "off", "0"], False)


@blueprint.post("/<key>/pause")
def pause(key: str) -> ResponseReturnValue:
    paused = SWITCHES.get(request.form.get("paused", "yes").strip().lower())
    if paused is None:
        abort(400, "`paused` is yes or no.")
    with watching(key) as watched:
        pool = watched.hosted()
        if paused != pool.paused:
            pool.set(paused=paused)
            done = "paused" if paused else "resumed"
            log(pool.connection, pool.project_id, f"You {done} the job.")
    return back_to("overview")


@blueprint.route("/<key>/settings", methods=["GET", "POST"])
def settings(key: str) -> ResponseReturnValue:
    with watching(key) as watched:
        pool = watched.hosted()
        current = msgspec.to_builtins(pool.job)
        values = current | _edits()
        form = partial(watched.render, "settings", values=values, was=current, titles=ADJUSTABLE)
        if request.method != "POST":
            return form(error=None, to_buy=0)
        try:
            job = parse_job(values)
            check_job(job, pool.tasks, pool.practices)
        except InputError as error:
            return form(error=_in_the_forms_words(str(error)), to_buy=0), 400
        if (to_buy := would_buy(pool, job)) > request.form.get("agreed", 0, type=int):
            return form(error=None, to_buy=to_buy), 409
        for name, title in ADJUSTABLE.items():
            if (new := getattr(job, name)) != current[name]:
                change = f"from {current[name] or 'none'} to {new or 'none'}"
                log(pool.connection, pool.project_id, f"You changed “{title}” {change}.")
        if job != pool.job:
            configure(pool, job)
            revise(pool.connection, pool.project_id, cancel=True)
    return back_to("overview")


def _edits() -> dict[str, str | None]:
    """The fields that differ from what the form first showed, so an old form undoes nothing."""
    typed = {name: request.form[name].strip() for name in ADJUSTABLE if name in request.form}
    return {
        name: text or None
        for name, text in typed.items()
        if text != request.form.get(f"was_{name}")
    }


def _in_the_forms_words(message: str) -> str:
    return re.sub(r"`(\w+)`", lambda name: f"“{ADJUSTABLE.get(name[1], name[1])}”", message)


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
