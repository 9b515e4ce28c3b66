"""What the kinds with a list of labels share."""

from typing import Annotated, Any, Self

from msgspec import Meta

from ..errors import InputError
from .question import NOT_DISPLAYED, Name, Question, UnknownLabels

MAX_LABELS = 1000


class Choice(Question, frozen=True, kw_only=True):
    labels: Annotated[list[Name], Meta(min_length=2, max_length=MAX_LABELS)]

    @classmethod
    def normalize(cls, settings: dict[str, Any]) -> dict[str, Any]:
        if "labels" not in settings:
            raise InputError("Each question needs labels: --labels a,b, or `labels` in job.toml.")
        if not isinstance(settings["labels"], list):
            return settings
        return settings | {"labels": [as_label(label) for label in settings["labels"]]}

    @classmethod
    def infer(cls, name: str, used: list[str]) -> Self:
        return cls(name=name, prompt=name, labels=used)

    def check(self) -> None:
        super().check()
        check_labels(self.labels)

    @property
    def options(self) -> list[str]:
        return self.labels

    def match(self, typed: list[str]) -> list[str]:
        """The labels that these spell in any letter case, in the question's order."""
        known = {label.casefold() for label in self.labels}
        if unknown := [text for text in typed if text.strip().casefold() not in known]:
            raise UnknownLabels(unknown)
        chosen = {text.strip().casefold() for text in typed}
        return [label for label in self.labels if label.casefold() in chosen]


def check_labels(labels: list[str]) -> None:
    seen = {NOT_DISPLAYED: "the page's own button for content that does not show"}
    for label in labels:
        key = label.strip().casefold()
        if not key or any(character < " " for character in label):
            raise ValueError(f"the label {label!r} is blank or holds a control character")
        if key in seen:
            raise ValueError(f"the label {label!r} repeats {seen[key]}")
        seen[key] = repr(label)


def as_label(label: object) -> object:
    """TOML lets a scale be written without quotes."""
    return str(label).strip() if type(label) in (str, int, float) else label
