"""The items of a survey that share a field, as one question."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ...reliability import Disagreement
from ..base import Labelling, Question
from ..fitting import Model
from ..single import SingleChoice
from .items import Items, read_items
from .model import SurveyModel


@dataclass(frozen=True)
class Survey(SingleChoice):
    """Its tasks are the items. `seconds` is by respondent and item, or None."""

    kind = "survey"
    screens = True
    method = (
        "a mixture of attentive respondents, who follow a factor model of the items, and "
        "inattentive ones, who answer at random, in lines or patterns, by the commonest answer, "
        "or only from some point on"
    )
    source: Question  # as it was read, for what does not depend on who is measured
    scales: Items
    seconds: np.ndarray | None

    @property
    def level(self) -> str:
        return self.source.level

    @property
    def numbers(self) -> np.ndarray | None:
        return self.source.numbers

    def positions(self) -> sparse.csr_array:
        return self.source.positions()

    def comparable(self) -> np.ndarray:
        return self.source.comparable()

    def disagreement(self, counts: sparse.csr_array) -> Disagreement:
        return self.source.disagreement(counts)

    def opinion_model(self) -> Model:
        return SurveyModel(self)

    def needs_review(self, labelling: Labelling) -> np.ndarray:
        return np.zeros(self.tasks, bool)

    def worth(self, labelling: Labelling, trust: np.ndarray, goal: object) -> np.ndarray:
        """Nothing: respondents differ, and one more would settle nothing."""
        return np.zeros(self.tasks)


def as_survey(question: Question, seconds: pd.Series | None) -> Question:
    """The question as a survey, or where it has no scales as a plain opinion."""
    question = replace(question, opinion=True, gold=np.full(question.tasks, -1))
    items, labels = read_items(question), question.choices()
    if not items or labels is None:
        return question
    times = None
    if seconds is not None:
        times = items.table(question, seconds.to_numpy(float, na_value=np.nan)[question.rows])
    fields: dict[str, Any] = question.fields() | {"options": labels.index}
    if question.mixed:  # each item came as a question of its own
        fields["names"] = pd.Index([f"{question.names[0]} and other items"])
        fields["name_of_task"] = np.zeros(question.tasks, np.intp)
    return Survey(**fields, source=question, scales=items, seconds=times)
