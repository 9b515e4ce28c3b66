"""A point of an ordered scale, or a number between bounds."""

import re
from itertools import pairwise
from math import isfinite
from typing import Annotated, Any, ClassVar, Self

from msgspec import Meta, field

from ..errors import InputError
from ..events import Label
from .choice import MAX_LABELS, as_label, check_labels
from .question import Name, Question, UnknownLabels

NUMBER = re.compile(r"-?([0-9]{1,20}(\.[0-9]{1,20})?|\.[0-9]{1,20})([eE][-+]?[0-9]{1,2})?")
DONT_KNOW = re.compile(
    r"(i )?(don['’]?t|do not|can['’]?t|cannot) (know|say|tell)|n/?a|not applicable|no opinion"
    r"|prefer not to (say|answer)",
    re.I,
)
UNSURE = re.compile(r"unsure|not sure|unknown|\?", re.I)  # amid words, these are a middle point
FEWEST_POINTS_TO_RECOGNIZE = 4
MOST_POINTS_TO_INFER = 11
NEAR = 0.2  # of the distance between the ends


class Rating(Question, frozen=True, kw_only=True):
    scored: ClassVar[bool] = True

    labels: Annotated[list[Name], Meta(max_length=MAX_LABELS)] = field(default_factory=list)
    dont_know: Name | None = None  # offered after the labels, and no point of the scale
    range: tuple[float, float] | None = None

    @classmethod
    def recognizes(cls, settings: dict[str, Any]) -> bool:
        if "range" in settings:
            return True
        labels = settings.get("labels")
        points = _split(labels)[0] if isinstance(labels, list) else []
        if not all(re.fullmatch(r"0|-?[1-9][0-9]{0,8}", str(point)) for point in points):
            return False
        steps = {int(after) - int(before) for before, after in pairwise(points)}
        return len(points) >= FEWEST_POINTS_TO_RECOGNIZE and steps in ({1}, {-1})

    @classmethod
    def normalize(cls, settings: dict[str, Any]) -> dict[str, Any]:
        if ("labels" in settings) == ("range" in settings):
            raise InputError(
                "A rating needs one of `labels`, such as --labels 1,2,3,4,5, "
                "and `range`, such as --range 0,100."
            )
        bounds = settings.get("range", [0, 1])
        if not (isinstance(bounds, list | tuple) and len(bounds) == 2):
            raise InputError("`range` is the lowest number and the highest, such as 0,100.")
        if isinstance(wanted := settings.get("dont_know"), bool):
            settings = settings | {"dont_know": "Don't know" if wanted else None}
        if not isinstance(settings.get("labels"), list):
            return settings
        points, others = _split(settings["labels"])
        others += filter(None, [settings.get("dont_know")])
        if len(set(map(str, others))) > 1 and wanted is not True:
            raise InputError(f"A scale can have one choice that is no point of it, not {others}.")
        return settings | {"labels": points, "dont_know": others[0] if others else None}

    @classmethod
    def infer(cls, name: str, used: list[str]) -> Self:
        points = _split(used)[0]
        if numbers := _numbers(points):
            if len(numbers) > MOST_POINTS_TO_INFER:
                return cls(name=name, prompt=name, range=(min(numbers), max(numbers)))
            points.sort(key=float)
        return cls(name=name, prompt=name, labels=points)

    def check(self) -> None:
        super().check()
        if self.range:
            if not (all(map(isfinite, self.range)) and self.range[0] < self.range[1]):
                raise ValueError("`range` is the lowest number and then the highest, such as 0,100")
            if self.options:
                raise ValueError("a rating with a `range` takes no `labels` or `dont_know`")
            return
        if len(self.labels) < 2:
            raise ValueError("a scale needs at least two `labels`")
        check_labels(self.options)
        numbers = _numbers(self.labels)
        if numbers and sorted(set(numbers)) not in (numbers, numbers[::-1]):
            raise ValueError("the `labels` of a scale must be in order")

    @property
    def options(self) -> list[str]:
        return self.labels + ([self.dont_know] if self.dont_know else [])

    @property
    def scale(self) -> list[str] | None:
        if self.range:
            return None
        return sorted(self.labels, key=float) if _numbers(self.labels) else self.labels

    @property
    def bounds(self) -> tuple[str, str]:
        """The lowest and the highest rating, as a page writes them."""
        ends = self.scale or [f"{end:.15g}" for end in self.range or ()]
        return ends[0], ends[-1]

    def describe(self) -> str:
        if self.range:
            return "a number from {} to {}".format(*self.bounds)
        scale = "a scale from {} to {}".format(*self.bounds)
        return f"{scale}, or {self.dont_know}" if self.dont_know else scale

    def read(self, values: list[str]) -> str | None:
        if len(values) != 1:
            return None
        valid = self._is_within(values[0]) if self.range else values[0] in self.options
        return values[0] if valid else None

    def parse_gold(self, cell: str) -> str:
        """On a scale of numbers it may lie between two points, as a mean of experts does."""
        for label in self.labels:
            if label.casefold() == cell.strip().casefold():
                return label
        if not (self.range or _numbers(self.labels)):
            raise UnknownLabels([cell])
        text = cell.strip().replace("−", "-")
        # A comma before exactly three digits may separate thousands.
        text = re.sub(r",(?![0-9]{3}$)", ".", text)
        if not self._is_within(text):
            raise InputError("its gold is not a number from {} to {}".format(*self.bounds))
        same = (label for label in self.labels if float(label) == float(text))
        return next(same, f"{float(text):.15g}")

    def is_right(self, label: Label, gold: Label) -> bool:
        """A near miss is right. So is the next point, on a scale of four or more."""
        if label == self.dont_know:
            return False
        low, high, given, known = (self._position(str(x)) for x in (*self.bounds, label, gold))
        steps = len(self.labels) - 1
        near = max(NEAR, 1 / steps) if steps >= 3 else NEAR
        return round(abs(given - known) / (high - low), 9) <= round(near, 9)

    def _position(self, label: str) -> float:
        return float(label) if self.range or _numbers(self.labels) else self.labels.index(label)

    def _is_within(self, text: str) -> bool:
        low, high = map(float, self.bounds)
        return bool(NUMBER.fullmatch(text)) and low <= float(text) <= high


def _numbers(labels: list[str]) -> list[float]:
    """Empty unless every label is one."""
    return list(map(float, labels)) if all(map(NUMBER.fullmatch, labels)) else []


def _split(written: list[Any]) -> tuple[list[Any], list[Any]]:
    """The points of a scale, and the labels among them that mean "don't know"."""
    labels = [as_label(label) for label in written]
    others = [label for label in labels if DONT_KNOW.fullmatch(str(label))]
    others += [label for label in labels[-1:] if UNSURE.fullmatch(str(label))]
    return [label for label in labels if label not in others], others
