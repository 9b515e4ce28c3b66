"""What the dashboard's pages share. The collector guards `/admin`, cross-site posts included."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import Any
from urllib.parse import urljoin

from flask import Blueprint, Response, abort, current_app, redirect, request, url_for
from flask.typing import ResponseReturnValue
from jinja2 import ChoiceLoader, PackageLoader

from crowdtell.collector import Project
from crowdtell.collector.hosted.pool import Pool
from crowdtell.collector.oversight.fits import Fit, latest_fit
from crowdtell.collector.store import Connection
from crowdtell.collector.store.projects import by_keys
from crowdtell.collector.web import current_store
from crowdtell.estimators.phrases import count
from crowdtell.jobs.refit.release import RELEASE
from crowdtell.report.pages import make_environment
from crowdtell.schema.events import MAX_ID_LENGTH

blueprint = Blueprint("dashboard", __name__, url_prefix="/admin", static_folder="static")

PAGE_SIZE = 50
POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src * data:; media-src * data:; "
    "base-uri 'none'; form-action 'self'"
)


@dataclass(frozen=True)
class Watched:
    """The project that a request is about, within a transaction."""

    connection: Connection
    project: Project
    pool: Pool | None

    @cached_property
    def fit(self) -> Fit | None:
        return latest_fit(self.connection, self.project.id, RELEASE)

    @property
    def view(self) -> dict[str, Any] | None:
        return self.fit.overview if self.fit else None

    def hosted(self) -> Pool:
        return self.pool or abort(404, "This project's tasks are not hosted here.")

    def render(self, template: str, **context: Any) -> str:
        return render(template, project=self.project, pool=self.pool, view=self.view, **context)


@contextmanager
def watching(key: str) -> Iterator[Watched]:
    """A snapshot for a GET, and the write transaction for a POST."""
    store = current_store()
    with store.write() if request.method == "POST" else store.read() as connection:
        project = by_keys(connection, [key]).get(key) or abort(404, "There is no such project.")
        current_app.extensions["refit"].watch(project.id)
        yield Watched(connection, project, Pool.of(connection, project.id))


def render(template: str, **context: Any) -> str:
    return environment.get_template(f"dashboard/{template}.html").render(context)


def link(endpoint: str, **values: Any) -> str:
    """To a page of the same project."""
    return url_for(f"dashboard.{endpoint}", key=(request.view_args or {})["key"], **values)


def back_to(endpoint: str, **values: Any) -> ResponseReturnValue:
    return redirect(link(endpoint, **values), 303)


def given(name: str) -> str:
    """An id from the query, which unlike a form's field keeps any character as it is."""
    value = request.args.get(name, "")
    if "\0" in value or len(value) > MAX_ID_LENGTH:
        abort(400, f"The {name} is not a possible id.")
    return value


def page_number() -> int:
    return min(max(request.args.get("page", 1, type=int), 1), 10**6)


@blueprint.after_request
def protect(response: Response) -> Response:
    if response.status_code < 400:
        response.headers["Content-Security-Policy"] = POLICY
    response.headers["Referrer-Policy"] = "same-origin"
    return response


def _ago(moment: float) -> str:
    seconds = time.time() - moment
    for unit, length in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= length:
            return f"{count(int(seconds // length), unit)} ago"
    return "just now" if seconds < 10 else f"{seconds // 10 * 10:.0f} seconds ago"


def _image_address(image: str, project: Project) -> str:
    return urljoin(url_for("hosted.show", key=project.key), image)


environment = make_environment()
environment.loader = ChoiceLoader([PackageLoader(__package__), PackageLoader("crowdtell.report")])
environment.globals.update(link=link, url_for=url_for, request=request, PAGE_SIZE=PAGE_SIZE)
environment.filters.update(
    ago=_ago,
    date=lambda moment: f"{datetime.fromtimestamp(moment, UTC):%Y-%m-%d %H:%M:%S} UTC",
    image_address=_image_address,
)
