"""Bradley and Terry (1952): P(i beats j) = p_i / (p_i + p_j)."""

from typing import Self

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.base import BaseEstimator

from ...machines import without_marked
from .comparisons import Comparisons
from .newton import newton_step

RIDGE = 1e-4  # on log p: too small to matter, but it keeps an unbeaten item's finite


class BradleyTerry(BaseEstimator):
    """A table of `left`, `right` and `label` in; `scores_`, the p of each item, out.

    A label is one of its row's items, or `tie`, which is half a win for each. The scores add up
    to 1. They are found by Newton's method, in at most `n_iter` steps, to within `tol` of log p.

    `fit_predict` returns the scores by item.

    >>> import pandas as pd
    >>> from crowdtell.estimators import BradleyTerry
    >>> answers = pd.DataFrame({"worker": ["a", "b", "c"], "left": "tea", "right": "coffee"})
    >>> answers["label"] = ["coffee", "coffee", "tea"]
    >>> BradleyTerry().fit_predict(answers).idxmax()
    'coffee'
    """

    def __init__(self, n_iter: int = 100, tol: float = 1e-5) -> None:
        self.n_iter, self.tol = n_iter, tol

    def fit(self, data: pd.DataFrame) -> Self:
        comparisons = Comparisons.read(without_marked(data))
        graph, pair = comparisons.graph, comparisons.pair
        games = np.bincount(pair)
        wins = (games + graph.by_pair(pair, comparisons.outcome)) / 2
        strength, self.loss_history_ = np.zeros(graph.size), []
        for _ in range(self.n_iter):
            step = newton_step(graph, strength, wins, games, RIDGE)
            strength += step
            self.loss_history_.append(float(abs(step).max()))
            if self.loss_history_[-1] < self.tol:
                break
        self.scores_ = pd.Series(softmax(strength), comparisons.items, name="agg_score")
        return self

    def fit_predict(self, data: pd.DataFrame) -> pd.Series:
        return self.fit(data).scores_
