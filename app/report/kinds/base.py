"""What the report asks of each kind of question."""

from typing import Any, ClassVar

import numpy as np
import pandas as pd

from crowdtell.estimators.analysis import Analysis
from crowdtell.estimators.kinds import Labelling
from crowdtell.estimators.phrases import some

from ..text import short

MOST_OPTIONS = 30


class KindReport:
    """About one question. `trusted` marks its workers whose verdict is keep or unsure."""

    caveat: ClassVar[str] = ""  # beside the share of labels that are right
    accuracy_title: ClassVar[str] = "Accuracy"  # of a worker

    def __init__(self, labelling: Labelling) -> None:
        self.labelling, self.question = labelling, labelling.question
        self.name = "" if self.question.name is None else short(self.question.name)

    def options(self) -> list[str]:
        """The labels that a requester may choose from in an audit."""
        return [str(label) for label in self.labelling.mistakes.labels]

    def audit_hint(self, options: list[str]) -> str:
        return f"one of {some(options, MOST_OPTIONS)}"

    def widespread_from(self, mistakes: pd.DataFrame) -> np.ndarray:
        """For each of the crowd's mistakes, the rate from which it points to the instructions."""
        return np.full(len(mistakes), 0.1)

    def matrix(self, trusted: np.ndarray) -> dict[str, Any] | None:
        """The share of answers by final and chosen label, where that makes a small table."""
        return None

    def agreement_across_tasks(self) -> str:
        """In place of Krippendorff's alpha, where answers to different tasks can be compared."""
        return ""

    def section(self, result: Analysis) -> dict[str, Any] | None:
        """A `title`, and whatever else the kind's own template shows."""
        return None

    def finding(self) -> str:
        """The section in one line, for a terminal."""
        return ""
