"""The production server."""

from .process import serve

__all__ = ["serve"]
