"""Bradley-Terry with workers who do not always look (Bugakova et al., 2019):

P(left) = skill * expit(s_left - s_right) + (1 - skill) * bias
"""

from typing import Self

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.base import BaseEstimator

from crowdtell.schema import InputError

from ...encoding import codes
from ...machines import without_marked
from .comparisons import Comparisons
from .newton import newton_step


class NoisyBradleyTerry(BaseEstimator):
    """A table of `worker`, `left`, `right` and `label` in. A tie is half a choice of each side.

    scores_: by item, expit(s).
    skills_, biases_: by worker, the chance that they compare the items, and that they choose the
        left one when they do not. Each has a prior of two answers.

    It is fitted by EM, in at most `n_iter` steps, until no score moves by `tol`.
    `regularization_ratio` is the precision of a normal prior on s. `random_state` is accepted as
    in crowd-kit, but nothing here is random.

    `fit_predict` returns the scores by item.

    >>> import pandas as pd
    >>> from crowdtell.estimators import NoisyBradleyTerry
    >>> answers = pd.DataFrame({"worker": ["a", "b", "c"], "left": "tea", "right": "coffee"})
    >>> answers["label"] = ["coffee", "coffee", "tea"]
    >>> NoisyBradleyTerry().fit_predict(answers).idxmax()
    'coffee'
    """

    def __init__(
        self,
        n_iter: int = 100,
        tol: float = 1e-5,
        regularization_ratio: float = 1.0,
        random_state: int = 0,
    ) -> None:
        self.n_iter, self.tol = n_iter, tol
        self.regularization_ratio, self.random_state = regularization_ratio, random_state

    def fit(self, data: pd.DataFrame) -> Self:
        if "worker" not in data:
            raise InputError("comparisons need a column named worker")
        data = without_marked(data)
        comparisons, (worker, workers) = Comparisons.read(data), codes(data["worker"])
        graph, pair, side = comparisons.graph, comparisons.pair, comparisons.side
        chose_left, answers = (1 + comparisons.outcome * side) / 2, np.bincount(worker)
        strength, ridge = np.zeros(graph.size), max(self.regularization_ratio, 1e-6)
        skill, bias = np.full(len(workers), 0.75), np.full(len(workers), 0.5)
        for _ in range(self.n_iter):
            left = skill[worker] * expit(side * graph.differences(strength)[pair])
            either = left + ((1 - skill) * bias)[worker]
            looked_left = chose_left * left / either
            looked_right = (1 - chose_left) * (skill[worker] - left) / (1 - either)
            looked = np.bincount(worker, looked_left + looked_right)
            skill = (looked + 1.5) / (answers + 2)
            bias = (np.bincount(worker, chose_left - looked_left) + 1) / (answers - looked + 2)
            wins = graph.by_pair(pair, np.where(side > 0, looked_left, looked_right))
            games = graph.by_pair(pair, looked_left + looked_right)
            step = newton_step(graph, strength, wins, games, ridge)
            strength += step
            if abs(step).max() < self.tol:
                break
        self.scores_ = pd.Series(expit(strength), comparisons.items.rename("label"), name="score")
        self.skills_ = pd.Series(skill, workers, name="skill")
        self.biases_ = pd.Series(bias, workers, name="bias")
        return self

    def fit_predict(self, data: pd.DataFrame) -> pd.Series:
        return self.fit(data).scores_
