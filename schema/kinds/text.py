"""Whatever the worker types."""

from ..errors import InputError
from ..events import MAX_TEXT_LENGTH
from .question import Question


class Text(Question, frozen=True, kw_only=True):
    def read(self, values: list[str]) -> str | None:
        return values[0] if len(values) == 1 and len(values[0]) <= MAX_TEXT_LENGTH else None

    def parse_gold(self, cell: str) -> str:
        if len(cell) > MAX_TEXT_LENGTH:
            raise InputError(f"its gold is over the limit of {MAX_TEXT_LENGTH:,} characters")
        return cell
