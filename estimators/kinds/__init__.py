"""The kinds of question. Each folder has a subclass of `Question`, and that kind's model."""

from .base import Goal, Labelling, Question
from .fitting import Estimate, Prior
from .multi import MultiSelect
from .pair import Pair
from .rating import Rating
from .single import SingleChoice
from .text import Text

KINDS: dict[str, type[Question]] = {
    kind.kind: kind for kind in (SingleChoice, MultiSelect, Rating, Pair, Text)
}

__all__ = ["KINDS", "Estimate", "Goal", "Labelling", "Prior", "Question"]
