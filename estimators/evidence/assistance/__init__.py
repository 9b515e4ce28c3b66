"""Signs that a chatbot gave a worker's answers. They are evidence to look into, never a verdict."""

from .conduct import by_conduct
from .mistakes import by_mistakes

__all__ = ["by_conduct", "by_mistakes"]
