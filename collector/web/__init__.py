"""The collector's routes."""

from flask import current_app

from ..store import Store


def current_store() -> Store:
    return current_app.extensions["store"]
