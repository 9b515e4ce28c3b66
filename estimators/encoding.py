"""Ids and labels as integer codes, so that models work on arrays alone."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from crowdtell.schema import REQUIRED, InputError
from crowdtell.schema.columns import require_columns
from crowdtell.schema.strings import is_str

NUMBERS_AT_ONCE = 2**16  # few enough to stay in the processor's cache


@dataclass(frozen=True)
class Encoded:
    """For each answer, its position in `tasks`, `workers` and `labels`."""

    task: np.ndarray
    worker: np.ndarray
    label: np.ndarray
    tasks: pd.Index
    workers: pd.Index
    labels: pd.Index


def encode(answers: pd.DataFrame) -> Encoded:
    """Codes follow the sorted values, so they do not depend on row order."""
    require_answers(answers)
    (task, tasks), (worker, workers), (label, labels) = (codes(answers[c]) for c in REQUIRED)
    return Encoded(task, worker, label, tasks, workers, labels)


def require_answers(answers: pd.DataFrame) -> None:
    require_columns(answers.columns)
    if not len(answers):
        raise InputError("there are no answers")


def codes(column: pd.Series, sort: bool = True) -> tuple[np.ndarray, pd.Index]:
    """Each value's position among the column's distinct values, and those values."""
    if isinstance(column.dtype, pd.CategoricalDtype) and _has_sorted_ids(column):
        positions, used = compact(column.array.codes, len(column.dtype.categories))
        return positions, column.dtype.categories.take(used).rename(column.name)
    if column.dtype == np.int64 and len(column):
        numbers = column.to_numpy()
        low, high = int(numbers.min()), int(numbers.max())
        if high - low < len(numbers):
            positions, used = compact(numbers - low, high - low + 1)
            return positions, pd.Index(used + low, name=column.name)
    try:
        positions, values = pd.factorize(column, sort=sort)
    except (TypeError, NotImplementedError) as error:
        raise InputError(
            f"each {column.name} must be one text or number; "
            "lists of labels need BinaryRelevance, LabelPowerset or RAkEL"
        ) from error
    if positions.min(initial=0) < 0:
        raise InputError(f"{(positions < 0).sum()} answers have no {column.name}")
    return positions, pd.Index(values, name=column.name)


def _has_sorted_ids(column: pd.Series) -> bool:
    ids = column.cat.categories
    comparable = ids.dtype.kind in "iuf" or is_str(ids)
    if column.cat.ordered or column.hasnans or not comparable:
        return False
    return bool((ids[:-1] < ids[1:]).all())  # `is_monotonic_increasing` would keep a hash table


def compact(keys: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
    """Renumber integers below `limit` without gaps: the new numbers, and the keys in order."""
    if limit > 8 * len(keys):
        used, renumbered = np.unique(keys, return_inverse=True)
        return renumbered, used
    seen = np.zeros(limit, bool)  # a table is several times quicker than a sort
    seen[keys] = True
    return (seen.cumsum() - 1).take(keys), seen.nonzero()[0]


def chunks(count: int, width: int = 1) -> list[slice]:
    """Of `count` rows with `width` numbers each, so that working on one takes little memory."""
    step = max(NUMBERS_AT_ONCE // width, 1)
    return [slice(start, min(start + step, count)) for start in range(0, count, step)]


def count_alike(group: np.ndarray, answer: np.ndarray) -> np.ndarray:
    """For each answer, how many others in its group are the same."""
    options = int(answer.max()) + 1
    same, _ = compact(group * options + answer, (int(group.max()) + 1) * options)
    return np.bincount(same)[same] - 1


def shortlist(
    task: np.ndarray, label: np.ndarray, gold: np.ndarray | None, classes: int, most: int
) -> tuple[np.ndarray, np.ndarray]:
    """A column for each task, of its gold and then its commonest labels; and each answer's row.

    Columns are filled up with -1, as is a last row for the labels beyond the first `most`.
    """
    keys, tasks = task * classes + label, int(task.max()) + 1
    if gold is not None:
        known = np.flatnonzero(gold >= 0)
        keys = np.append(keys, known * classes + gold[known])
    choice, keys = compact(keys, tasks * classes)
    votes = np.bincount(choice)
    votes[choice[len(task) :]] = len(choice)
    of_task, of_class = np.divmod(keys, classes)
    rank = np.empty(len(keys), np.intp)
    rank[np.lexsort((-votes, of_task))] = np.arange(len(keys)) - np.searchsorted(of_task, of_task)
    last = min(rank.max() + 1, most)
    rank = rank.clip(max=last)
    labels = np.full((last + 1, tasks), -1)
    labels[rank, of_task] = of_class
    labels[last] = -1
    return labels, rank[choice[: len(task)]]


def incidence(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """A one at each (row, column); repeats add up. One sort builds it twice as fast as SciPy."""
    ends = np.zeros(shape[0] + 1, np.int32)
    np.cumsum(np.bincount(rows, minlength=shape[0]), out=ends[1:])
    keys = rows << 32 | columns
    keys.sort()
    return sparse.csr_array((np.ones(len(keys)), keys.astype(np.int32), ends), shape)


def count_pairs(rows: np.ndarray, columns: np.ndarray, width: int = 0) -> sparse.csr_array:
    """How often each (row, column) occurs."""
    counts = incidence(rows, columns, (int(rows.max()) + 1, width or int(columns.max()) + 1))
    counts.sum_duplicates()
    return counts


def split_by(code: np.ndarray) -> list[np.ndarray]:
    """The positions at which each code occurs, for the codes from 0."""
    return np.split(code.argsort(kind="stable"), np.bincount(code).cumsum()[:-1])


def one_hot(columns: np.ndarray, width: int) -> sparse.csr_array:
    count = len(columns)
    return sparse.csr_array((np.ones(count), columns, np.arange(count + 1)), (count, width))


def rows_by(table: pd.DataFrame, *columns: str) -> dict[Any, np.ndarray]:
    """The positions of the rows with each value of these columns."""
    keys = columns[0] if len(columns) == 1 else list(columns)
    groups = table.groupby(keys, observed=True).indices
    return {key: np.asarray(rows) for key, rows in groups.items()}
