"""The indices of careless responding that reviewers know (Curran 2016)."""

import numpy as np
import pandas as pd

from .attentive import factor_model
from .items import Items

SYNONYMS_FROM = 0.6  # the correlation between two items
FEWEST_PAIRS = 3  # for a correlation within one respondent
MOST_PAIRS = 500
LOADS_FROM = 0.3


def indices(items: Items, attentive: np.ndarray) -> dict[str, np.ndarray]:
    """Each by respondent, and NaN where the survey has too little structure for it."""
    values = items.values
    standard = items.sheet.standardized(np.ones(len(values)))
    loadings = factor_model(items.sheet.standardized(attentive), attentive)[0]
    return {
        "longstring": longstring(values),
        "variability": pd.DataFrame(values).std(axis=1).to_numpy(),
        "mahalanobis": mahalanobis(standard),
        "even_odd": even_odd(values, _varimax(loadings)),
        "synonyms": synonyms(values, standard),
    }


def longstring(values: np.ndarray) -> np.ndarray:
    """The longest run of one answer."""
    position = np.arange(values.shape[1])
    starts = np.column_stack([np.ones(len(values), bool), values[:, 1:] != values[:, :-1]])
    return (position - np.maximum.accumulate(position * starts, axis=1)).max(axis=1) + 1


def mahalanobis(standard: np.ndarray) -> np.ndarray:
    """The squared distance from the mean, which needs more respondents than items."""
    if len(standard) <= standard.shape[1] + 1:
        return np.full(len(standard), np.nan)
    precision = np.linalg.pinv(np.cov(standard, rowvar=False), hermitian=True)
    return (standard @ precision * standard).sum(axis=1)


def even_odd(values: np.ndarray, loadings: np.ndarray) -> np.ndarray:
    """The correlation, over the scales, of the means of their two halves, by Spearman-Brown.

    An item belongs to the trait that it loads on most, and is reversed if it runs against the rest.
    """
    trait, loads = abs(loadings).argmax(axis=1), abs(loadings).max(axis=1) > LOADS_FROM
    mirrored = np.nanmin(values, axis=0) + np.nanmax(values, axis=0) - values
    halves = []
    for scale in (np.flatnonzero(loads & (trait == each)) for each in range(loadings.shape[1])):
        if len(scale) > 1:
            own = loadings[scale, trait[scale]]
            keyed = pd.DataFrame(
                np.where(own * own.sum() < 0, mirrored[:, scale], values[:, scale])
            )
            halves.append([keyed.iloc[:, start::2].mean(axis=1) for start in (0, 1)])
    if len(halves) < FEWEST_PAIRS:
        return np.full(len(values), np.nan)
    correlation = _by_row(*np.transpose(halves, (1, 2, 0)))
    return (2 * correlation / (1 + correlation + 1e-12)).clip(-1)


def synonyms(values: np.ndarray, standard: np.ndarray) -> np.ndarray:
    """The correlation, over the pairs of items that go together, of the two answers."""
    together = np.tril(standard.T @ standard / len(standard), -1)
    first, second = np.nonzero(together > SYNONYMS_FROM)
    if len(first) < FEWEST_PAIRS:
        return np.full(len(values), np.nan)
    closest = np.argsort(-together[first, second], kind="stable")[:MOST_PAIRS]
    return _by_row(values[:, first[closest]], values[:, second[closest]])


def _by_row(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Pearson's correlation of each row with its like, over the columns that both have."""
    both = np.isfinite(first + second)
    count = both.sum(axis=1, keepdims=True).clip(1)
    first, second = (np.where(both, x, 0) for x in (first, second))
    first, second = ((x - x.sum(axis=1, keepdims=True) / count) * both for x in (first, second))
    scale = np.sqrt((first**2).sum(axis=1) * (second**2).sum(axis=1))
    return (first * second).sum(axis=1) / np.where(scale > 1e-9, scale, np.nan)


def _varimax(loadings: np.ndarray) -> np.ndarray:
    """Rotate so that each item loads on few traits (Kaiser 1958)."""
    rotated = loadings
    for _ in range(50):
        target = rotated**3 - rotated * (rotated**2).mean(axis=0)
        left, _, right = np.linalg.svd(loadings.T @ target)
        rotated = loadings @ left @ right
    return rotated
