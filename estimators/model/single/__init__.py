"""Single-choice questions."""

from .blend import SingleChoice

__all__ = ["SingleChoice"]
