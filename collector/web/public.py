"""What a worker's browser reaches: the snippet, the events endpoint and a page to try them on."""

import gzip
from concurrent.futures import Future
from functools import cache
from importlib.resources import files

from flask import Blueprint, Response, abort, current_app, render_template, request
from markupsafe import Markup

from crowdtell.sdk_js import embed_markup

from ..intake import Reply, Sender
from ..intake.limits import REPLY_SECONDS
from ..intake.reply import HEADERS, UNAVAILABLE
from . import current_store

blueprint = Blueprint("public", __name__)

STATIC_TYPES = {"js": "text/javascript", "css": "text/css"}
SAMPLES = (
    "The train was late again, and nobody told us why.",
    "Best soup I have had all winter. I went back for more.",
    "Three weeks on, the repair shop still has my bike.",
)


@blueprint.post("/events", provide_automatic_options=False)
def events() -> Reply:
    reply = Future[Reply]()
    sender = Sender(
        request.remote_addr or "", request.headers.get("X-Forwarded-For"), request.origin
    )
    current_app.extensions["intake"].receive(request.get_data(), sender, reply.set_result)
    try:
        return reply.result(REPLY_SECONDS)
    except TimeoutError:
        return UNAVAILABLE


@blueprint.route("/events", methods=["OPTIONS"])
def preflight() -> Reply:
    """The snippet needs none, but a page of the user's own may post `application/json`."""
    allowed = {"access-control-allow-headers": "content-type", "access-control-max-age": "86400"}
    return Reply(b"", 204, HEADERS | allowed)


@blueprint.get("/<name>.<any(js, mjs):suffix>")
def script(name: str, suffix: str) -> Response:
    plain, packed = _scripts().get(f"{name}.{suffix}") or abort(404)
    response = Response(plain, mimetype="text/javascript")
    if request.accept_encodings["gzip"]:
        response.data, response.content_encoding = packed, "gzip"
    response.vary.add("Accept-Encoding")
    response.access_control_allow_origin = "*"
    response.headers["Cross-Origin-Resource-Policy"] = "cross-origin"
    # A page that cannot load the script records nothing, so the cache must outlast an outage.
    response.cache_control.max_age = 86_400
    response.add_etag()
    response.make_conditional(request)
    return response


@blueprint.after_app_request
def state_type(response: Response) -> Response:
    """Flask asks the system for a file's type, and Windows may say that a script is plain text."""
    is_file = (request.endpoint or "").endswith(".static") and response.status_code < 300
    if is_file and (mimetype := STATIC_TYPES.get(request.path.rpartition(".")[2])):
        response.mimetype = mimetype
    return response


@blueprint.get("/try/<key>")
def trial(key: str) -> str:
    """A plain task page. Its form leads to the next sample, as any page's might."""
    project = current_store().projects.with_key(key) or abort(404, "No project has this key.")
    done = max(request.args.get("done", 0, type=int), 0)
    markup = Markup(embed_markup("..", project.key, project.variants))
    if "worker" not in request.args:  # the requester is trying it out
        markup = markup.replace(" defer", " data-preview defer")
    return render_template("trial.html", markup=markup, samples=SAMPLES, done=done)


@cache
def _scripts() -> dict[str, tuple[bytes, bytes]]:
    folder = files("crowdtell.sdk_js") / "dist"
    scripts = {file.name: file.read_bytes() for file in folder.iterdir()}
    return {name: (code, gzip.compress(code, mtime=0)) for name, code in scripts.items()}
