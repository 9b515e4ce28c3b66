"""The same answers in a third of the memory, for a caller that owns its table."""

from copy import deepcopy

import numpy as np
import pandas as pd
import pyarrow as pa

from crowdtell.schema import behavior_columns

from ..encoding import codes

NARROWED = "narrowed"  # a key of the answers' `attrs`, which tells `prepare` to keep these types
IDS = ("task", "worker")
FEW_VALUES = ["kind", "variant", "input_mode", "batch"]
NARROW_TYPES = (np.int8, np.int16, np.float32)


def narrow_types(answers: pd.DataFrame) -> None:
    """Change the types of a table from the readers in place, where that changes no value."""
    pool = pa.default_memory_pool()
    pool.release_unused()  # or Arrow keeps what it took to read the file
    for name in behavior_columns(answers.columns):
        answers[name] = _narrowest(answers[name].to_numpy())
    for name in answers.columns.intersection(FEW_VALUES):
        answers[name] = answers[name].astype("category")
    if "left" not in answers:  # the tasks of comparisons are yet to be named
        for name in IDS:
            answers[name] = _as_categories(answers[name])
    answers.attrs[NARROWED] = True
    pool.release_unused()


def _as_categories(ids: pd.Series) -> pd.Categorical:
    positions, distinct = codes(ids)
    # The copy lacks the hash table that pandas builds to check the ids, at four times their size.
    return pd.Categorical.from_codes(positions, dtype=deepcopy(pd.CategoricalDtype(distinct)))


def _narrowest(values: np.ndarray) -> np.ndarray:
    for dtype in NARROW_TYPES:
        if _fits(values[:1000], dtype) and _fits(values, dtype):
            return values.astype(dtype)
    return values


def _fits(values: np.ndarray, dtype: type) -> bool:
    with np.errstate(over="ignore", invalid="ignore"):
        return np.array_equal(values.astype(dtype), values, equal_nan=dtype is np.float32)
