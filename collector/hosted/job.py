"""A hosted job's settings. The store keeps them, and `job.toml` has this shape."""

from math import ceil
from typing import Annotated, Literal
from urllib.parse import urlsplit

from msgspec import Meta, Struct

from crowdtell.schema.events import Label
from crowdtell.schema.kinds import HostedQuestion
from crowdtell.schema.kinds.question import Prose

MAX_QUESTIONS = 50
MAX_ITEMS = 1_000_000
TARGETS = ("target_confidence", "target_width", "min_priority")

Count = Annotated[int, Meta(ge=1, le=10**9)]
# Whose verdicts the job acts on: nobody's, the requester's own, or the model's as well.
Switch = Literal["off", "manual", "automatic"]


class Job(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    questions: Annotated[list[HostedQuestion], Meta(min_length=1, max_length=MAX_QUESTIONS)]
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
    listed: Annotated[int, Meta(ge=0)] = 0  # how many items the job pairs up, if it does
    machines: bool = False  # whether machines' answers came with the items

    answers_per_task: Annotated[int, Meta(ge=1, le=10**6)] = 3
    comparisons_per_item: Annotated[int, Meta(ge=2, le=10**6)] = 20  # of a list, on average
    target_confidence: Annotated[float, Meta(gt=0.5, lt=1)] | None = None
    target_width: Annotated[float, Meta(gt=0, le=10**15)] | None = None  # of a score's interval
    min_priority: Annotated[float, Meta(gt=0, le=0.2)] | None = None  # a tie has about 0.25
    budget: Count | None = None  # answers to spend, where they help most
    cap: Count | None = None  # only ever stops the buying
    max_answers: Annotated[int, Meta(ge=1, le=10**6)] = 10
    retrain: Switch = "off"
    exclude: Switch = "off"

    def __post_init__(self) -> None:
        for question in self.questions:
            question.check()
        if len({question.name for question in self.questions}) < len(self.questions):
            raise ValueError("each question needs a `name` of its own")
        address = urlsplit(self.completion_url)
        if self.completion_url and not (address.scheme in ("http", "https") and address.netloc):
            raise ValueError("`completion_url` must start with https:// or http://")
        if self.target_width and not any(question.scored for question in self.questions):
            raise ValueError("`target_width` is for ratings, and the job has none")
        if self.adaptive and self.max_answers < self.answers_per_task:
            raise ValueError("`max_answers` cannot be less than `answers_per_task`")
        if all(question.blank is not None for question in self.questions):
            raise ValueError("at least one question must not be `optional`")
        if self.listed:
            self._check_list()

    def _check_list(self) -> None:
        unfit = [name for name in TARGETS if getattr(self, name)]
        if self.answers_per_task != 1:
            unfit.append("answers_per_task")
        if unfit:
            raise ValueError(
                f"`{unfit[0]}` is not for pairs from a list: set `comparisons_per_item` or `budget`"
            )
        if self.pairs > MAX_ITEMS:
            raise ValueError(f"a job takes up to {MAX_ITEMS:,} pairs: set a lower `budget`")

    @property
    def compares(self) -> bool:
        return any(question.compares for question in self.questions)

    @property
    def pairs(self) -> int:
        """How many tasks a list makes. Each is one pair, and gets one answer."""
        wanted = self.budget or ceil(self.listed * self.comparisons_per_item / 2)
        return min(wanted, self.cap or wanted)

    @property
    def report(self) -> dict[str, Label]:
        """By question, the labels that say that an item is not displayed."""
        return {question.name: question.not_displayed for question in self.questions}

    @property
    def adaptive(self) -> bool:
        """Whether a model decides how many answers each task gets."""
        goal = self.target_confidence or self.target_width or self.min_priority or self.budget
        return bool(goal) and not self.listed

    @property
    def leaves_to_machines(self) -> bool:
        """Whether a task may finish with no person's answer."""
        return self.machines and self.adaptive

    @property
    def limit(self) -> int | None:
        """The most answers to buy."""
        return min(filter(None, (self.budget, self.cap)), default=None)

    @property
    def rationed(self) -> bool:
        """Whether tasks with no answer are queued apart, so that each is sure of one."""
        return self.adaptive or bool(self.limit)

    @property
    def needs_model(self) -> bool:
        return self.adaptive or bool(self.listed) or "automatic" in (self.retrain, self.exclude)
