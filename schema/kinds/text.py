"""Whatever the worker types."""

import re

from ..errors import InputError
from ..events import MAX_TEXT_LENGTH, Label
from .question import Question


class Text(Question, frozen=True, kw_only=True):
    optional: bool = False

    @property
    def blank(self) -> str | None:
        return "" if self.optional else None

    @property
    def needs_gold(self) -> bool:
        return False

    @property
    def needs_content_in_view(self) -> bool:
        return not self.optional

    def describe(self) -> str:
        return "typed text, which may be left empty" if self.optional else "typed text"

    def read(self, values: list[str]) -> str | None:
        if len(values) != 1:
            return None
        text = values[0].replace("\r\n", "\n")  # a form sends line breaks as CRLF
        return text if len(text) <= MAX_TEXT_LENGTH and (text.strip() or self.optional) else None

    def parse_gold(self, cell: str) -> str:
        if len(cell) > MAX_TEXT_LENGTH:
            raise InputError(f"its gold is over the limit of {MAX_TEXT_LENGTH:,} characters")
        return cell

    def is_right(self, label: Label, gold: Label) -> bool:
        """Apart from case, spacing and punctuation."""
        return _letters(label) == _letters(gold)


def _letters(label: Label) -> str:
    return re.sub(r"[\W_]", "", str(label).casefold())
