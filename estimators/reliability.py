"""Coefficients of agreement between workers, in time that is linear in the answers."""

from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.special import stdtrit

COVERAGE = 0.95  # of alpha's interval, as papers report it
MISSED_TASKS = 2  # of a sort that a sample lacks: half of chi-squared at 95 %, by likelihood ratio


class Disagreement(NamedTuple):
    """Sums of distances between answers, for each task that has two or more.

    sizes: its number of answers.
    within: over the ordered pairs of its own answers.
    overall: from its answers to those of every such task, its own included.
    farthest: one number, the largest sum from any one answer to all.
    """

    sizes: np.ndarray
    within: np.ndarray
    overall: np.ndarray
    farthest: float

    @classmethod
    def of(cls, counts: sparse.csr_array, positions: sparse.csr_array) -> Self:
        """`counts` is task by distinct answer, and squared distances are between `positions`."""
        counts = paired(counts)
        sizes, sums = counts.sum(axis=1), counts @ positions
        lengths = positions.power(2).sum(axis=1)
        squares = counts @ lengths
        within = 2 * (sizes * squares - sums.power(2).sum(axis=1))
        to_all = sizes.sum() * lengths + squares.sum() - 2 * (positions @ sums.sum(axis=0))
        # Equal numbers leave a rounding error, which must not pass for disagreement.
        within[within < 1e-12 * sizes * squares] = 0
        return cls(sizes, within, counts @ to_all, to_all[counts.indices].max(initial=0))

    @property
    def alpha(self) -> float:
        """Krippendorff's (2004) alpha: 1 less observed over expected disagreement, or NaN."""
        if not self.overall.sum() > 0:
            return np.nan
        observed = (self.within / (self.sizes - 1)).sum()
        return float(1 - (self.sizes.sum() - 1) * observed / self.overall.sum())

    def interval(self) -> tuple[float, float]:
        """By a jackknife over tasks, on the log of the variance ratio (Hughes, 2024).

        It says how alpha would vary with other tasks like these, given to the same crowd.
        """
        sizes, tasks, alpha = self.sizes, len(self.sizes), self.alpha
        if tasks < 3 or np.isnan(alpha):
            return np.nan, np.nan
        size, own = sizes.mean(), self.within / (sizes - 1)
        floor = min(-1 / (size - 1), alpha)
        expected = self.overall.sum() - 2 * self.overall + self.within
        if expected.min() <= 1e-12 * self.overall.sum():  # it all rests on one task
            return float(floor), 1.0
        left_out = 1 - (sizes.sum() - sizes - 1) * (own.sum() - own) / expected
        if np.count_nonzero(own) < 2:
            return float(max(floor, alpha - self._missed_disagreement())), 1.0

        # Linearized, since a left-out alpha may lie at an end of the ratio's range.
        error = np.sqrt((tasks - 1) * left_out.var())
        reach = stdtrit(tasks - 1, (1 + COVERAGE) / 2) * error
        if alpha <= 0:
            low, high = max(floor, alpha - reach), min(alpha + reach, 1)
        else:
            ratio = (1 + (size - 1) * alpha) / (1 - alpha)
            steps = np.array([-reach, reach]) * size / (ratio * (1 - alpha) ** 2)
            ends = ratio * np.exp(steps.clip(max=50))
            low, high = (ends - 1) / (ends + size - 1)
        return float(low), float(max(high, self._with_missed_agreement()))

    def _with_missed_agreement(self) -> float:
        """Alpha after a few more tasks on which all give the rarest answer. A sample may well miss
        them, and where a class is rare, the jackknife cannot show how much they would add."""
        added, answers = MISSED_TASKS * self.sizes.mean(), self.sizes.sum()
        observed = (self.within / (self.sizes - 1)).sum()
        expected = self.overall.sum() + 2 * added * self.farthest
        return float(1 - (answers + added - 1) * observed / expected)

    def _missed_disagreement(self) -> float:
        """How far alpha could fall through disputed tasks that a sample this small can miss."""
        missed = 1 - ((1 - COVERAGE) / 2) ** (1 / len(self.sizes))
        # With a rare label, few tasks hold the expected disagreement, and each weighs more.
        weight = len(self.sizes) * (self.overall**2).sum() / self.overall.sum() ** 2
        return float(2 * missed * weight)


def paired(counts: sparse.csr_array) -> sparse.csr_array:
    """The tasks that have two answers or more."""
    enough = counts.sum(axis=1) > 1
    return counts if enough.all() else counts[enough]


def midranks(counts: sparse.csr_array, values: np.ndarray) -> np.ndarray:
    """By distinct answer. Ordinal alpha is interval alpha on these."""
    point = np.unique(values, return_inverse=True)[1]
    uses = np.bincount(point, paired(counts).sum(axis=0))
    return (uses.cumsum() - uses / 2)[point]


def on_a_line(counts: sparse.csr_array, values: np.ndarray) -> Disagreement:
    """Values are measured from the commonest, so that large ones lose no precision."""
    commonest = values[paired(counts).sum(axis=0).argmax()]
    return Disagreement.of(counts, sparse.csr_array((values - commonest)[:, None]))


def kappa_and_ac1(counts: sparse.csr_array) -> tuple[float, float]:
    """Fleiss's (1971) kappa and Gwet's AC1, in the forms for any number of answers (Gwet, 2014)."""
    sizes = counts.sum(axis=1)
    shares = (1 / sizes.clip(1)) @ counts / max(np.count_nonzero(sizes), 1)
    labels, compared = np.count_nonzero(shares), sizes > 1
    if labels < 2 or not compared.any():
        return np.nan, np.nan
    agreeing = counts.power(2).sum(axis=1) - sizes
    observed = np.mean(agreeing[compared] / (sizes * (sizes - 1))[compared])
    chances = shares @ shares, shares @ (1 - shares) / (labels - 1)
    kappa, ac1 = (float((observed - chance) / (1 - chance)) for chance in chances)
    return kappa, ac1


def intraclass(numbers: Disagreement) -> tuple[float, float]:
    """ICC(1,1) and ICC(1,k) of Shrout and Fleiss (1979): of one rating, and of a task's mean."""
    sizes, tasks, total = numbers.sizes, len(numbers.sizes), numbers.sizes.sum()
    if tasks < 2 or not numbers.overall.sum() > 0:
        return np.nan, np.nan
    inside = (numbers.within / (2 * sizes)).sum()
    between = (numbers.overall.sum() / (2 * total) - inside) / (tasks - 1)
    within = inside / (total - tasks)
    size = (total - (sizes**2).sum() / total) / (tasks - 1)
    single = (between - within) / (between + (size - 1) * within)
    of_mean = 1 - within / between if between > 1e-12 * within else np.nan
    return float(single), float(of_mean)
