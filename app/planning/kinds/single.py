"""A single choice is planned by the share of right labels."""

import pandas as pd

from crowdtell import estimators
from crowdtell.estimators.analysis import Analysis

from .base import Simulating


class Single(Simulating):
    def score_result(self, result: Analysis, truth: pd.Series) -> float:
        return self.share_right(result.labels["label"].reindex(truth.index), truth)

    def score_vote(self, answers: pd.DataFrame, truth: pd.Series) -> float:
        return self.share_right(self.vote(answers).reindex(truth.index), truth)

    def vote(self, answers: pd.DataFrame) -> pd.Series:
        return estimators.MajorityVote().fit_predict(answers)

    def share_right(self, labels: pd.Series, truth: pd.Series) -> float:
        return float((labels == truth).mean())
