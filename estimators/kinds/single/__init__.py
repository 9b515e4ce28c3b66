"""Single-choice questions."""

from .question import SingleChoice

__all__ = ["SingleChoice"]
