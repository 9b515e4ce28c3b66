"""What single and multiple choice share. A row of codes holds labels' positions."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np
import pandas as pd

from ..crowd.tasks import Tasks
from ..crowd.trait import Trait
from ..scenario import Scenario
from .base import Arrays, Kind, mean_and_spreads, peer_agreement

NO_LABEL = -1  # pads a row of codes


class Choice(Kind):
    LOWEST_GUESS: ClassVar[int]

    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario)
        weights = np.array(list(scenario.labels.values()))
        self.shares = weights / weights.sum()

    def draw_shared_errors(self, truth: np.ndarray, rng: np.random.Generator) -> Arrays:
        return {
            "lure": self._other_label(truth[:, 0], rng),
            "copied": rng.choice(len(self.shares), len(truth), p=self.shares),
        }

    def is_right(self, codes: np.ndarray, truth: np.ndarray) -> np.ndarray:
        return _is_subset(codes, truth) & _is_subset(truth, codes)

    def draw_traits(self, workers: pd.DataFrame, rng: np.random.Generator) -> Arrays:
        shares, count = self.shares, len(workers)
        favorite = rng.choice(len(shares), count, p=shares)
        mistakes = rng.choice(len(shares), count, p=shares**2 / (shares**2).sum())
        return {
            "favorite": favorite,
            "mistakes": mistakes,
            "mistakes_for": self._other_label(mistakes, rng),
        }

    def answer(
        self,
        tasks: Tasks,
        task: np.ndarray,
        trait: Trait,
        read: np.ndarray,
        copied: np.ndarray,
        rng: np.random.Generator,
    ) -> np.ndarray:
        # Hard tasks raise everyone's odds of an error, and most errors on a task are the same.
        count, truth, accuracy = len(task), tasks.truth[task], trait("accuracy")
        odds = (1 - accuracy) * np.exp(self.scenario.difficulty + tasks.difficulty[task])
        error = odds / (odds + accuracy)
        own_error = self._other_label(truth[:, 0], rng)
        shares_error = rng.random(count) < self.scenario.lure
        wrong = np.where(shares_error, tasks.shared_errors["lure"][task], own_error)
        codes = self.perceive(truth, error[:, None], wrong[:, None], rng)

        confusing = rng.random(count) < trait("confuses")
        confused = (codes == trait("mistakes")[:, None]) & confusing[:, None]
        codes = np.where(confused, trait("mistakes_for")[:, None], codes)

        guess = rng.integers(self.LOWEST_GUESS, len(self.shares), count)
        guess = np.where(rng.random(count) < trait("habit"), trait("favorite"), guess)
        codes[~read] = NO_LABEL
        codes[~read, 0] = np.where(copied, tasks.shared_errors["copied"][task], guess)[~read]
        return codes

    @abstractmethod
    def perceive(
        self, truth: np.ndarray, error: np.ndarray, wrong: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        """What a reader answers, given the chance of an `error` and the `wrong` label to give."""

    def statistics(self, task: np.ndarray, worker: np.ndarray, labels: pd.Series) -> list[float]:
        """How often two answers to a task agree."""
        return mean_and_spreads(peer_agreement(task, labels), task, worker)

    def _other_label(self, labels: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """For each label a different one; common labels are drawn more often."""
        weights = self.shares + 1e-6  # even a label that is never true can be chosen
        ends = weights.cumsum()
        own = np.where(labels == NO_LABEL, 0, weights[labels])
        point = rng.random(len(labels)) * (ends[-1] - own)
        point += own * (point >= ends[labels] - own)
        return np.searchsorted(ends, point, side="right").clip(max=len(weights) - 1)


def _is_subset(codes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """By row. It goes column by column, as NumPy is slow to reduce short rows."""
    subset, columns = np.ones(len(codes), bool), others.T.copy()
    for column in codes.T.copy():
        subset &= (column == NO_LABEL) | (columns == column).any(axis=0)
    return subset
