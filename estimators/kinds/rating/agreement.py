"""How answers to one task agree: by being equal, and by being near each other in rank."""

from typing import NamedTuple, Self

import numpy as np

from ...constants import SIGNIFICANT
from ...encoding import count_alike

ORDER_LEADS = 1.1


class Closeness(NamedTuple):
    """Over the pairs of answers to one task.

    correlation: of their ranks. Between unordered classes it is about `kappa`.
    equality: the excess of equal pairs, on the scale of `correlation`: in standard deviations
        under chance, for one pair.
    shares: of each point.
    """

    pairs: float
    correlation: float
    kappa: float
    equality: float
    shares: np.ndarray

    @classmethod
    def of(cls, task: np.ndarray, point: np.ndarray) -> Self | None:
        """`point` counts from the lowest. None if no pairs can differ."""
        others = (np.bincount(task) - 1)[task]
        total = others.sum()
        shares = np.bincount(point, others) / max(total, 1)
        chance = shares @ shares
        if not 0 < chance < 1 - 1e-9:
            return None

        def correlation(values: np.ndarray) -> float:
            values = values - shares @ values
            score = (values / np.sqrt(shares @ values**2 + 1e-12))[point]
            return score @ (np.bincount(task, score)[task] - score) / total

        # Two camps that rate in opposite ways still agree on which tasks are extreme.
        ranks = shares.cumsum() - shares / 2 - 0.5
        nearness = max(correlation(ranks), correlation(abs(ranks)))
        excess = count_alike(task, point).sum() / total - chance
        equality = excess / np.sqrt(chance + chance**2 - 2 * (shares**3).sum())
        return cls(total / 2, nearness, excess / (1 - chance), equality, shares)

    @property
    def beyond_chance(self) -> bool:
        return bool(max(self.correlation, self.equality) * np.sqrt(self.pairs) > SIGNIFICANT)

    @property
    def order_leads(self) -> bool:
        """Whether the order of the points explains the agreement better than equality does."""
        return bool(self.correlation > ORDER_LEADS * max(self.equality, 0))
