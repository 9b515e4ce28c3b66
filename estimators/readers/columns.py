"""What the contents of columns say about them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..encoding import count_alike
from ..preparation.rarity import is_rare
from ..sets import distinct_labels
from .cells import filled, is_text

ENOUGH_PAIRS = 24  # of answers to one task, to tell agreement from chance
MANY_VALUES = 12
LONG_TEXT = 25  # characters


@dataclass(frozen=True)
class Agreement:
    """Fleiss's kappa (1971), and roughly its standard error for guessers."""

    kappa: float
    error: float
    pairs: int

    @classmethod
    def of(cls, tasks: np.ndarray, labels: np.ndarray) -> "Agreement":
        """From codes, with -1 for no label."""
        tasks, labels = tasks[labels >= 0], labels[labels >= 0]
        others = np.bincount(tasks)[tasks] - 1
        chance = float(np.square(np.bincount(labels) / max(len(labels), 1)).sum())
        if not (pairs := int(others.sum()) // 2) or chance == 1:
            return cls(0, 1, pairs)
        observed = count_alike(tasks, labels).sum() / others.sum()
        error = np.sqrt(chance / (1 - chance) / pairs)
        return cls((observed - chance) / (1 - chance), error, pairs)

    @property
    def absent(self) -> bool:
        return self.pairs >= ENOUGH_PAIRS and self.kappa < min(0.05, 0.01 + 2 * self.error)

    @property
    def doubtful(self) -> bool:
        return self.pairs >= ENOUGH_PAIRS and self.kappa < max(0.05, 2 * self.error)


def key_codes(*columns: pd.Series | np.ndarray) -> np.ndarray:
    """A number from 0 up for each combination of values."""
    key = np.zeros(len(columns[0]), np.int64)
    for at, column in enumerate(columns):
        own, values = pd.factorize(column, use_na_sentinel=False)
        key = pd.factorize(key * len(values) + own)[0] if at else own
    return key


def count_distinct(*columns: pd.Series | np.ndarray) -> int:
    return int(key_codes(*columns).max(initial=-1)) + 1


def repeat_rate(*columns: pd.Series | np.ndarray) -> float:
    """The share of rows that have the values of an earlier row."""
    return 1 - count_distinct(*columns) / max(len(columns[0]), 1)


def label_codes(cells: pd.Series) -> np.ndarray:
    """-1 for an empty cell. Numbers that are too many to agree on exactly fall into thirds."""
    found, values = distinct_labels(cells)
    found = np.where(np.array([x == "" for x in values] + [True])[found], -1, found)
    if len(values) > MANY_VALUES and not any(isinstance(x, tuple) for x in values):
        numbers = pd.to_numeric(pd.Series([*values, None]), errors="coerce").to_numpy(float)[found]
        if np.isfinite(numbers).sum() > 0.9 * (found >= 0).sum():
            thirds = np.nanquantile(numbers, [1 / 3, 2 / 3]).searchsorted(numbers)
            return np.where(np.isnan(numbers), -1, thirds)
    return found


def varies(cells: pd.Series, within: pd.Series | np.ndarray) -> bool:
    """Whether cells differ within groups, by more than a stray edit."""
    group = key_codes(within)
    first = np.unique(key_codes(group, cells), return_index=True)[1]
    differing = int((np.bincount(group[first]) > 1).sum())
    return differing > 0 and not is_rare(differing, int((np.bincount(group) > 1).sum()))


def is_long_text(cells: pd.Series) -> bool:
    head = cells.head(1000)
    head = head[filled(head)]
    return is_text(cells) and len(head) > 0 and head.str.len().mean() > LONG_TEXT
