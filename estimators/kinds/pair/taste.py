"""Evidence that a worker who does not follow the crowd's order follows another."""

from typing import NamedTuple

import numpy as np
from scipy.special import log_expit

from ...aggregators.pair.comparisons import Comparisons
from ...aggregators.pair.graph import Meetings
from ...constants import SIGNIFICANT
from .scores import Response, Scores, log_bayes_factor, predictive

OWN_VARIANCE = 1.0  # of the scores that one worker gives to the items
ROUNDS = 3


class Tastes(NamedTuple):
    """By worker, log likelihood ratios against choosing at random."""

    own: np.ndarray
    shared: np.ndarray


def own_taste(comparisons: Comparisons, worker: np.ndarray, met: Meetings) -> np.ndarray:
    """That a worker keeps favoring the same items."""
    decided, side = abs(comparisons.outcome), comparisons.side
    leaning = np.bincount(worker, comparisons.outcome * side) / (np.bincount(worker, decided) + 2)
    residual = decided * (comparisons.outcome - leaning[worker] * side) / 2
    information = decided * (1 - leaning[worker] ** 2) / 4
    # Each answer's own share is taken out, since one answer shows no consistency.
    ratios = log_bayes_factor(met.net(residual), met.total(information), OWN_VARIANCE)
    alone = met.total(log_bayes_factor(residual, information, OWN_VARIANCE))
    ratios -= alone * (met.total(decided) == 1)
    items = np.bincount(met.source)
    return np.bincount(met.source, ratios) * (1 - 1 / items)


def shared_taste(
    comparisons: Comparisons, worker: np.ndarray, weight: np.ndarray, bias: np.ndarray
) -> np.ndarray:
    """That a worker follows an order that is shared by the answers with a `weight`."""
    rows = np.flatnonzero(weight > 0.3)
    if len(np.unique(worker[rows])) < 2:
        return np.zeros(len(bias))
    theirs, worker = comparisons.take(rows), worker[rows]
    scores, met = Scores(theirs), Meetings(theirs.graph, theirs.pair, worker)
    offset = theirs.side * bias[worker]
    for _ in range(ROUNDS):
        scores.fit(Response(weight[rows], offset=offset))
        scores.learn_spread()
    lead = predictive(*scores.without_own(met)) + offset
    gain = log_expit(theirs.outcome * lead) - log_expit(theirs.outcome * offset)
    ratios = np.bincount(worker, gain, len(bias))
    shown = (np.logaddexp(ratios, 0) - np.log(2)).sum() > 2 * SIGNIFICANT
    return ratios * shown
