"""Which pairs to ask about next."""

from collections.abc import Hashable, Iterable
from typing import Protocol

import numpy as np
import pandas as pd
from scipy.special import expit

from ..intervals import Z_90
from .scores import predictive

NEIGHBORS = 4  # an item is paired with one of the next so many in a likely order
SHARE = 0.3  # of the items, that are paired before all are weighed again
SPARE_ROUNDS = 50


class Ranked(Protocol):
    """An `Analysis`."""

    @property
    def ranking(self) -> pd.DataFrame: ...

    @property
    def answers(self) -> pd.DataFrame: ...


def next_pairs(
    result: Ranked | None,
    items: Iterable[Hashable],
    count: int | None = None,
    question: Hashable = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Up to `count` different pairs, best first, with `left`, `right` and `priority`.

    result: the analysis so far, or None before the first answer.
    items: the names of everything that is to be ranked.
    count: by default, as many as there are items.
    question: whose ranking to go by, where there are several.
    seed: the same seed and answers give the same pairs.

    The priority is how many pairs of items an answer is expected to put in their right order.
    That is most for items that are uncertain, have many others close by, and are evenly matched.
    Each pair is weighed as if those before it had been answered. Sides are drawn at random.

    Returns a data frame with a row for each pair.

    >>> from crowdtell.estimators import next_pairs
    >>> pairs = next_pairs(None, ["a", "b", "c", "d"], count=2)
    >>> len(pairs), list(pairs.columns)
    (2, ['left', 'right', 'priority'])
    """
    names = pd.Index(list(dict.fromkeys(items)), tupleize_cols=False)
    size = len(names)
    wanted = min(size if count is None else count, size * (size - 1) // 2)
    rng = np.random.default_rng([seed, 0 if result is None else len(result.answers)])
    score, variance = _beliefs(result, names, question)
    chosen: dict[tuple[int, int], float] = {}
    for number in range(SPARE_ROUNDS + int(4 * wanted / (SHARE * size + 1))):
        if len(chosen) >= wanted:
            break
        first, second = _candidates(
            score + np.sqrt(variance) * rng.standard_normal(size), number, rng
        )
        chance = expit(predictive(score[first] - score[second], variance[first] + variance[second]))
        gain = 1 / (1 / (chance * (1 - chance) + 1e-9) + variance[first] + variance[second])
        benefit = _density(score, variance) * variance**1.5
        priority, paired = gain * (benefit[first] + benefit[second]), set[int]()
        for at in np.argsort(-priority, kind="stable").tolist():
            pair = int(first[at]), int(second[at])
            if paired.isdisjoint(pair) and pair not in chosen:
                chosen[pair] = priority[at]
                paired.update(pair)
                variance[list(pair)] -= gain[at] * variance[list(pair)] ** 2
                if len(paired) >= SHARE * size:
                    break
    best = sorted(chosen, key=lambda pair: -chosen[pair])[:wanted]
    left, right = rng.permuted(np.array(best, int).reshape(-1, 2), axis=1).T
    priorities = [chosen[pair] for pair in best]
    return pd.DataFrame({"left": names[left], "right": names[right], "priority": priorities})


def _beliefs(
    result: Ranked | None, names: pd.Index, question: Hashable
) -> tuple[np.ndarray, np.ndarray]:
    """Each item's score and its variance. One that is new may be anywhere among the others."""
    if result is None or result.ranking.empty:
        return np.zeros(len(names)), np.ones(len(names))
    ranking = result.ranking
    if ranking.index.nlevels > 1:
        asked = ranking.index.get_level_values("question")
        ranking = ranking[asked == (asked[0] if question is None else question)].droplevel(0)
    variance = ((ranking["score_high"] - ranking["score_low"]) / (2 * Z_90)) ** 2
    unknown = max((ranking["score"] ** 2 + variance).mean(), variance.max())
    score, variance = ranking["score"].reindex(names).fillna(0), variance.reindex(names)
    return score.to_numpy(float), variance.fillna(unknown).to_numpy(float, copy=True)


def _candidates(likely: np.ndarray, number: int, rng: np.random.Generator) -> np.ndarray:
    """Neighbors in a likely order, and further ones in later rounds; the lower position first."""
    order, size = likely.argsort(), len(likely)
    steps = rng.integers(1, NEIGHBORS + number + 1, (NEIGHBORS, size))
    partners = order[(np.arange(size) + (steps - 1) % (size - 1) + 1) % size]
    return np.sort([np.tile(order, NEIGHBORS), partners.ravel()], axis=0)


def _density(score: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """For each item, how many others there are near it, for each unit of score."""
    radius, ordered = 2 * np.sqrt(variance + variance.mean()), np.sort(score)
    near = ordered.searchsorted(score + radius) - ordered.searchsorted(score - radius)
    return (near - 0.9) / (2 * radius)
