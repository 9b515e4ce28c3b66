"""A text is planned by word accuracy, which is 1 minus the word error rate."""

import re

import pandas as pd
from rapidfuzz.distance import Levenshtein

from crowdtell import estimators

from .single import Single


class Text(Single):
    title = "Share of words that are right"
    simulated_tasks = 500  # each has many words
    assumption = "It holds for texts with one right wording, such as transcripts."

    def vote(self, answers: pd.DataFrame) -> pd.Series:
        return estimators.ROVER(_words).fit_predict(answers)

    def share_right(self, labels: pd.Series, truth: pd.Series) -> float:
        found, true = list(map(_words, labels)), list(map(_words, truth))
        return 1 - sum(map(Levenshtein.distance, found, true)) / sum(map(len, true))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())
