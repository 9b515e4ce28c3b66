"""The columns of the answers table, which has one row for each answer."""

from collections.abc import Iterable

from .errors import InputError

REQUIRED = ("task", "worker", "label")

CONTEXT = (
    "question",
    "kind",
    "submitted_at",
    "variant",
    "input_mode",
    "batch",
    "repeats",
    "browsers",
)

BEHAVIORS = (
    "seconds",
    "answer_seconds",
    "changes",
    "views",
    "view_seconds",
    "chars",
    "away_seconds",
    "pointer_pixels",
    "scroll_pixels",
    "keys",
    "pastes",
    "automated",
    "lost_events",
)

COLUMNS = (*REQUIRED, *CONTEXT, *BEHAVIORS)

KNOWN = "known_label"  # the column in which a source's own gold travels with its answers


def require_columns(columns: Iterable[object]) -> None:
    if missing := [name for name in REQUIRED if name not in set(columns)]:
        raise InputError(
            f"the answers have no column named {', '.join(missing)}; "
            "read_answers(table) finds columns by their usual names"
        )


def behavior_columns(columns: Iterable[object]) -> list[str]:
    """The columns a model may see: ours, and a user's own `behavior_*`."""
    names = (name for name in columns if isinstance(name, str))
    return [name for name in names if name in BEHAVIORS or name.startswith("behavior_")]
