"""Receive events over HTTP and keep them."""

from .app import create_app
from .full_store import Store
from .store import Project

__all__ = ["Project", "Store", "create_app"]
