"""Any number of a list of labels, or none."""

from ..cells import split_labels
from ..events import Label
from .choice import Choice
from .question import NOT_DISPLAYED


class Multi(Choice, frozen=True, kw_only=True):
    @property
    def not_displayed(self) -> list[str]:
        return [NOT_DISPLAYED]

    def read(self, values: list[str]) -> list[str] | None:
        given = set(values)
        chosen = [label for label in self.labels if label in given]
        return chosen if len(chosen) == len(values) else None

    def accepts(self, label: Label) -> bool:
        return isinstance(label, list) and self.read(label) is not None

    def parse_gold(self, cell: str) -> list[str]:
        if cell.casefold() in map(str.casefold, self.labels):  # a label may hold a separator
            return self.match([cell])
        separator = next((mark for mark in "|;," if mark in cell), "|")
        return self.match(split_labels(cell, separator))

    def write(self, label: Label) -> str:
        return ", ".join(label) or "none of them"
