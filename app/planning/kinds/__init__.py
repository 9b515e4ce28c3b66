"""How a job of each kind of question is planned."""

from .base import Planner
from .multi import Multi
from .pair import Pair
from .rating import Rating
from .single import Single
from .text import Text

PLANNERS: dict[str, Planner] = {
    kind.__name__.lower(): kind() for kind in (Single, Multi, Rating, Pair, Text)
}

__all__ = ["PLANNERS", "Planner"]
