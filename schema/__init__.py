"""The two formats that join crowdtell's parts, and the reducer from one to the other."""

from .columns import BEHAVIORS, COLUMNS, REQUIRED, behavior_columns
from .errors import InputError
from .events import Batch
from .reducer import reduce_events
from .table import answers_table

__all__ = [
    "BEHAVIORS",
    "COLUMNS",
    "REQUIRED",
    "Batch",
    "InputError",
    "answers_table",
    "behavior_columns",
    "reduce_events",
]
