"""A rating is planned by the width of its interval."""

from math import nan

import pandas as pd

from crowdtell.estimators.analysis import Analysis
from crowdtell.estimators.job import Job
from crowdtell.estimators.preparation import prepare

from ..curves import Size
from .base import Simulating


class Rating(Simulating):
    title = "Mean width of a score's 90% interval"
    option = "width"
    style = "{:.3g}"

    def from_pilot(self, pilot: pd.DataFrame, size: Size, seed: int) -> pd.DataFrame:
        """The simulator is given numbers, as it knows no scales in words."""
        job = Job(prepare(pilot))
        [question] = job.questions
        assert question.scale
        numbered = job.answers.assign(label=question.scale.values[question.answer])
        return super().from_pilot(numbered, size, seed)

    def score_result(self, result: Analysis, truth: pd.Series) -> float:
        return float((result.labels["score_high"] - result.labels["score_low"]).mean())

    def score_vote(self, answers: pd.DataFrame, truth: pd.Series) -> float:
        return nan

    def meets(self, curve: pd.Series, goal: float) -> pd.Series:
        return curve <= goal
