"""The interface of a kind of question."""

from abc import ABC, abstractmethod
from typing import ClassVar

import pandas as pd

from crowdtell.estimators.analysis import Analysis
from crowdtell.simulator import Scenario, fit_scenario

from ..curves import Size, simulate_curves


class Planner(ABC):
    """Curves have a row for each multiple of the tasks, and a column for each way to spend."""

    title: ClassVar[str] = "Share of labels that are right"
    option: ClassVar[str] = "accuracy"  # of `crowdtell plan`, which sets a goal for it
    style: ClassVar[str] = "{:.1%}"
    repeats_tasks: ClassVar[bool] = True  # or else each further answer is to a new task
    assumption: ClassVar[str] = "Real crowds often do some points worse than their pilots suggest."

    def from_pilot(self, pilot: pd.DataFrame, size: Size, seed: int) -> pd.DataFrame:
        return self.from_scenario(fit_scenario(pilot), size, seed)

    @abstractmethod
    def from_scenario(self, scenario: Scenario, size: Size, seed: int) -> pd.DataFrame: ...

    def meets(self, curve: pd.Series, goal: float) -> pd.Series:
        return curve >= goal


class Simulating(Planner):
    """Plans by simulating the job, and scoring its results against the truth."""

    simulated_tasks: ClassVar[int] = 2000  # whatever the job's size: enough for a smooth curve

    def from_scenario(self, scenario: Scenario, size: Size, seed: int) -> pd.DataFrame:
        scores = self.score_result, self.score_vote
        return simulate_curves(scenario, size, self.simulated_tasks, seed, *scores)

    @abstractmethod
    def score_result(self, result: Analysis, truth: pd.Series) -> float: ...

    @abstractmethod
    def score_vote(self, answers: pd.DataFrame, truth: pd.Series) -> float:
        """NaN where a vote gives nothing to score."""
