"""The columns of the answers table, which has one row for each answer."""

from collections.abc import Iterable

from msgspec import Struct

from .errors import InputError
from .events import Label


class Row(Struct, gc=False):
    """One answer. What was not recorded is None, never zero."""

    task: str
    worker: str
    label: Label
    question: str
    kind: str
    left: str | None = None
    right: str | None = None
    submitted_at: int | None = None  # milliseconds since 1970
    variant: str | None = None
    input_mode: str | None = None
    batch: str | None = None
    repeats: int = 0
    browsers: int | None = None

    seconds: float | None = None
    answer_seconds: float | None = None
    changes: int | None = None
    views: int | None = None
    view_seconds: float | None = None
    chars: int | None = None
    away_seconds: float | None = None
    pointer_pixels: int | None = None
    scroll_pixels: int | None = None
    keys: int | None = None
    pastes: int | None = None
    copies: int | None = None
    automated: bool | None = None
    lost_events: int = 0


COLUMNS = Row.__struct_fields__
REQUIRED = COLUMNS[:3]
SIDES = ("left", "right")  # only in a table that has pairs
BEHAVIORS = COLUMNS[COLUMNS.index("seconds") :]

KNOWN = "known_label"  # the column in which a source's own gold travels with its answers
WARNING = "platform_warning"  # and that for what a platform's own check for bots found


def require_columns(columns: Iterable[object]) -> None:
    if missing := [name for name in REQUIRED if name not in set(columns)]:
        raise InputError(
            f"the answers have no column named {', '.join(missing)}; "
            "read_answers(table) finds columns by their usual names"
        )


def behavior_columns(columns: Iterable[object]) -> list[str]:
    """Returns the names among `columns` that hold behavior: ours, and a user's `behavior_*`.

    >>> from crowdtell.schema import behavior_columns
    >>> behavior_columns(["task", "seconds", "age", "behavior_zooms"])
    ['seconds', 'behavior_zooms']
    """
    names = (name for name in columns if isinstance(name, str))
    return [name for name in names if name in BEHAVIORS or name.startswith("behavior_")]
