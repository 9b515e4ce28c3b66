"""A text that has a right wording, or nearly: a transcript, a translation or a short answer."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from rapidfuzz.distance import Levenshtein
from scipy import sparse

from ...encoding import codes
from ..base import Encoded, Labelling, Question
from ..fitting import Model, Prior
from ..mistakes import Mistakes
from ..single import SingleChoice
from .model import CHOSEN, TextModel
from .words import Texts


class Text(Question):
    """An answer is a position in `options.texts`. Chosen labels have the type `CHOSEN`."""

    kind = "text"
    method = (
        "the weighted median of each task's texts in word edit distance (Kohonen, 1985), with "
        "weights from each worker's record"
    )
    error_unit = "words in 100"
    verbatim = True
    has_camps = False
    options: Texts

    @classmethod
    def encode(cls, answers: pd.DataFrame, gold: pd.Series, order: Sequence | None) -> Encoded:
        given = pd.Series([*answers["label"], *gold], dtype=object).map(str).str.strip()
        code, texts = codes(given)
        return Encoded(code[: len(answers)], code[len(answers) :], Texts(texts))

    @property
    def level(self) -> str:
        return "shared words"

    @cached_property
    def sentences(self) -> np.ndarray:
        """By distinct answer."""
        return np.array(self.options.sentences, object)

    def as_chosen(self, answer: np.ndarray) -> np.ndarray:
        chosen = np.empty(len(answer), CHOSEN)
        chosen["text"] = [self.options.texts[code] for code in answer]
        chosen["sentence"] = self.sentences[answer]
        return chosen

    def decode(self, chosen: np.ndarray) -> Sequence:
        return chosen["text"].tolist()

    def model(self) -> Model:
        return TextModel(self)

    def opinion_model(self) -> Model:
        return TextModel(self, merges=True)

    def tally(self) -> Labelling:
        return self.opinion_model().fit(Prior.flat(self)).labelling

    def aggregate(self, method: str) -> Labelling:
        """The classic methods choose among whole texts."""
        fields: dict[str, Any] = self.as_classes().fields()
        fields["options"] = pd.RangeIndex(len(self.sentences))
        labelling = SingleChoice(**fields).aggregate(method)
        chosen = np.where(self.gold < 0, labelling.chosen, self.gold)
        return Labelling(self, self.as_chosen(chosen), labelling.confidence)

    def matches(self, chosen: np.ndarray, task: np.ndarray, answer: np.ndarray) -> np.ndarray:
        """Whether they have the same words."""
        return chosen["sentence"][task] == self.sentences[answer]

    def classes(self, chosen: np.ndarray) -> np.ndarray:
        return np.zeros(len(chosen), np.intp)

    def as_classes(self) -> Self:
        return self._by_words

    @cached_property
    def _by_words(self) -> Self:
        """With each text coded as the first that has the same words."""
        first: dict[str, int] = {}
        same = np.array([first.setdefault(x, code) for code, x in enumerate(self.sentences)])
        gold = np.where(self.gold < 0, -1, same[self.gold])
        return replace(self, answer=same[self.answer], gold=gold)

    def positions(self) -> sparse.csr_array:
        """Counts of words, scaled to length 1."""
        sizes = np.fromiter(map(len, self.sentences), int)
        words = np.fromiter(map(ord, "".join(self.sentences)), int)
        places = np.arange(len(sizes)).repeat(sizes), words
        counts = sparse.csr_array((np.ones(len(words)), places))
        return sparse.diags_array(counts.power(2).sum(axis=1) ** -0.5) @ counts

    def mistakes(self, chosen: np.ndarray) -> Mistakes:
        return Mistakes()

    def label_counts(self, chosen: np.ndarray) -> list[tuple[Any, int]]:
        return []

    def expected_errors(self, labelling: Labelling) -> np.ndarray:
        return 100 * (1 - labelling.confidence)

    def errors(self, labelling: Labelling, task: np.ndarray, gold: np.ndarray) -> np.ndarray:
        """The word error rate."""
        pairs = zip(labelling.chosen["sentence"][task], self.sentences[gold], strict=True)
        return np.array(
            [100 * Levenshtein.distance(ours, true) / len(true) for ours, true in pairs]
        )
