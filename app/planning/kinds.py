"""What a plan measures, for each kind of question."""

from typing import ClassVar

import pandas as pd

from crowdtell.estimators import BinaryRelevance, MajorityVote


class Measure:
    """For a single choice."""

    title: ClassVar[str] = "Share of labels that are right"
    option: ClassVar[str] = "accuracy"  # of `crowdtell plan`, which sets a goal for it
    style: ClassVar[str] = "{:.1%}"

    def of(self, labels: pd.DataFrame, truth: pd.Series) -> float:
        return float((labels["label"].reindex(truth.index) == truth).mean())

    def by_vote(self, answers: pd.DataFrame, truth: pd.Series) -> float | None:
        return self.of(MajorityVote().fit_predict(answers).to_frame("label"), truth)

    def meets(self, curve: pd.Series, goal: float) -> pd.Series:
        return curve >= goal


class WholeSets(Measure):
    def of(self, labels: pd.DataFrame, truth: pd.Series) -> float:
        return super().of(labels[["label"]].map(frozenset), truth.map(frozenset))

    def by_vote(self, answers: pd.DataFrame, truth: pd.Series) -> float | None:
        voted = BinaryRelevance(MajorityVote()).fit_predict(answers)
        return self.of(voted.to_frame("label"), truth)


class IntervalWidth(Measure):
    title = "Mean width of a score's 90% interval"
    option = "width"
    style = "{:.3g}"

    def of(self, labels: pd.DataFrame, truth: pd.Series) -> float:
        return float((labels["score_high"] - labels["score_low"]).mean())

    def by_vote(self, answers: pd.DataFrame, truth: pd.Series) -> float | None:
        return None

    def meets(self, curve: pd.Series, goal: float) -> pd.Series:
        return curve <= goal


MEASURES = {"single": Measure(), "multi": WholeSets(), "rating": IntervalWidth()}
