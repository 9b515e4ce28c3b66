"""The guard on `/admin` and `/metrics`: the admin secret as a bearer token, or a sign-in."""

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
LINK_SECONDS = 3600


def sign_in_link(store: Store, url: str) -> str:
    """An address that signs one browser in, once, for commands that open the dashboard."""
    return f"{url}/sign-in#{store.credentials.issue_token(LINK_SECONDS)}"


@blueprint.before_app_request
def guard() -> ResponseReturnValue | None:
    if not _is_guarded():
        return None
    # By hand, since `request.authorization` raises on some malformed values.
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    bearer = token.strip() if scheme.lower() == "bearer" else None
    credential = bearer or request.cookies.get(COOKIE)
    if credential and current_store().credentials.accepts(credential):
        if not bearer and request.method not in ("GET", "HEAD"):
            _refuse_other_origins()
        return None
    if request.method == "GET" and wants_page():
        return redirect(url_for("admin.sign_in"))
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
def front_door() -> ResponseReturnValue:
    return redirect(_home())


@blueprint.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("sign_in.html")
    _refuse_other_origins()
    credentials, secret = current_store().credentials, request.form.get("secret", "").strip()
    if not credentials.accepts(secret):
        return render_template("sign_in.html", wrong=True), 403
    credentials.revoke_token(secret)
    response = redirect(_home(), 303)
    response.set_cookie(
        COOKIE,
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
    current_store().credentials.revoke_token(request.cookies.get(COOKIE, ""))
    return redirect(url_for("admin.sign_in"), 303)


def _home() -> str:
    return url_for("admin.sign_in").removesuffix("sign-in") + "admin/"


def _is_guarded() -> bool:
    return request.path.lstrip("/").partition("/")[0] in GUARDED


def _refuse_other_origins() -> None:
    """A cookie also rides along on requests that a page of another origin makes."""
    if site := request.headers.get("Sec-Fetch-Site"):
        own = site == "same-origin"
    else:  # browsers send that header only to HTTPS and loopback
        own = not request.origin or request.origin.partition("://")[2] == request.host
    if not own:
        abort(403, "This request came from a page of another origin.")
