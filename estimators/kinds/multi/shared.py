"""Workers' ticks are correlated: many miss the same true label, or tick the same false one."""

import numpy as np
from scipy.special import betaln, softmax

from ...constants import TICK_CORRELATION
from .rates import Rates

CORRELATIONS = 2.0 ** np.arange(-9, -1)
ROUNDS = 10


class SharedErrors:
    """A label's number of ticks is beta-binomial. Random tickers are left out of that count.

    readers: by task, how many workers that leaves.
    correlation: between two workers' ticks of one label on one task, given its truth.
    log_odds: by cell, what that changes in the evidence of independent ticks.
    design_effect: by task, how many times less its answers say than independent ones would
        (Kish, 1965).
    """

    def __init__(self, rates: Rates) -> None:
        self.readers = rates.answered @ rates.skill
        usual = np.average([rates.hit_rate, rates.false_alarm_rate], axis=1, weights=rates.skill)[
            :, None
        ]
        self.correlation = _correlation(rates, usual)
        ticks, readers = rates.ticks @ rates.skill, self.readers[rates.cells.task]
        independent = ticks * np.log(usual) + (readers - ticks) * np.log1p(-usual)
        if_true, if_false = _beta_binomial(ticks, readers, usual, self.correlation) - independent
        self.log_odds = if_true - if_false
        self.design_effect = 1 + self.correlation * self.readers


def _correlation(rates: Rates, usual: np.ndarray) -> float:
    """The posterior mean. Three answers per task say little of it, and leave it near its prior."""
    cells, skilled = rates.cells, rates.skill.round()
    readers = (rates.answered @ skilled).round().astype(int)
    ticks, width = (rates.ticks @ skilled).round().astype(int), readers.max() + 1
    keys = np.append(readers[cells.task] * width + ticks, readers * width)
    unticked = cells.labels - np.diff(cells.starts)
    keys, kind = np.unique(keys, return_inverse=True)
    counts = np.bincount(kind, np.append(np.ones(len(ticks)), unticked))
    readers, ticks = np.divmod(keys, width)
    share = (rates.shares.sum() + 1e-6) / (cells.labels + 1e-3)
    fits = -(np.log(CORRELATIONS / TICK_CORRELATION) ** 2) / 4
    for position, correlation in enumerate(CORRELATIONS):
        rate = usual
        for _ in range(ROUNDS):
            scores = _beta_binomial(ticks, readers, rate, correlation)
            scores += np.log([[share], [1 - share]])
            expected = softmax(scores, axis=0) * counts
            rate = ((expected @ ticks + 0.5) / (expected @ readers + 1))[:, None]
        fits[position] += counts @ np.logaddexp(*scores)
    return float(softmax(fits) @ CORRELATIONS)


def _beta_binomial(
    ticks: np.ndarray, readers: np.ndarray, rate: np.ndarray, correlation: float
) -> np.ndarray:
    a, b = rate / correlation, (1 - rate) / correlation
    return betaln(a + ticks, b + readers - ticks) - betaln(a, b)
