"""The rate limit on pages, for a WSGI server. `crowdtell serve` applies it before Flask."""

from flask import Blueprint, abort, current_app, request

from ..intake import Refusal

blueprint = Blueprint("rate", __name__)

COUNTED = "crowdtell.counted"  # in the ASGI scope of a request that was counted already


@blueprint.before_app_request
def limit_rate() -> None:
    if request.endpoint == "public.events" or COUNTED in request.environ.get("asgi.scope", ()):
        return  # the intake counts events
    sender = request.remote_addr or "", request.headers.get("X-Forwarded-For")
    try:
        current_app.extensions["intake"].rate_limit.check(*sender, request.content_length or 0)
    except Refusal as refusal:
        abort(refusal.reply.status, str(refusal))
