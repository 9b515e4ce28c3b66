"""A health check for load balancers, and metrics for Prometheus."""

import time

from flask import Blueprint, Response, current_app
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from ..intake import Reply
from ..intake.reply import RETRY_SECONDS, UNAVAILABLE
from . import current_store

blueprint = Blueprint("monitoring", __name__)


@blueprint.get("/health")
def health() -> Reply:
    """A 503 while the database is out of reach or full, or has just failed a write."""
    store = current_store()
    if time.monotonic() - store.failed_at < 2 * RETRY_SECONDS:  # its sender has yet to try again
        return UNAVAILABLE
    store.projects.with_key("")
    if store.is_full():
        return Reply.of(503, error="The database's disk is full.")
    return Reply.of(200, health="ok")


@blueprint.get("/metrics")
def metrics() -> Response:
    registry = current_app.extensions["intake"].metrics.registry
    return Response(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)
