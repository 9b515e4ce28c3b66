"""A health check for load balancers, and metrics for Prometheus."""

from flask import Blueprint, Response, current_app
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from ..intake import Reply
from ..intake.reply import UNAVAILABLE
from . import current_store

blueprint = Blueprint("monitoring", __name__)


@blueprint.get("/health")
def health() -> Reply:
    """A 503 while the database is out of reach, or has just failed to store events."""
    if current_app.extensions["intake"].failed_lately():
        return UNAVAILABLE
    current_store().projects.with_key("")
    return Reply.of(200, health="ok")


@blueprint.get("/metrics")
def metrics() -> Response:
    registry = current_app.extensions["intake"].metrics.registry
    return Response(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)
