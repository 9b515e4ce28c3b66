"""How far the scores and ranks may be off.

Answers are not independent: a worker has a taste for an item, and a system does well on a prompt.
Each is a normal random effect whose variance is estimated from the residuals, and enters a
sandwich estimate of the scores' covariance (Liang and Zeger, 1986).
"""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import softmax

from ...aggregators.pair.graph import Meetings
from ..intervals import Z_90, score_columns
from .judges import Judges
from .scores import Scores

DEVIATIONS = np.linspace(0, 1.6, 17) ** 1.5  # of a random effect
USUAL_DEVIATION = 0.5  # the mean of its exponential prior
MOST_MEETINGS = 50_000  # from which it is estimated
MEETINGS_AN_ITEM = 200
MOST_DENSE = 500  # items, up to which the covariance is a full matrix
DENSE_DRAWS, FEWEST_DRAWS, MOST_DRAWS = 1000, 16, 200
PAIRS_DRAWN = 10_000_000  # pairs times draws, between those two limits


class Uncertainty:
    """`inflation` is by item: how many times its variance is that from independent answers."""

    def __init__(
        self, scores: Scores, judges: Judges, met: Meetings, prompts: Meetings | None
    ) -> None:
        self.scores, self.graph = scores, scores.graph
        # A worker's own slope takes up one of their degrees of freedom.
        absorbed = judges.has_slope / judges.items_met
        found = [_effect(scores, met, absorbed[met.source])]
        found += [_effect(scores, prompts)] if prompts else []
        # Other workers would be more or less decided, which stretches all scores alike.
        shares = judges.weight * judges.answers / (judges.weight @ judges.answers + 1e-9)
        self._stretch = np.linalg.norm(shares * (judges.slope - 1))
        self._leverage = shares @ absorbed
        self._effects = [matrix for variance, matrix in found if variance]
        # The chance in a single answer already holds the effects' share of it.
        unshared = 1 - 2 * sum(variance for variance, _ in found) * scores.information
        self._noise = self.graph.by_pair(
            scores.comparisons.pair, scores.information * unshared.clip(0)
        )
        shared = sum(effect.power(2).sum(axis=0) for effect in self._effects)
        self.inflation = (
            self.graph.degree(self._noise) + scores.precision + shared
        ) / scores.posterior_precision

    def table(self) -> pd.DataFrame:
        """By item. Groups that never meet may stand in any order, and ranks allow for that."""
        values, group = self.scores.values.round(9), self.graph.group
        rng = np.random.default_rng(0)
        estimate = self._exact if len(values) <= MOST_DENSE else self._sampled
        deviation, best, worst = estimate(rng)
        # Leverage is allowed for as in HC3 (MacKinnon and White, 1985).
        deviation = np.hypot(deviation, self._stretch * values) / (1 - self._leverage)
        rank = pd.Series(values).rank(method="min", ascending=False).to_numpy(int)
        elsewhere = len(values) - np.bincount(group)[group]
        columns = {
            **score_columns(values, deviation),
            "rank": rank,
            "rank_low": np.minimum(best, rank),
            "rank_high": np.maximum(worst + elsewhere, rank),
            "group": group + 1,
        }
        return pd.DataFrame(columns, self.scores.comparisons.items)

    def _exact(self, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
        size, group = self.graph.size, self.graph.group
        bread = np.linalg.inv(self._dense(self.scores.by_pair))
        meat = self._dense(self._noise) + sum((each.T @ each).toarray() for each in self._effects)
        root = bread @ np.linalg.cholesky(meat)
        root -= root.mean(axis=0)
        draws = self.scores.values + rng.standard_normal((DENSE_DRAWS, size)) @ root.T
        places = _sort_keys(draws, group).argsort(axis=1).argsort(axis=1)
        ranks = places + 1 - _before_group(group)
        # Mid-p: a rank at an end is in the range if half of its chance is, or ranges are too wide.
        low, high = np.quantile(ranks + rng.random(ranks.shape) - 0.5, [0.05, 0.95], axis=0)
        best, worst = np.ceil(low).astype(int), np.floor(high).astype(int)
        return np.linalg.norm(root, axis=1), best, worst

    def _sampled(self, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
        """Most of an item's error comes from its own answers, and only the rest is sampled."""
        scores, graph = self.scores, self.graph
        count = int(np.clip(PAIRS_DRAWN / len(graph.first), FEWEST_DRAWS, MOST_DRAWS))
        errors, rest = np.zeros((count, graph.size)), np.zeros(graph.size)
        for error in errors:
            gradient = graph.net(np.sqrt(self._noise) * rng.standard_normal(len(self._noise)))
            gradient += np.sqrt(scores.precision) * rng.standard_normal(graph.size)
            for effect in self._effects:
                gradient += rng.standard_normal(effect.shape[0]) @ effect
            error[:] = graph.solve(scores.by_pair, scores.precision, gradient, 0.02)
            error -= error.mean()
            rest += (error**2 - (gradient / scores.posterior_precision) ** 2) / count
        deviation = np.sqrt(self.inflation / scores.posterior_precision + rest.clip(0))
        ends = scores.values + Z_90 * np.outer([1, -1], deviation)
        keys = _sort_keys(np.vstack([ends, scores.values + errors]), graph.group)
        above = np.sort(keys[2:], axis=None).searchsorted(keys[:2]) / count
        above -= _before_group(graph.group)
        group_size = np.bincount(graph.group)[graph.group]
        best, worst = np.rint(above + 0.5).astype(int).clip(1, group_size)
        return deviation, best, worst

    def _dense(self, weights: np.ndarray) -> np.ndarray:
        upper = self.graph.matrix(weights).toarray()
        return np.diag(self.graph.degree(weights) + self.scores.precision) - upper - upper.T


def _effect(
    scores: Scores, met: Meetings, absorbed: np.ndarray | float = 0.0
) -> tuple[float, sparse.csr_array]:
    """The effect's variance; and meeting by item, what one deviation adds to the gradient."""
    information = met.total(scores.information)
    # An item that met one source has no score apart from that source's effect.
    free = 1 - information / (scores.posterior_precision - scores.precision + 1e-12)[met.item]
    rows, chance = _sample(information**2 * (free > 0.02), met.item)
    free *= 1 - absorbed
    place = np.full(len(met.item), -1)
    place[rows] = np.arange(len(rows))
    own, other = np.append(place[met.first], place[met.second]), np.append(met.second, met.first)
    taken = np.flatnonzero(own >= 0)
    own, each = own[taken], scores.information[taken % len(met.first)]
    places = np.append(own, place[rows]), met.item[np.append(other[taken], rows)]
    information, shape = information[rows], (len(rows), scores.graph.size)
    gradient = sparse.csr_array((np.append(-each, information), places), shape)
    sensitivity = gradient.power(2).sum(axis=1) - 2 * np.bincount(own, each**2, len(rows))
    informative = np.flatnonzero(sensitivity > 1e-6)
    if not len(informative):
        return 0.0, gradient
    informative = informative[:: 1 + len(informative) // MOST_MEETINGS]
    rows = rows[informative]
    information = information[informative]
    sensitivity = sensitivity[informative]
    expected = free[rows] * (information + np.outer(DEVIATIONS**2, sensitivity))
    # Every answer is in two meetings, so each counts half.
    fits = -(met.net(scores.residual)[rows] ** 2 / expected + np.log(expected)).sum(axis=1) / 4
    prior = np.log(np.gradient(DEVIATIONS)) - DEVIATIONS / USUAL_DEVIATION
    variance = float(softmax(fits + prior) @ DEVIATIONS**2)
    return variance, sparse.diags_array(np.sqrt(variance / chance)) @ gradient


def _sample(size: np.ndarray, item: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Meetings, and the chance that each had. Of an item with very many, they are a systematic
    sample in proportion to their `size`."""
    chance = (size * MEETINGS_AN_ITEM / (np.bincount(item, size)[item] + 1e-300)).clip(max=1)
    chance = np.where(np.bincount(item)[item] > MEETINGS_AN_ITEM, chance, size > 0)
    order = item.argsort(kind="stable")
    # One is taken wherever the running total passes a half. Rounding must not decide that.
    taken = np.floor(chance[order].round(6).cumsum() + 0.5000005)
    rows = order[np.diff(taken, prepend=0) > 0]
    return rows, chance[rows]


def _sort_keys(scores: np.ndarray, group: np.ndarray) -> np.ndarray:
    """Keys that sort by group, and then from the highest score."""
    return group * (np.ptp(scores) + 1) - scores


def _before_group(group: np.ndarray) -> np.ndarray:
    """By item, how many items are in earlier groups."""
    sizes = np.bincount(group)
    return (sizes.cumsum() - sizes)[group]
