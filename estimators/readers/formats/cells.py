"""Typed values as the text that a CSV file would hold."""

import datetime as dt
import json
from collections.abc import Iterable

import numpy as np
import pandas as pd


def as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, tuple | set | frozenset | np.ndarray):
        value = list(value)
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return str(int(value))
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, dt.timedelta):
        return str(value.total_seconds())
    return str(value)


def text_column(values: Iterable[object], index: pd.Index | None = None) -> pd.Series:
    return pd.Series([as_text(value) for value in values], index, dtype="str")


def text_table(records: list[dict], index: pd.Index | None = None) -> pd.DataFrame:
    names = dict.fromkeys(name for record in records for name in record)
    columns = {name: text_column((row.get(name) for row in records), index) for name in names}
    return pd.DataFrame(columns, index)
