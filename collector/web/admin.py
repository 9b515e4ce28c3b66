"""The guard on `/admin` and `/metrics`: the admin secret as a bearer token, or a sign-in."""

from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import quote

from flask import Blueprint, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from ..full_store import Store
from . import current_store, wants_page

blueprint = Blueprint("admin", __name__)

GUARDED = ("admin", "metrics")
COOKIE = "crowdtell_admin"
SESSION_SECONDS = 7 * 24 * 3600
MAX_SESSIONS = 20  # checked in a request. Browsers send the newest cookies last.
LINK_SECONDS = 24 * 3600


@contextmanager
def sign_in_link(store: Store, url: str) -> Iterator[str]:
    """An address that signs browsers in until the block ends, for a day at most."""
    token = store.credentials.issue_token(LINK_SECONDS)
    try:
        yield f"{url}/sign-in#{token}"
    finally:
        store.credentials.revoke_token(token)


@blueprint.before_app_request
def guard() -> ResponseReturnValue | None:
    if not _is_guarded():
        return None
    # By hand, since `request.authorization` raises on some malformed values.
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    bearer = token.strip() if scheme.lower() == "bearer" else None
    if any(map(current_store().credentials.accepts, [bearer] if bearer else _sessions())):
        if not bearer and request.method not in ("GET", "HEAD"):
            _refuse_other_origins()
        return None
    if wants_page():
        return _to_sign_in()
    raise Unauthorized(
        "Send the admin secret as 'Authorization: Bearer SECRET'.",
        www_authenticate=WWWAuthenticate("Bearer"),
    )


@blueprint.after_app_request
def keep_private(response: Response) -> Response:
    if _is_guarded() or request.blueprint == blueprint.name:
        response.headers["Cache-Control"] = "no-store"
        response.headers["X-Frame-Options"] = "DENY"
    return response


@blueprint.get("/")
def root() -> ResponseReturnValue:
    return redirect(_home())


@blueprint.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("sign_in.html")
    _refuse_other_origins()
    credentials, secret = current_store().credentials, request.form.get("secret", "").strip()
    if not credentials.accepts(secret):
        return render_template("sign_in.html", wrong=True), 403
    # Under the dashboard's own path, so that no link can lead from here to another site.
    response = redirect(_home() + quote(request.args.get("next", ""), safe="/?&=%+"), 303)
    response.set_cookie(
        _cookie_name(),
        credentials.issue_token(SESSION_SECONDS),
        max_age=SESSION_SECONDS,
        path=_home().rstrip("/"),
        secure=request.is_secure,
        httponly=True,
        samesite="Lax",
    )
    return response


@blueprint.post("/admin/sign-out")
def sign_out() -> ResponseReturnValue:
    for token in _sessions():
        current_store().credentials.revoke_token(token)
    return redirect(url_for("admin.sign_in"), 303)


def _to_sign_in() -> ResponseReturnValue:
    """And from there to the page that was asked for, or that held the form."""
    unsaved = request.method == "POST" and request.endpoint != "admin.sign_out"
    asked = request.url if request.method == "GET" else request.referrer
    page = (asked or "").partition(_home())[2]
    return redirect(url_for("admin.sign_in", next=page or None, unsaved=unsaved or None), 303)


def _cookie_name() -> str:
    """Browsers share cookies between a host's ports, so each port's has its own name."""
    port = (request.origin or request.host).rpartition(":")[2]
    return f"{COOKIE}_{port}" if port.isascii() and port.isdigit() else COOKIE


def _sessions() -> list[str]:
    """Of any port, since a proxy may hide which one the browser uses."""
    tokens = [token for name, token in request.cookies.items() if name.startswith(COOKIE)]
    return tokens[-MAX_SESSIONS:]


def _home() -> str:
    return url_for("admin.sign_in").removesuffix("sign-in") + "admin/"


def _is_guarded() -> bool:
    return request.path.lstrip("/").partition("/")[0] in GUARDED


def _refuse_other_origins() -> None:
    """A cookie is also sent with requests that a page of another origin makes."""
    if site := request.headers.get("Sec-Fetch-Site"):
        own = site == "same-origin"
    else:  # browsers send that header only to HTTPS and loopback
        own = not request.origin or request.origin.partition("://")[2] == request.host
    if not own:
        abort(403, "This request came from a page of another origin.")
