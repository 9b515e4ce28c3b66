"""Receive events over HTTP and keep them."""

from .app import create_app
from .store import Project, Store

__all__ = ["Project", "Store", "create_app"]
