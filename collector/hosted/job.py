"""A hosted job's settings. The store keeps them, and `job.toml` has this shape."""

from typing import Annotated, Literal
from urllib.parse import urlsplit

from msgspec import Meta, Struct

from crowdtell.schema.events import MAX_ID_LENGTH, Label

NOT_DISPLAYED = "not displayed"
MAX_LABELS = 1000
MAX_QUESTIONS = 50

Name = Annotated[str, Meta(min_length=1, max_length=MAX_ID_LENGTH)]
Count = Annotated[int, Meta(ge=1, le=10**9)]
Prose = Annotated[str, Meta(max_length=100_000)]
# Whose verdicts the job acts on: nobody's, the requester's own, or the model's as well.
Switch = Literal["off", "manual", "automatic"]


def is_report(label: Label) -> bool:
    return label in (NOT_DISPLAYED, [NOT_DISPLAYED])


class Question(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    name: Name = "label"
    prompt: Prose = ""
    labels: Annotated[list[Name], Meta(min_length=2, max_length=MAX_LABELS)]
    kind: Literal["single", "multi"] = "single"

    def __post_init__(self) -> None:
        if self.name.startswith("ct_") or not self.name.replace("-", "_").isidentifier():
            raise ValueError(f"a question's name must be one word not starting ct_: {self.name!r}")
        seen = {NOT_DISPLAYED: "the page's own button for content that does not show"}
        for label in self.labels:
            key = label.strip().casefold()
            if not key or any(character < " " for character in label):
                raise ValueError(f"the label {label!r} is blank or holds a control character")
            if key in seen:
                raise ValueError(f"the label {label!r} repeats {seen[key]}")
            seen[key] = repr(label)

    def read(self, values: list[str]) -> Label | None:
        """The answer in a form's values, or None if they hold no valid one."""
        given = set(values)
        chosen = [label for label in self.labels if label in given]
        if len(chosen) != len(values):
            return None
        if self.kind == "multi":
            return chosen
        return chosen[0] if len(chosen) == 1 else None

    @property
    def not_displayed(self) -> Label:
        return [NOT_DISPLAYED] if self.kind == "multi" else NOT_DISPLAYED


class Job(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    questions: Annotated[list[Question], Meta(min_length=1, max_length=MAX_QUESTIONS)]
    title: Prose = "Labelling task"
    instructions: Prose = ""
    consent: Prose = ""
    content_on_press: bool = False
    not_displayed: bool = True
    gold_every: Annotated[int, Meta(ge=2, le=10**6)] = 10
    minutes_per_task: Annotated[float, Meta(gt=0, le=10**6)] = 10
    tasks_per_worker: Count | None = None
    completion_code: Prose = ""
    completion_url: Prose = ""
    columns: dict[str, str] = {}  # by role, as found in the first file of items

    answers_per_task: Annotated[int, Meta(ge=1, le=10**6)] = 3
    target_confidence: Annotated[float, Meta(gt=0.5, lt=1)] | None = None
    min_priority: Annotated[float, Meta(gt=0, le=0.2)] | None = None  # a tie has about 0.25
    budget: Count | None = None
    max_answers: Annotated[int, Meta(ge=1, le=10**6)] = 10
    retrain: Switch = "off"
    exclude: Switch = "off"

    def __post_init__(self) -> None:
        if len({question.name for question in self.questions}) < len(self.questions):
            raise ValueError("each question needs a `name` of its own")
        address = urlsplit(self.completion_url)
        if self.completion_url and not (address.scheme in ("http", "https") and address.netloc):
            raise ValueError("`completion_url` must start with https:// or http://")
        if self.adaptive and self.max_answers < self.answers_per_task:
            raise ValueError("`max_answers` cannot be less than `answers_per_task`")

    @property
    def adaptive(self) -> bool:
        """Whether a model decides how many answers each task gets."""
        return bool(self.target_confidence or self.min_priority or self.budget)

    @property
    def needs_model(self) -> bool:
        return self.adaptive or "automatic" in (self.retrain, self.exclude)
