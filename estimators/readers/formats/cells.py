"""Typed values as the text that a CSV file would hold."""

import datetime as dt
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, repeat
from types import NoneType

import numpy as np
import pandas as pd

from crowdtell.schema.strings import STR

from .grid import numeric_columns

NUMBERS = {int, float, NoneType}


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
    return pd.Series(_texts(list(values)), index, dtype=STR)


def text_table(records: list[dict], index: pd.Index | None = None) -> pd.DataFrame:
    columns = {name: text_column(cells, index) for name, cells in by_column(records)}
    return pd.DataFrame(columns, index)


def typed_table(columns: Mapping[str, Sequence]) -> pd.DataFrame:
    """Text, but for behaviors that are numbers already."""
    numeric = numeric_columns(list(columns))
    return pd.DataFrame(
        {
            name: np.array(cells, float)
            if name in numeric and _types(cells) <= NUMBERS
            else text_column(cells)
            for name, cells in columns.items()
        }
    )


def by_column(records: list[dict]) -> Iterator[tuple[str, list]]:
    for name in dict.fromkeys(chain.from_iterable(records)):
        yield name, list(map(dict.get, records, repeat(name)))


def _types(values: Iterable[object]) -> set[type]:
    return set(map(type, values))


def _texts(values: list) -> list[str]:
    types = _types(values)
    if types == {str}:
        return values
    few = len(types - {str, NoneType}) == 1 and types <= {str, NoneType, int, float, bool}
    return list(map(cache(as_text) if few else as_text, values))  # a cache would take True for 1
