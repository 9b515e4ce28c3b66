"""The same answers in a third of the memory, for a caller that owns its table."""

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
    for name in behavior_columns(answers.columns):
        answers[name] = _narrowest(answers[name].to_numpy())
    for name in answers.columns.intersection(FEW_VALUES):
        answers[name] = answers[name].astype("category")
    if "left" not in answers:  # the tasks of comparisons are yet to be named
        for name in IDS:
            answers[name] = pd.Categorical.from_codes(*codes(answers[name]))
    answers.attrs[NARROWED] = True
    pa.default_memory_pool().release_unused()  # or Arrow keeps what the file's text took


def _narrowest(values: np.ndarray) -> np.ndarray:
    for dtype in NARROW_TYPES:
        with np.errstate(over="ignore", invalid="ignore"):
            narrow = values.astype(dtype)
        if np.array_equal(narrow, values, equal_nan=dtype is np.float32):
            return narrow
    return values
