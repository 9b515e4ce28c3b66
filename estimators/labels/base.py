"""What every single-choice aggregator shares."""

from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator

from ..encoding import Encoded, encode


class Aggregator(BaseEstimator):
    def fit(self, data: pd.DataFrame) -> Self:
        answers = encode(data)
        probas = self._posterior(answers)
        self.probas_ = pd.DataFrame(probas, answers.tasks, answers.labels)
        self.labels_ = pd.Series(answers.labels[probas.argmax(axis=1)], answers.tasks)
        return self

    def fit_predict(self, data: pd.DataFrame) -> pd.Series:
        return self.fit(data).labels_

    def fit_predict_proba(self, data: pd.DataFrame) -> pd.DataFrame:
        return self.fit(data).probas_

    def _posterior(self, answers: Encoded) -> np.ndarray:
        raise NotImplementedError


def count_pairs(rows: np.ndarray, columns: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)))


def vote_shares(answers: Encoded) -> np.ndarray:
    votes = count_pairs(answers.task, answers.label).toarray()
    return votes / votes.sum(axis=1, keepdims=True)
