"""A job and its crowd, as settings. Presets and users' TOML files have this shape."""

from typing import Annotated, Literal, cast

from msgspec import Meta, field

from crowdtell.schema.events import Kind
from crowdtell.schema.kinds import DEFAULT_KIND

from .persona import Amount, Persona, Settings, Share

MAX_ANSWERS = 20_000_000

Count = Annotated[int, Meta(ge=1, le=MAX_ANSWERS)]
Spread = Annotated[float, Meta(ge=0, le=10)]
Weight = Annotated[float, Meta(ge=0, le=1e12)]


class Workload(Settings, frozen=True):
    stay: Count = 10  # the fewest tasks done by a worker who does not drop out
    dropout: Share = 0.15  # workers who leave before that
    bounce: Share = 0.05  # workers who leave within the first tenth of it; part of `dropout`
    tail: Spread = 1  # spread of the log workload of those who stay

    def __post_init__(self) -> None:
        if self.bounce > self.dropout:
            raise ValueError("`bounce` is a part of `dropout`, so it cannot be larger")


class Survey(Settings, frozen=True):
    traits: Annotated[int, Meta(ge=1, le=100)] = 5
    items_per_page: Count = 10
    reversed: Share = 0.4  # items on which more of the trait means a lower answer
    trait_mean: Annotated[float, Meta(ge=-3, le=3)] = (
        0.3  # the traits' mean; near -1.5 for symptoms
    )
    checks: Annotated[int, Meta(ge=0)] = 2  # items that say which answer to give


class Scenario(Settings, frozen=True, kw_only=True):
    """The settings of a simulated job: its size, its question, and who works on it.

    Every field is an optional keyword, and docs/simulator.md explains them. The main ones:

    tasks, workers, answers_per_task: the job's size.
    kind, labels: the kind of question, and how common each label is.
    mix, personas: the weight of each persona in the crowd, and personas of your own by name.

    >>> from crowdtell.simulator import Scenario, simulate
    >>> scenario = Scenario(tasks=10, workers=5, answers_per_task=3, labels={"cat": 2, "dog": 1})
    >>> len(simulate(scenario).answers)
    30
    """

    tasks: Count = 300
    workers: Count = 40
    answers_per_task: Count = 5
    answers_per_worker: Count | None = None  # the same for all, in place of `workload`
    workload: Workload = Workload()

    kind: Kind = cast(Kind, DEFAULT_KIND)
    labels: dict[str, Weight] = field(default_factory=lambda: {"yes": 1.0, "no": 1.0})
    labels_per_task: Amount = 1.5  # the mean, in a multi-select
    bounds: tuple[float, float] | None = None  # a rating is a number in these, not one of `labels`
    step: Annotated[float, Meta(ge=1e-9)] = 1  # between such numbers
    # For ratings, as shares of the scale's range: where true scores lie, and how raters differ.
    score_mean: Annotated[float, Meta(gt=0, lt=1)] = 0.5
    score_spread: Annotated[float, Meta(ge=0.001, le=0.5)] = 0.24
    bias_spread: Share = 0.1
    survey: Survey | None = None  # if set, the tasks are a questionnaire's items
    # For pairs. Spreads are in log-odds: of scores, and of an item's for one prompt or worker.
    items: Count = 20
    prompts: Annotated[int, Meta(ge=0, le=MAX_ANSWERS)] = 0  # if any, the items are systems
    item_spread: Spread = 1.2
    prompt_spread: Spread = 0.7
    taste: Spread = 0.3
    ties: Annotated[float, Meta(ge=0, le=0.9)] = 0  # of the answers on two equal items
    words: Annotated[int, Meta(ge=1, le=200)] = 16  # the most in a text
    chars: Count = 80  # the median length of a task
    max_chars: Count = 2000
    difficulty: Annotated[float, Meta(ge=-10, le=10)] = 0  # lowers everyone's log-odds
    difficulty_spread: Spread = 1.3
    lure: Share = 0.7  # errors that go to the task's one tempting wrong label

    variant: Literal["hold", "toggle", "hover", "none"] = "hold"
    pace: Annotated[float, Meta(gt=0, le=1000)] = 1  # multiplies every time
    mix: dict[str, Weight] = field(default_factory=lambda: {"careful": 1.0})
    personas: dict[str, Persona] = field(default_factory=dict)
    regulars: Count | None = None  # if set, only so many work in each variant

    def __post_init__(self) -> None:
        if len(self.labels) < 2 or not any(self.labels.values()):
            raise ValueError("`labels` needs two labels or more, and a share above 0")
        if not all(map(str.strip, self.labels)):
            raise ValueError("a label cannot be blank")
        if not any(self.mix.values()):
            raise ValueError("`mix` needs a persona with a share above 0")
        if self.survey and (self.bounds or self.variant != "none"):
            raise ValueError('a `survey` needs variant="none" and no `bounds`')
        if self.survey and self.survey.checks >= self.tasks:
            raise ValueError("a `survey` needs more items than attention checks")
        if self.answers > MAX_ANSWERS:
            raise ValueError(f"{self.answers:,} answers is over the limit of {MAX_ANSWERS:,}")
        if self.answers_per_task > self.workers:
            raise ValueError(
                f"{self.answers_per_task} answers per task need as many workers, not {self.workers}"
            )
        if self.workers > self.answers:
            raise ValueError(f"{self.answers} answers are too few for {self.workers} workers")

    @property
    def answers(self) -> int:
        return self.tasks * self.answers_per_task
