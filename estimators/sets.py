"""Sets of labels as rows of a sparse matrix."""

from collections import Counter
from collections.abc import Hashable, Iterable
from itertools import chain, pairwise

import numpy as np
import pandas as pd
from scipy import sparse

from crowdtell.schema import InputError

from .encoding import codes

SETS = (list, tuple, set, frozenset, np.ndarray)


def holds_sets(labels: pd.Series) -> bool:
    return len(labels) > 0 and isinstance(labels.iloc[0], SETS)


def distinct_labels(labels: pd.Series) -> tuple[np.ndarray, list[Hashable]]:
    """A code for each answer, and each code's label, with a set as a tuple."""
    if labels.dtype == object:
        hashable = (tuple(x) if isinstance(x, SETS) else x for x in labels.to_numpy())
        labels = pd.Series(np.fromiter(hashable, object), dtype=object)
    codes, distinct = pd.factorize(labels)
    return codes, distinct.tolist()


def count_labels(codes: np.ndarray, distinct: list[Hashable]) -> Counter[Hashable]:
    """How often each label was given, alone or in a set, from `distinct_labels`."""
    uses: Counter[Hashable] = Counter()
    for value, times in zip(distinct, np.bincount(codes).tolist(), strict=True):
        for label in value if isinstance(value, tuple) else [value]:
            uses[label] += times
    return uses


def encode_sets(values: Iterable) -> tuple[np.ndarray, sparse.csr_array, pd.Index]:
    """Each value's code, a matrix of distinct set by label, and the sorted labels."""
    seen: dict[frozenset, int] = {}
    found = np.array([seen.setdefault(_as_set(value), len(seen)) for value in values], np.intp)
    label, labels = codes(pd.Series(list(chain.from_iterable(seen)), name="label"))
    ends = np.cumsum([0, *map(len, seen)])
    members = sparse.csr_array((np.ones(len(label)), label, ends), (len(seen), len(labels)))
    renumbered, members = distinct_rows(members)
    return renumbered[found], members, labels


def distinct_rows(members: sparse.csr_array) -> tuple[np.ndarray, sparse.csr_array]:
    """Each row's code, and the distinct rows: the smaller sets first, so that they win ties."""
    rows = [(len(row), *row) for row in _split(members.sorted_indices().indices.tolist(), members)]
    example = {row: position for position, row in enumerate(rows)}
    code = {row: position for position, row in enumerate(sorted(example))}
    return np.array([code[row] for row in rows]), members[[example[row] for row in code]]


def as_lists(members: sparse.csr_array, labels: pd.Index) -> list[list]:
    return _split(labels.take(members.sorted_indices().indices).tolist(), members)


def _split(items: list, members: sparse.csr_array) -> list[list]:
    return [items[start:end] for start, end in pairwise(members.indptr.tolist())]


def _as_set(value: object) -> frozenset:
    if not isinstance(value, SETS):
        raise InputError(
            f"a multi-select label must be a list, with [] for none of them, not {value!r}"
        )
    return frozenset(value)
