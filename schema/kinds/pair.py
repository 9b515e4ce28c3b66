"""Which of two items is preferred, or a tie."""

import re
from collections.abc import Sequence
from typing import ClassVar

from msgspec.structs import asdict

from ..errors import InputError
from ..events import LEFT, RIGHT, TIE, Answer, Label
from .question import NOT_DISPLAYED, Question

RESERVED_NAMES = (LEFT, RIGHT, TIE, NOT_DISPLAYED)
WORDS = {LEFT: "the first", RIGHT: "the second", TIE: "a tie"}
SPELLINGS = {
    LEFT: re.compile(r"left|first|([a-z]+[ _])?[a1]"),
    RIGHT: re.compile(r"right|second|([a-z]+[ _])?[b2]"),
    TIE: re.compile(r"tie\b.*|draw|same|equal"),
}


class Pair(Question, frozen=True, kw_only=True):
    """A form and an event name the side, so that the page need not hold the items' names."""

    compares: ClassVar[bool] = True

    tie: bool = True

    def between(self, names: Sequence[str]) -> Question:
        return PairOf(**asdict(self), left=names[0], right=names[1]) if names else self

    @property
    def names(self) -> dict[str, str]:
        """The label for each value on offer."""
        return {side: side for side in self.options}

    @property
    def options(self) -> list[str]:
        return [LEFT, RIGHT, TIE] if self.tie else [LEFT, RIGHT]

    @property
    def needs_content_in_view(self) -> bool:
        return True

    def describe(self) -> str:
        either = "the first or the second of two items"
        return f"{either}, or a tie" if self.tie else either

    def read(self, values: list[str]) -> str | None:
        return self.names.get(values[0]) if len(values) == 1 else None

    def parse_gold(self, cell: str) -> str:
        """An item's name, or else its side in the file."""
        text = cell.strip().casefold()
        named = [name for name in self.names.values() if name.casefold() == text]
        placed = [name for side, name in self.names.items() if SPELLINGS[side].fullmatch(text)]
        if not (named or placed):
            raise InputError(f"its gold is not one of {', '.join(self.names.values())}")
        return cell if cell in named else [*named, *placed][0]

    def write(self, label: Label) -> str:
        return WORDS[self.side_of(label)]

    def side_of(self, label: Label) -> str:
        return next((side for side, name in self.names.items() if name == label), str(label))


class PairOf(Pair, frozen=True, kw_only=True, tag="pair"):
    """The question about two items, as they are placed on one page."""

    left: str
    right: str

    @property
    def names(self) -> dict[str, str]:
        return super().names | {LEFT: self.left, RIGHT: self.right}

    def answer(self, label: Label) -> Answer:
        return Answer(self.name, self.kind, self.side_of(label), self.left, self.right)
