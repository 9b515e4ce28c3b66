"""The list of projects, and one project at a glance."""

from dataclasses import replace

from flask import redirect, request, url_for
from flask.typing import ResponseReturnValue

from crowdtell.collector.hosted.pages import workers_link
from crowdtell.collector.hosted.pool.places import Queue
from crowdtell.collector.hosted.tables import actions, estimates, items
from crowdtell.collector.store.projects import DEFAULT_URL
from crowdtell.collector.web import current_store
from crowdtell.jobs.description import describe_spending
from crowdtell.sdk_js import embed_markup

from .page import PAGE_SIZE, blueprint, page_number, render, watching
from .wiring import check_wiring
from .workers import worker_rows

FIRST_ROWS = 8


@blueprint.get("/")
def home() -> ResponseReturnValue:
    projects = current_store().projects.all()
    if len(projects) == 1:
        return redirect(url_for(".overview", key=projects[0].key))
    return render("projects", projects=projects, project=None)


@blueprint.get("/<key>/")
def overview(key: str) -> str:
    with watching(key) as watched:
        project, pool = watched.project, watched.pool
        if project.url == DEFAULT_URL:  # never set, so the address in use is the better guess
            project = replace(project, url=request.url_root.rstrip("/"))
        undisplayed = watched.rows(items, items.c.queue == Queue.UNDISPLAYED.value)
        preview = url_for("hosted.show", key=key, ct_preview="")
        return watched.render(
            "overview",
            wiring=check_wiring(watched),
            fit=watched.fit,
            view=watched.view,
            workers=worker_rows(watched, watched.rows(estimates).limit(FIRST_ROWS)),
            undisplayed=watched.all(undisplayed.order_by("turn", "number").limit(PAGE_SIZE)),
            spending=pool and describe_spending(pool),
            share=workers_link(project)
            if pool
            else embed_markup(project.url, key, project.variants),
            preview=project.link(preview + "1", "preview") if project.signed else preview,
        )


@blueprint.get("/<key>/log")
def history(key: str) -> str:
    page = page_number()
    with watching(key) as watched:
        query = watched.rows(actions).order_by(actions.c.id.desc())
        entries = watched.all(query.offset((page - 1) * PAGE_SIZE).limit(PAGE_SIZE + 1))
        return watched.render("log", entries=entries, page=page)
