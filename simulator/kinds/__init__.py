"""What differs between kinds of question. No other code of the simulator asks which it has."""

from ..scenario import Scenario
from .base import Kind
from .multi import Multi
from .pair import Pair
from .rating import Rating
from .single import Single
from .text import Text

# A pilot or a page's field is of the first kind that recognizes it.
KINDS: dict[str, type[Kind]] = {kind.NAME: kind for kind in (Pair, Text, Multi, Rating, Single)}


def kind_of(scenario: Scenario) -> Kind:
    return KINDS[scenario.kind](scenario)
