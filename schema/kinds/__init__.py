"""What an answer is, for each kind of question. `Question` is the interface."""

from typing import Any, get_args

from ..errors import InputError
from .multi import Multi
from .pair import Pair
from .question import NOT_DISPLAYED, Question, UnknownLabels, is_report
from .rating import Rating
from .single import Single
from .text import Text

# Each of these has a template `kinds/NAME.html` for the task page, and one for the audit.
HostedQuestion = Single | Multi | Rating | Pair | Text
HOSTED_KINDS: dict[str, type[Question]] = {
    kind.__name__.lower(): kind for kind in get_args(HostedQuestion)
}
DEFAULT_KIND = "single"
SETTINGS = tuple(
    dict.fromkeys(
        name for kind in HOSTED_KINDS.values() for name in (*kind.__struct_fields__, "kind")
    )
)

__all__ = [
    "DEFAULT_KIND",
    "HOSTED_KINDS",
    "NOT_DISPLAYED",
    "SETTINGS",
    "HostedQuestion",
    "Multi",
    "Pair",
    "Question",
    "Rating",
    "Single",
    "Text",
    "UnknownLabels",
    "infer_question",
    "is_report",
    "normalize_question",
]


def normalize_question(settings: dict[str, Any]) -> dict[str, Any]:
    """A question as a requester wrote it, made ready to convert to a `HostedQuestion`."""
    plain = (name for name, kind in HOSTED_KINDS.items() if kind.recognizes(settings))
    kind = str(settings.get("kind") or next(plain, DEFAULT_KIND)).strip().lower()
    if kind not in HOSTED_KINDS:
        raise InputError(f"A question's `kind` is one of {', '.join(HOSTED_KINDS)}, not {kind!r}.")
    fields = (*HOSTED_KINDS[kind].__struct_fields__, "kind")
    if foreign := [name for name in settings if name in SETTINGS and name not in fields]:
        raise InputError(f"A question of the kind {kind!r} takes no `{foreign[0]}`.")
    return HOSTED_KINDS[kind].normalize(settings) | {"kind": kind}


def infer_question(kind: str, name: str, used: list[str]) -> Question:
    """A question that was asked elsewhere. A pair's sides are unknown, so it is a choice."""
    known = HOSTED_KINDS.get(kind, Single)
    return (Single if known.compares else known).infer(name, used)
