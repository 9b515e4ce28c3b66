"""Ratings: points of an ordered scale, or plain numbers."""

from .question import Rating

__all__ = ["Rating"]
