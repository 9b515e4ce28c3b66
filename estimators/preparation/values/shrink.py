"""The same answers in half the memory."""

import numpy as np
import pandas as pd
import pyarrow as pa

from crowdtell.schema import behavior_columns

FEW_VALUES = ("kind", "variant", "input_mode", "batch")


def shrink(answers: pd.DataFrame) -> None:
    """Narrow the columns' types in place, where that changes no value."""
    for name in set(FEW_VALUES) & set(answers.columns):
        answers[name] = answers[name].astype("category")
    for name in behavior_columns(answers.columns):
        with np.errstate(over="ignore"):
            narrow = answers[name].to_numpy(np.float32)
        if np.array_equal(narrow, answers[name], equal_nan=True):
            answers[name] = narrow
    pa.default_memory_pool().release_unused()  # or Arrow keeps what the file's text took
