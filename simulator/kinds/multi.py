"""Any number of labels, or none."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from crowdtell.schema import InputError

from ..scenario import Scenario
from .base import Arrays
from .choice import NO_LABEL, Choice

if TYPE_CHECKING:
    from ..browser.field import Field, ShownQuestion

TOPICS = 4  # labels of one topic tend to be true together
SAME_TOPIC = 6  # times more likely than a label of another topic
SWAPPED = 0.3  # missed labels that are replaced rather than left out


class Multi(Choice):
    NAME = "multi"
    LOWEST_GUESS = NO_LABEL
    FIELDS = "input[type=checkbox], select[multiple]"

    def __init__(self, scenario: Scenario) -> None:
        if scenario.labels_per_task > len(scenario.labels):
            raise InputError("`labels_per_task` is more than there are labels")
        super().__init__(scenario)

    def draw_truth(self, rng: np.random.Generator) -> np.ndarray:
        shares, count, mean = self.shares, self.scenario.tasks, self.scenario.labels_per_task
        # Where several labels are the rule, few tasks have none.
        first_label = min(0.7 * mean, 0.97)
        sizes = (rng.random(count) < first_label) + rng.poisson(mean - first_label, count)
        sizes = sizes.clip(max=np.count_nonzero(shares))
        width = max(sizes.max(), 1)
        truth = np.empty((count, width), dtype=int)
        topic_of_label = rng.integers(TOPICS, size=len(shares))
        for rows in np.array_split(np.arange(count), 1 + count * len(shares) // 2**22):
            topic = topic_of_label[rng.choice(len(shares), len(rows), p=shares)]
            weights = shares * np.where(topic_of_label == topic[:, None], SAME_TOPIC, 1) + 1e-300
            # Weighted sampling without replacement (Efraimidis and Spirakis, 2006).
            truth[rows] = (rng.exponential(size=weights.shape) / weights).argsort()[:, :width]
        return np.where(np.arange(width) < sizes[:, None], truth, NO_LABEL)

    def labels(self, codes: np.ndarray) -> list[list[str]]:
        """Each distinct row is written out once, and then copied."""
        distinct = np.zeros(len(codes), int)
        for column in codes.T:
            distinct = pd.factorize(distinct * (len(self.shares) + 1) + column)[0]
        examples = np.empty((distinct.max(initial=-1) + 1, codes.shape[1]), int)
        examples[distinct] = codes
        names = self.options
        sets = [
            [names[code] for code in sorted(set(row) - {NO_LABEL})] for row in examples.tolist()
        ]
        return [sets[position].copy() for position in distinct.tolist()]

    def perceive(
        self, truth: np.ndarray, error: np.ndarray, wrong: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        # A task's first label is its most obvious; the later ones are missed more often.
        missed = rng.random(truth.shape) < 1 - (1 - error) ** (1 + np.arange(truth.shape[1]) / 2)
        swapped = (missed & (truth != NO_LABEL)).any(1) & (rng.random(len(truth)) < SWAPPED)
        added = swapped[:, None] | (rng.random(error.shape) < error)
        return np.hstack([np.where(missed, NO_LABEL, truth), np.where(added, wrong, NO_LABEL)])

    def columns(self, codes: np.ndarray, behavior: Arrays) -> Arrays:
        # With no box ever ticked, there was no choice to time or to change.
        untouched = (codes == NO_LABEL).all(1) & (behavior["changes"] == 0)
        names = ("answer_seconds", "changes")
        return {name: np.where(untouched, np.nan, behavior[name]) for name in names}

    @staticmethod
    def choices(label: list[str], changes: int, options: Sequence[str]) -> list[list[str]]:
        first = (label or list(options))[:1]
        return [first, []] * changes + [label[: n + 1] for n in range(len(label))]

    @classmethod
    def recognizes(cls, pilot: pd.DataFrame) -> bool:
        return isinstance(pilot["label"].iloc[0], list)

    @staticmethod
    def settings_like(pilot: pd.DataFrame) -> dict[str, Any]:
        ticks = Counter(str(label) for chosen in pilot["label"] for label in chosen)
        mean = ticks.total() / len(pilot)
        return {"labels": dict(sorted(ticks.items())), "labels_per_task": mean}

    def statistics(self, task: np.ndarray, worker: np.ndarray, labels: pd.Series) -> list[float]:
        return super().statistics(task, worker, labels.map(frozenset))

    @staticmethod
    def settings_for(question: "ShownQuestion", scenario: Scenario) -> dict[str, Any]:
        labels = list(question.fields)
        return {"labels": labels, "labels_per_task": min(scenario.labels_per_task, len(labels) / 2)}

    @staticmethod
    async def enter(field: "Field", label: list[str]) -> None:
        await field.untick_all_but(label)
        await field.choose(label)
