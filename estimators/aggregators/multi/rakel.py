from itertools import combinations
from math import comb
from numbers import Integral

import numpy as np

from crowdtell.schema import InputError

from ..single.base import Aggregator
from ..single.glad import GLAD
from .base import ThresholdAggregator

USUAL_SUBSETS = 500


class RAkEL(ThresholdAggregator):
    """Label powerset on random subsets of `k` labels, with each label's marginals averaged.

    Yoshimura, Baba and Kashima, "Quality control methods using RAkEL for crowdsourced
    multi-label classification", after the random k-labelsets of Tsoumakas and Vlahavas (2007).
    The subsets are distinct and cover every label. By default they are all that exist, up to 500
    or twice the number of labels; `disjoint` partitions the labels.

    base_aggregator: the single-choice aggregator for each subset; by default GLAD.
    n_subsets: how many subsets to draw.
    threshold: a task gets each label whose probability is above this.
    random_state: seeds the draw.

    `fit_predict` returns a list of labels by task.

    >>> import pandas as pd
    >>> from crowdtell.estimators import RAkEL
    >>> answers = pd.DataFrame({"task": [1, 1, 1, 2, 2, 2], "worker": ["a", "b", "c"] * 2})
    >>> answers["label"] = [["joy", "fear"], ["joy", "fear"], ["joy"], [], [], []]
    >>> RAkEL().fit_predict(answers).to_dict()
    {1: ['fear', 'joy'], 2: []}
    """

    default_base = GLAD

    def __init__(
        self,
        base_aggregator: Aggregator | None = None,
        k: int = 2,
        n_subsets: int | None = None,
        threshold: float = 0.5,
        disjoint: bool = False,
        random_state: int | None = 0,
    ) -> None:
        self.base_aggregator = base_aggregator
        self.k = k
        self.n_subsets = n_subsets
        self.threshold = threshold
        self.disjoint = disjoint
        self.random_state = random_state

    def label_subsets(self, labels: int) -> list[list[int]]:
        if not isinstance(self.k, Integral) or self.k < 1:
            raise InputError(f"k must be a whole number, 1 or more, not {self.k!r}")
        if self.k >= labels:
            return [list(range(labels))]
        rng = np.random.default_rng(self.random_state)
        order = rng.permutation(labels).tolist()
        parts = [order[start : start + self.k] for start in range(0, labels, self.k)]
        if self.disjoint:
            return [sorted(part) for part in parts]
        wanted = max(USUAL_SUBSETS, 2 * labels) if self.n_subsets is None else self.n_subsets
        if wanted < len(parts):
            raise InputError(
                f"{wanted} subsets of {self.k} cannot cover {labels} labels; "
                f"n_subsets must be {len(parts)} or more"
            )
        if wanted >= comb(labels, self.k):
            return [list(subset) for subset in combinations(range(labels), self.k)]
        parts[-1] = order[-self.k :]
        drawn = {tuple(sorted(part)) for part in parts}
        while len(drawn) < wanted:
            drawn.add(tuple(sorted(rng.choice(labels, self.k, replace=False).tolist())))
        return [list(subset) for subset in sorted(drawn)]
