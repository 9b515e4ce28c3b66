"""What every kind of question provides."""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Self, cast

from msgspec import Meta, Struct

from ..errors import InputError
from ..events import MAX_ID_LENGTH, Answer, Kind, Label

NOT_DISPLAYED = "not displayed"

Name = Annotated[str, Meta(min_length=1, max_length=MAX_ID_LENGTH)]
Prose = Annotated[str, Meta(max_length=100_000)]


class UnknownLabels(InputError):
    def __init__(self, labels: list[str]) -> None:
        super().__init__(f"these are not among the question's labels: {labels}")
        self.labels = labels


class Question(
    Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, tag_field="kind", tag=str.lower
):
    """A kind is a subclass named for it. Its fields are its settings, as `job.toml` has them.

    Stored jobs hold these fields, so a new one needs a default.
    """

    scored: ClassVar[bool] = False  # whether a task gets a score with an interval
    compares: ClassVar[bool] = False  # whether a task shows two items

    name: Name = "label"
    prompt: Prose = ""

    @property
    def kind(self) -> Kind:
        return cast(Kind, self.__struct_config__.tag)

    @classmethod
    def recognizes(cls, settings: dict[str, Any]) -> bool:
        """Whether settings that name no kind are plainly of this one."""
        return False

    @classmethod
    def normalize(cls, settings: dict[str, Any]) -> dict[str, Any]:
        """The settings that a requester wrote, in the types of the fields."""
        return settings

    @classmethod
    def infer(cls, name: str, used: list[str]) -> Self:
        """A question known only by the values that workers have used. It need not pass `check`."""
        return cls(name=name, prompt=name)

    def check(self) -> None:
        """Raise a ValueError if a job cannot ask this."""
        if self.name.startswith("ct_") or not self.name.replace("-", "_").isidentifier():
            raise ValueError(f"a question's name must be one word not starting ct_: {self.name!r}")

    def between(self, names: Sequence[str]) -> "Question":
        """As it is asked of a task that shows these items, left and right, or none."""
        return self

    @property
    def blank(self) -> Label | None:
        """The label for a field that is left empty, where that is allowed."""
        return None

    @property
    def needs_gold(self) -> bool:
        """Whether an item with the known answer to another question needs one to this too."""
        return True

    @property
    def needs_content_in_view(self) -> bool:
        """Whether it is hard to answer while holding a button."""
        return False

    @property
    def options(self) -> Sequence[str]:
        """The values on offer, in order. There are none where the answer is typed."""
        return ()

    @property
    def scale(self) -> list[str] | None:
        """The points of an ordered scale, lowest first, if the question has one."""
        return None

    def describe(self) -> str:
        """What workers can answer, in words. Empty where the options say it."""
        return ""

    @property
    def not_displayed(self) -> Label:
        """The label that reports content which does not show."""
        return NOT_DISPLAYED

    def read(self, values: list[str]) -> Label | None:
        """The answer in a form's values, or None if they hold no valid one."""
        raise NotImplementedError

    def accepts(self, label: Label) -> bool:
        """Whether the question's field could have given the label in an event."""
        return isinstance(label, str) and self.read([label]) is not None

    def parse_gold(self, cell: str) -> Label:
        """The known answer in a table's cell. An InputError's message starts "its gold"."""
        raise NotImplementedError

    def is_right(self, label: Label, gold: Label) -> bool:
        """What a worker is told in practice."""
        return label == gold

    def write(self, label: Label) -> str:
        """A label in words, for a worker to read."""
        return str(label)

    def answer(self, label: Label) -> Answer:
        """A label as an event holds it."""
        return Answer(self.name, self.kind, label)


def is_report(label: Label) -> bool:
    return label in (NOT_DISPLAYED, [NOT_DISPLAYED])
