"""Errors that name their cause: as a page for a browser, and otherwise as JSON."""

from flask import Blueprint, Response, current_app, render_template
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from ..intake.limits import TOO_LARGE
from ..intake.reply import Reply
from ..store import Unavailable
from . import wants_page

blueprint = Blueprint("errors", __name__)


@blueprint.app_errorhandler(HTTPException)
def refused(error: HTTPException) -> ResponseReturnValue:
    cause = TOO_LARGE if isinstance(error, RequestEntityTooLarge) else error.description
    return _respond(error.code or 500, cause or error.name, dict(error.get_headers()))


@blueprint.app_errorhandler(Unavailable)
def unavailable(error: Unavailable) -> ResponseReturnValue:
    current_app.logger.error("%s", error)
    return _respond(503, "The database is unavailable. Try again in a moment.", {})


@blueprint.after_app_request
def forbid_sniffing(response: Response) -> Response:
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response


def _respond(status: int, cause: str, headers: dict[str, str]) -> Response:
    reply = Reply.of(status, error=cause)
    response = Response(reply.body, status, headers)
    response.headers.update(reply.headers)
    if wants_page():
        response.set_data(render_template("error.html", cause=cause))
        response.mimetype = "text/html"
    return response
