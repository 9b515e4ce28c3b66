"""Multi-select questions."""

from .question import MultiSelect

__all__ = ["MultiSelect"]
