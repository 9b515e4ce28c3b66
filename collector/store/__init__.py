"""Projects and their events, in SQLite or PostgreSQL."""

from .database import Unavailable
from .projects import Project
from .store import Store

__all__ = ["Project", "Store", "Unavailable"]
