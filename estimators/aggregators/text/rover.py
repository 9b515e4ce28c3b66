"""Recognizer output voting error reduction (Fiscus, 1997)."""

from collections.abc import Callable
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from crowdtell.schema import InputError

from ...encoding import codes, split_by
from ...machines import without_marked
from .voting import Vocabulary, vote


class ROVER(BaseEstimator):
    """A table of `task` and `text` (or `label`) in; `texts_` by task out.

    Each task's texts are aligned, and every answer has one vote on each word. `tokenizer` splits a
    text into words and `detokenizer` joins them. `silent` is accepted as in crowd-kit.

    `fit_predict` returns the merged texts by task.

    >>> import pandas as pd
    >>> from crowdtell.estimators import ROVER
    >>> answers = pd.DataFrame({"task": 1, "text": ["a red car", "a bed car", "a red cat"]})
    >>> ROVER().fit_predict(answers).to_dict()
    {1: 'a red car'}
    """

    def __init__(
        self,
        tokenizer: Callable[[str], list[str]] = str.split,
        detokenizer: Callable[[list[str]], str] = " ".join,
        silent: bool = True,
    ) -> None:
        self.tokenizer, self.detokenizer, self.silent = tokenizer, detokenizer, silent

    def fit(self, data: pd.DataFrame) -> Self:
        data = without_marked(data)
        column = "text" if "text" in data else "label"
        if not {"task", column} <= set(data.columns):
            raise InputError("the answers need columns named task and text")
        data = data[data[column].notna()]
        if not len(data):
            raise InputError("there are no answers")
        task, tasks = codes(data["task"])
        texts = data[column].to_numpy()
        merged = [self._merge(sorted(map(str, texts[rows]))) for rows in split_by(task)]
        self.texts_ = pd.Series(merged, tasks, name="agg_text")
        return self

    def fit_predict(self, data: pd.DataFrame) -> pd.Series:
        return self.fit(data).texts_

    def _merge(self, texts: list[str]) -> str:
        vocabulary = Vocabulary()
        sentences = [vocabulary.code(self.tokenizer(text)) for text in texts]
        words = list(map(str, vocabulary))
        return self.detokenizer([words[ord(x)] for x in vote(sentences, np.ones(len(texts)))])
