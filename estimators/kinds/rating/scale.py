"""Labels as the numbers that they stand for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import ndtr

from crowdtell.schema import InputError

from ...phrases import some
from .words import NO_RATING, order_words, plain

MOST_POINTS = 11  # of a short scale, as from 0 to 10
CLOSE = 1 / 8  # of a scale's range, which is half a point of five
NUMBERED = re.compile(r"\s*([-+−]?\d+(?:[.,]\d{1,2}|\.\d+)?)\s*(?:$|[^\d\s.,]|\.?\s+\D|\.\D)")


@dataclass(frozen=True)
class Scale:
    """Each distinct label, its value, which is NaN for "don't know", and how often it was used.

    The points of a scale in words count from 1.
    """

    labels: pd.Index
    values: np.ndarray
    uses: np.ndarray
    low: float
    high: float

    @cached_property
    def points(self) -> np.ndarray | None:
        """The values of a short scale, those that nobody chose included; None for a long one."""
        on_scale = (self.values >= self.low) & (self.values <= self.high) & (self.uses > 0)
        used = np.union1d(self.values[on_scale], [self.low, self.high])
        if len(used) > MOST_POINTS:
            return None
        whole = np.arange(self.low, min(self.high, self.low + MOST_POINTS) + 1)
        return whole if len(whole) <= MOST_POINTS and np.isin(used, whole).all() else used

    @property
    def range(self) -> float:
        return self.high - self.low or 1.0

    @property
    def tolerance(self) -> float:
        """How near to a score a rating must be to count as close."""
        return self.range * CLOSE

    def nearest(self, scores: np.ndarray) -> np.ndarray:
        """Each score as a value that a rater could have given."""
        if self.points is not None:
            return self.points[np.searchsorted((self.points[1:] + self.points[:-1]) / 2, scores)]
        given = self.values[np.isfinite(self.values) & (self.uses > 0)]
        decimals = next((n for n in range(6) if np.allclose(given, given.round(n), 0, 1e-9)), 12)
        return scores.round(decimals) + 0.0  # never minus zero

    def before_rounding(self, means: np.ndarray, noise: float) -> np.ndarray:
        """The true values at which ratings with this much noise have these means.

        The two differ near the ends, which cut the noise off on one side, and where raters agree
        so well that they all round the same way.
        """
        points = np.linspace(self.low, self.high, 101) if self.points is None else self.points
        steps = np.diff(points)
        if not steps.any():
            return means
        rounding = np.median(steps) ** 2 / 12  # Sheppard's correction
        noise = np.sqrt(max(noise**2 - rounding, rounding / 4))
        truths = np.linspace(self.low, self.high, 401)
        rounded = self.low + ndtr((truths[:, None] - points[1:] + steps / 2) / noise) @ steps
        return np.interp(means, rounded, truths)

    def labels_for(self, values: np.ndarray) -> np.ndarray:
        """Each value as raters wrote it, or else as a number in the type of theirs."""
        code, distinct = pd.factorize(values)
        written = pd.Series(self.labels, self.values, dtype=object)
        known = written[~written.index.duplicated()].reindex(distinct).to_numpy(object, copy=True)
        new = pd.isna(known)
        as_text = isinstance(self.labels[0], str)
        numbers = (int(x) if x.is_integer() else x for x in distinct[new].tolist())
        known[new] = [str(number) if as_text else number for number in numbers]
        return known[code]


def read_values(labels: pd.Index, uses: np.ndarray, order: Sequence | None = None) -> np.ndarray:
    """Each distinct label's number: by the user's `order`, as a number, or as a known word.

    NaN stands for a label that is no rating. All are NaN where nothing gives the order.
    """
    if order is not None:
        return _by_order(labels, order)
    values = read_numbers(labels)
    if uses[np.isfinite(values)].sum() >= uses[~is_no_rating(labels, values)].sum() / 2:
        return _without_code(values)
    rated = ~is_no_rating(labels, values)
    # A stray spelling must not hide the scale.
    for fewest in (0, uses.sum() / 100):
        if places := order_words(labels[rated & (uses > fewest)]):
            ranks = pd.Series(places).rank()
            return ranks.reindex([plain(label) for label in labels]).to_numpy(float)
    return np.full(len(labels), np.nan)


def read_numbers(labels: pd.Index) -> np.ndarray:
    """Also of labels such as "4 stars" and "1 - Never"."""
    if labels.dtype.kind in "iuf":
        values = labels.to_numpy(float, copy=True)
    else:
        values = np.array([_number(label) for label in labels.tolist()], float)
    values[np.isinf(values)] = np.nan
    return values


def is_no_rating(labels: pd.Index, values: np.ndarray) -> np.ndarray:
    """Which of the labels without a value say "don't know" or the like."""
    found = np.isnan(values)
    found[found] = [bool(NO_RATING.fullmatch(plain(label))) for label in labels[found]]
    return found


def _number(label: object) -> float:
    try:
        return float(str(label))
    except ValueError:
        match = NUMBERED.match(str(label))
        return float(match[1].replace(",", ".").replace("−", "-")) if match else np.nan


def _without_code(values: np.ndarray) -> np.ndarray:
    """Beside a short scale, a far number such as 99 or -99 is a code for no answer."""
    used = np.unique(values[np.isfinite(values)])
    if not 4 < len(used) <= MOST_POINTS + 2:
        return values
    middle = np.median(used)
    near = used[abs(used - middle) <= MOST_POINTS * np.median(np.diff(used))]
    evenly_spaced = len(set(np.diff(near))) == 1
    return np.where(np.isin(values, near), values, np.nan) if evenly_spaced else values


def _by_order(labels: pd.Index, order: Sequence) -> np.ndarray:
    points = pd.Index(list(order))
    numbers, names = read_numbers(points), pd.Index([_name(point) for point in points])
    if len(points) < 2 or not names.is_unique:
        raise InputError(f"a scale needs two or more different points, not {some(points, 12)}")
    steps = np.diff(numbers)
    numeric = (steps > 0).all() or (steps < 0).all()
    places = pd.Series(numbers if numeric else np.arange(1.0, len(points) + 1), names)
    values = places.reindex([_name(label) for label in labels]).to_numpy(float)
    if not numeric:
        return values
    given = read_numbers(labels)
    return np.where((given >= numbers.min()) & (given <= numbers.max()), given, values)


def _name(label: object) -> str:
    return str(label).strip().casefold()
