"""The list of projects, and one project at a glance."""

from typing import Any

from flask import redirect, request, url_for
from flask.typing import ResponseReturnValue

from crowdtell.collector.hosted.lookup import find_items, undisplayed_items
from crowdtell.collector.oversight.estimates import read_estimates
from crowdtell.collector.oversight.log import read_log
from crowdtell.collector.pages import workers_link
from crowdtell.collector.web import current_store
from crowdtell.jobs.description import buys_again, describe_spending, served_at
from crowdtell.sdk_js import embed_markup

from .diagnosis import diagnose, unknown_key_faults
from .downloads import offered
from .page import PAGE_SIZE, Watched, blueprint, page_number, render, watching
from .workers import worker_rows

FIRST_ROWS = 8
FIRST_TASKS = 5


@blueprint.get("/")
def home() -> ResponseReturnValue:
    projects = current_store().projects.all()
    faults = unknown_key_faults()
    if len(projects) == 1 and not faults:
        return redirect(url_for(".overview", key=projects[0].key))
    return render("projects", projects=projects, project=None, faults=faults)


@blueprint.get("/<key>/")
def overview(key: str) -> str:
    with watching(key) as watched:
        project, pool = served_at(watched.project, request.url_root.rstrip("/")), watched.pool
        share = workers_link(project) if pool else embed_markup(project.url, key, project.variants)
        preview = url_for("hosted.show", key=key, ct_preview="")
        return watched.render(
            "overview",
            diagnosis=diagnose(watched),
            fit=watched.fit,
            review=_least_certain(watched),
            workers=worker_rows(
                watched, read_estimates(watched.connection, project.id, FIRST_ROWS)
            ),
            undisplayed=undisplayed_items(watched.connection, project.id, PAGE_SIZE),
            downloads=offered(watched),
            spending=pool and describe_spending(pool),
            buying_again=pool and pool.looks_needed and buys_again(pool.job) and not pool.complete,
            share=share,
            preview=project.link(preview + "1", "preview") if project.signed else preview,
        )


@blueprint.get("/<key>/log")
def history(key: str) -> str:
    page = page_number()
    with watching(key) as watched:
        skip = (page - 1) * PAGE_SIZE
        entries = read_log(watched.connection, watched.project.id, PAGE_SIZE + 1, skip)
        return watched.render("log", entries=entries, page=page)


def _least_certain(watched: Watched) -> list[dict[str, Any]]:
    rows = watched.view["review"][:FIRST_TASKS] if watched.view else []
    items = find_items(watched.connection, watched.project.id, [row["task"] for row in rows])
    texts = {task: item.text for task, item in items.items()}
    return [row | {"content": texts.get(row["task"], "")[:300]} for row in rows]
