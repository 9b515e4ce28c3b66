"""Projects and their events, in SQLite or PostgreSQL."""

from sqlalchemy import Connection  # an open transaction; outside the collector it is only passed on

from .database import Unavailable
from .event_store import EventStore
from .projects import Project

__all__ = ["Connection", "EventStore", "Project", "Unavailable"]
