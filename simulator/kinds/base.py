"""The interface of a kind of question."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd

from crowdtell.schema import InputError

from ..crowd.tasks import Tasks
from ..crowd.trait import Trait
from ..scenario import Scenario

if TYPE_CHECKING:
    from ..browser.field import Field, ShownQuestion

Arrays = dict[str, np.ndarray]


class Kind(ABC):
    """Truths and answers are *codes*: arrays with a row for each, which only the kind reads.

    The constructor raises InputError for settings that do not suit the kind.
    """

    NAME: ClassVar[str]
    IN_SURVEYS: ClassVar[bool] = False  # whether a questionnaire's items can be of this kind
    DEFAULTS: ClassVar[dict[str, Any]] = {}  # settings that a change to this kind brings with it
    SHOWN_TRAITS: ClassVar[tuple[str, ...]] = ()  # those in the table of workers
    scores: pd.Series | None = None  # of the items, once the truth is drawn, where tasks compare

    def __init__(self, scenario: Scenario) -> None:
        if scenario.survey and not self.IN_SURVEYS:
            raise InputError(f'a `survey` needs kind="rating", not "{self.NAME}"')
        self.scenario = scenario

    # Its truth

    @abstractmethod
    def draw_truth(self, rng: np.random.Generator) -> np.ndarray:
        """Codes for every task."""

    @abstractmethod
    def draw_shared_errors(self, truth: np.ndarray, rng: np.random.Generator) -> Arrays:
        """For every task, what workers get wrong together, such as what colluders copy."""

    @abstractmethod
    def labels(self, codes: np.ndarray) -> Any:
        """Answers, as a column of the answers table."""

    def true_labels(self, truth: np.ndarray) -> Any:
        return self.labels(truth)

    @abstractmethod
    def is_right(self, codes: np.ndarray, truth: np.ndarray) -> np.ndarray: ...

    @property
    def options(self) -> list[str]:
        """What a page offers to choose from."""
        return list(self.scenario.labels)

    # How a persona answers

    @abstractmethod
    def draw_traits(self, workers: pd.DataFrame, rng: np.random.Generator) -> Arrays:
        """The traits that matter for this kind alone, given each worker's other traits."""

    @abstractmethod
    def answer(
        self,
        tasks: Tasks,
        task: np.ndarray,
        trait: Trait,
        read: np.ndarray,
        copied: np.ndarray,
        rng: np.random.Generator,
    ) -> np.ndarray:
        """Codes for each `task`. One that was neither `read` nor `copied` gets a guess."""

    def columns(self, codes: np.ndarray, behavior: Arrays) -> Arrays:
        """Columns of the answers table that this kind adds, or records otherwise."""
        return {}

    @staticmethod
    def as_sent(label: Any) -> Any:
        """A label of the answers table as an event holds it."""
        return label

    @staticmethod
    def choices(label: Any, changes: int, options: Sequence[str]) -> list[Any]:
        """The states that a field goes through, ending in `label`."""
        if not changes:
            return [label]
        other = next((option for option in options if option != label), label)
        return [other if remaining % 2 else label for remaining in range(changes, -1, -1)]

    # How it is fitted from a pilot

    # Each setting is searched within its range, from where its statistic is low to where it is
    # high, until that statistic matches the pilot's. The third number is its start.
    SEARCH_RANGES: ClassVar[dict[str, tuple[float, float, float]]] = {
        "difficulty": (2.5, -4.0, 0.0),
        "poor_share": (0.0, 0.6, 0.15),
        "difficulty_spread": (0.8, 1.8, 1.3),
    }

    LOW_PRIORITY: ClassVar[bool] = False  # fitted only if a pilot has no question of another kind

    @classmethod
    def recognizes(cls, pilot: pd.DataFrame) -> bool:
        return "kind" in pilot and bool((pilot["kind"] == cls.NAME).any())

    @staticmethod
    def usable(pilot: pd.DataFrame) -> pd.DataFrame:
        """The pilot's rows that can be simulated, with labels as `labels` gives them."""
        return pilot

    @staticmethod
    @abstractmethod
    def settings_like(pilot: pd.DataFrame) -> dict[str, Any]:
        """The settings that can be read straight from a pilot of one question."""

    @abstractmethod
    def statistics(self, task: np.ndarray, worker: np.ndarray, labels: pd.Series) -> list[float]:
        """One for each of `SEARCH_RANGES`, from tasks with two answers or more."""

    # How its field is played in a browser

    FIELDS: ClassVar[str]  # a CSS selector

    def hosted_settings(self) -> dict[str, Any]:
        """Those of a hosted job that asks this question."""
        return {"labels": self.options}

    @staticmethod
    def settings_for(question: "ShownQuestion", scenario: Scenario) -> dict[str, Any]:
        """The changes that fit `scenario` to a page's question."""
        return {"labels": list(question.fields)}

    @staticmethod
    def on_page(label: Any, question: "ShownQuestion") -> Any:
        """A label of the answers table as this page spells it."""
        return label

    @staticmethod
    async def enter(field: "Field", label: Any) -> None:
        """Make the field hold `label`."""
        await field.choose([label])


def peer_agreement(task: np.ndarray, labels: pd.Series) -> np.ndarray:
    """For each answer, the share of its task's other answers that are the same."""
    codes, names = pd.factorize(labels)
    alike = pd.factorize(task * len(names) + codes)[0]
    return (np.bincount(alike)[alike] - 1) / count_peers(task)


def count_peers(task: np.ndarray) -> np.ndarray:
    """For each answer, the other answers to its task, and at least 1."""
    return (np.bincount(task)[task] - 1).clip(1)


def mean_and_spreads(values: np.ndarray, task: np.ndarray, worker: np.ndarray) -> list[float]:
    """The mean of a value for each answer, and its spread by worker and by task."""
    return [values.mean(), *(group_means(values, by).std() for by in (worker, task))]


def group_means(values: np.ndarray, group: np.ndarray) -> np.ndarray:
    """For each value, the mean of its group."""
    return (np.bincount(group, values) / np.bincount(group))[group]
