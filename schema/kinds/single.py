"""One of a list of labels."""

from .choice import Choice


class Single(Choice, frozen=True, kw_only=True):
    def read(self, values: list[str]) -> str | None:
        return values[0] if len(values) == 1 and values[0] in self.labels else None

    def parse_gold(self, cell: str) -> str:
        return self.match([cell])[0]
