"""Ids and labels as integer codes, so that models work on arrays alone."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from crowdtell.schema import REQUIRED, InputError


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
    if missing := [name for name in REQUIRED if name not in answers]:
        raise InputError(f"the answers have no column named {', '.join(missing)}")
    if not len(answers):
        raise InputError("there are no answers")


def codes(column: pd.Series, sort: bool = True) -> tuple[np.ndarray, pd.Index]:
    """Each value's position among the column's distinct values, and those values."""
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


def compact(keys: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
    """Renumber integers below `limit` without gaps: the new numbers, and the keys in order."""
    if limit > 8 * len(keys):
        used, renumbered = np.unique(keys, return_inverse=True)
        return renumbered, used
    seen = np.zeros(limit, bool)  # a table is several times quicker than a sort
    seen[keys] = True
    return (seen.cumsum() - 1).take(keys), seen.nonzero()[0]


def incidence(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """A one at each (row, column); repeats add up. One sort builds it twice as fast as SciPy."""
    ends = np.zeros(shape[0] + 1, np.int32)
    np.cumsum(np.bincount(rows, minlength=shape[0]), out=ends[1:])
    keys = rows << 32 | columns
    keys.sort()
    return sparse.csr_array((np.ones(len(keys)), keys.astype(np.int32), ends), shape)
