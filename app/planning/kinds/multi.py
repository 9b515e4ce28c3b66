"""A multi-select is planned by the share of wholly right sets."""

import pandas as pd

from crowdtell import estimators

from .single import Single


class Multi(Single):
    def vote(self, answers: pd.DataFrame) -> pd.Series:
        return estimators.BinaryRelevance(estimators.MajorityVote()).fit_predict(answers)

    def share_right(self, labels: pd.Series, truth: pd.Series) -> float:
        return super().share_right(labels.map(frozenset), truth.map(frozenset))
