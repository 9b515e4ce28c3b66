"""How answers to one task agree: by being equal, and by being near each other in rank."""

from typing import NamedTuple, Self

import numpy as np
from scipy.special import ndtr, ndtri

from ...constants import SIGNIFICANT
from ...encoding import count_alike

ORDER_LEADS = 1.1
CLEAR = 2.0  # standard errors
FEWEST_COMPARED = 5  # answers of one worker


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

    @property
    def points_are_classes(self) -> bool:
        """Whether answers are equal clearly more often than noisy views of a continuous score
        would be, at this correlation: the polychoric model (Olsson, 1979)."""
        if self.order_leads:
            return False
        shares, chance = self.shares, self.shares @ self.shares
        ranks = shares.cumsum() - shares / 2 - 0.5
        cuts = ndtri(shares.cumsum()[:-1].clip(0, 1))
        scores = ndtri((np.arange(100) + 0.5) / 100)[:, None]
        latent = np.linspace(0, 0.995, 40)[:, None, None]
        below = ndtr((cuts - np.sqrt(latent) * scores) / np.sqrt(1 - latent))
        chances = np.diff(below, prepend=0, append=1)  # by latent correlation, score and point
        correlations = ((chances @ ranks) ** 2).mean(axis=1) / (shares @ ranks**2)
        equal = np.interp(self.correlation, correlations, (chances**2).sum(axis=2).mean(axis=1))
        excess = chance + self.kappa * (1 - chance) - equal
        return bool(excess > SIGNIFICANT * np.sqrt(equal * (1 - equal) / self.pairs))


def follows_the_crowd(task: np.ndarray, worker: np.ndarray, point: np.ndarray) -> np.ndarray:
    """By answer. False for a worker who agrees under half as well as a typical one, both in rank
    and exactly: one who reverses the scale or guesses. Their far misses would hide an order."""
    follows = np.ones(len(task), bool)
    for _ in range(2):  # with the worst gone, the others stand out
        strays = _strays(task[follows], worker[follows], point[follows])
        if not strays.any():
            break
        follows[follows] = ~strays
    return follows


def _strays(task: np.ndarray, worker: np.ndarray, point: np.ndarray) -> np.ndarray:
    peers = (np.bincount(task) - 1)[task]
    compared = np.bincount(worker, peers > 0)
    if not compared.any():
        return np.zeros(len(task), bool)

    def by_worker(values: np.ndarray) -> np.ndarray:
        return np.bincount(worker, values * (peers > 0)) / compared.clip(1)

    def typical(values: np.ndarray) -> float:
        return float(np.quantile(values, 0.5, weights=compared, method="inverted_cdf"))

    shares = np.bincount(point) / len(point)
    rank = (shares.cumsum() - shares / 2)[point]
    rank -= by_worker(rank)[worker]
    products = rank * (np.bincount(task, rank)[task] - rank) / peers.clip(1)
    in_rank = by_worker(products)
    error = np.sqrt(by_worker((products - in_rank[worker]) ** 2) / (compared - 1).clip(1))
    exactly = by_worker(count_alike(task, point) / peers.clip(1) - shares[point])
    far_below = (in_rank < typical(in_rank) / 2) & (exactly < typical(exactly) / 2)
    clearly = (in_rank + CLEAR * error < typical(in_rank)) & (compared >= FEWEST_COMPARED)
    return (far_below & clearly)[worker]
