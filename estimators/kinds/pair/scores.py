"""Each item's score, given how each worker judges."""

from typing import NamedTuple

import numpy as np

from ...aggregators.pair.comparisons import Comparisons
from ...aggregators.pair.graph import Meetings
from ...aggregators.pair.newton import newton_step

FIRST_STEPS, MOST_STEPS = 4, 50
SETTLED = 0.1  # standard errors. What a Newton step leaves is about the square of its size
LONGEST_STEP = 2.0
PRIOR_ITEMS = 2  # of variance 1, beside which the variance of the scores is estimated


class Response(NamedTuple):
    """By answer, or one value for all: how its worker turns a difference into a choice."""

    weight: np.ndarray
    slope: np.ndarray | float = 1.0
    offset: np.ndarray | float = 0.0  # log-odds toward the first item, from the side it was on
    tie: np.ndarray | float = 0.0


class Scores:
    """Bradley and Terry (1952), with ties as in Davidson (1970):

        first : tie : second = exp(u / 2) : tie : exp(-u / 2),   u = slope * difference + offset

    Scores have a normal prior whose variance is learned (MacKay, 1992), so that those of unbeaten
    items are finite. By answer, `residual` and `information` are the first two derivatives of the
    log-likelihood by the difference, and `tie_chance` is that of a tie at `tie` = 1. By item,
    `posterior_precision` is that of its score if the others' were known.
    """

    def __init__(self, comparisons: Comparisons) -> None:
        self.comparisons, self.graph = comparisons, comparisons.graph
        self.values, self.precision = np.zeros(self.graph.size), 1.0

    def fit(self, response: Response) -> None:
        graph = self.graph
        if not self.values.any():
            self._start(response.weight)
        for _ in range(MOST_STEPS):
            self._differentiate(response)
            gradient = graph.net(graph.by_pair(self.comparisons.pair, self.residual))
            gradient -= self.precision * self.values
            step = graph.centered(graph.solve(self.by_pair, self.precision, gradient))
            step /= max(abs(step).max() / LONGEST_STEP, 1)
            self.values = self.values + step
            if np.mean(step**4 * self.posterior_precision) < SETTLED**2:
                break
        self.residual -= self.information * graph.differences(step)[self.comparisons.pair]

    def learn_spread(self) -> None:
        sizes = np.bincount(self.graph.group)[self.graph.group]
        determined = (1 - self.precision / self.posterior_precision) @ (1 - 1 / sizes)
        self.precision = (determined + PRIOR_ITEMS) / (self.values @ self.values + PRIOR_ITEMS)

    def differences(self) -> tuple[np.ndarray, np.ndarray]:
        """By pair: the difference of its scores, and roughly its variance."""
        first = self.posterior_precision[self.graph.first]
        second = self.posterior_precision[self.graph.second]
        variance = (first + second - 2 * self.by_pair) / (first * second - self.by_pair**2)
        return self.graph.differences(self.values), variance

    def without_own(self, met: Meetings) -> tuple[np.ndarray, np.ndarray]:
        """By answer: the same from other workers' answers alone, by a Newton step on its items."""
        pair, own = self.comparisons.pair, met.total(self.information)
        everyone = self.posterior_precision[met.item] - self.precision
        others = (everyone - own).clip(0)
        share, gradient = np.sqrt(others / (everyone + 1e-12)), met.net(self.residual)
        first, second = others[met.first] + self.precision, others[met.second] + self.precision
        # What the two items share cannot exceed what either has.
        shared = self.by_pair[pair] * share[met.first] * share[met.second]
        shared = np.minimum(shared, np.minimum(first, second) - self.precision)
        determinant = first * second - shared**2
        first, second = (first - shared) / determinant, (second - shared) / determinant
        change = gradient[met.first] * second - gradient[met.second] * first
        return self.graph.differences(self.values)[pair] - change, first + second

    def _start(self, weight: np.ndarray) -> None:
        """From the totals by pair, which in a large job are far fewer than the answers."""
        pair, outcome = self.comparisons.pair, self.comparisons.outcome
        wins, losses = (self.graph.by_pair(pair, weight * (outcome == x)) for x in (1, -1))
        for _ in range(FIRST_STEPS):
            self.values += newton_step(self.graph, self.values, wins, wins + losses, self.precision)

    def _differentiate(self, response: Response) -> None:
        pair, outcome = self.comparisons.pair, self.comparisons.outcome
        lead = response.slope * self.graph.differences(self.values)[pair] + response.offset
        first = np.exp(lead.clip(-60, 60) / 2)
        second = 1 / first
        self.tie_chance = 1 / (first + second + response.tie)
        mean = (first - second) * self.tie_chance
        weight = response.weight * response.slope / 2
        self.residual = weight * (outcome - mean)
        variance = ((first + second) * self.tie_chance - mean**2).clip(0)
        self.information = weight * response.slope / 2 * variance
        self.by_pair = self.graph.by_pair(pair, self.information)
        self.posterior_precision = self.graph.degree(self.by_pair) + self.precision


def predictive(mean: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """The log-odds of a choice, where the difference is uncertain (MacKay, 1992)."""
    return mean / np.sqrt(1 + np.pi / 8 * variance)


def log_bayes_factor(residual: np.ndarray, information: np.ndarray, variance: float) -> np.ndarray:
    """For a normal random effect of this variance against none, by Laplace's approximation."""
    spread = 1 + variance * information
    return (variance * residual**2 / spread - np.log(spread)) / 2
