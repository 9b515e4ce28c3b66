"""Columns of text that behave the same on pandas 2.2 and 3.

Before pandas 3, `astype("str")` turns a missing value into "nan", and text is inferred as `object`.
So code casts to `STR` and asks `is_str`, and never names the dtype "str".
"""

import numpy as np
import pandas as pd

if pd.__version__.startswith("2.2."):
    STR = pd.StringDtype("pyarrow_numpy")  # type: ignore[call-overload]
else:
    STR = pd.StringDtype("pyarrow", na_value=np.nan)


def is_str(values: pd.Series | pd.Index) -> bool:
    """Whether every value is text or missing."""
    return pd.api.types.infer_dtype(values, skipna=True) == "string"
