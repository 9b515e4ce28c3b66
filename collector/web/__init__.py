"""The collector's routes."""

from flask import current_app, request

from ..full_store import Store


def current_store() -> Store:
    return current_app.extensions["store"]


def wants_page() -> bool:
    """Whether a browser is navigating here. A program accepts `*/*`, if it says at all."""
    return "text/html" in request.headers.get("Accept", "")
