"""Columns of text or of numbers, and any value as the text that a CSV file would hold."""

import datetime as dt
import json
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, repeat
from types import NoneType

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa

from crowdtell.schema.cells import read_cell

# The dtype that pandas infers for text: `str` from pandas 3 on, and `object` before. Readers test
# columns that pandas built, which on pandas 2.2 never have the dtype `schema.strings.STR`.
TEXT = pd.Index([""]).dtype


def is_text(cells: pd.Series) -> bool:
    return cells.dtype == TEXT


def filled(cells: pd.Series) -> pd.Series:
    return cells != "" if is_text(cells) else cells.notna()


def is_bare(cells: pd.Series) -> bool:
    """Whether no cell has a space, a quote, a plus or anything but ASCII: most ids and labels.

    One look at the bytes is many times quicker than a test of each cell.
    """
    column = pa.array(cells, pa.large_string())
    chunks = column.chunks if isinstance(column, pa.ChunkedArray) else [column]
    buffers = (chunk.buffers()[2] or b"" for chunk in chunks)
    return all(np.frombuffer(each, np.int8).min(initial=127) > ord("+") for each in buffers)


def unguarded(cells: pd.Series) -> pd.Series:
    """Without the quote that keeps a spreadsheet from running a cell."""
    guarded = cells.str.startswith("'")
    return cells.mask(guarded, cells[guarded].map(read_cell)) if guarded.any() else cells


def text(cells: pd.Series) -> pd.Series:
    if is_text(cells):
        return cells
    if cells.dtype.kind in "iu":
        return pa.array(cells).cast(pa.string()).fill_null("").to_pandas().set_axis(cells.index)
    codes, distinct = cells.factorize()
    return text_column([*distinct.tolist(), None]).take(codes).set_axis(cells.index)


def all_text(table: pd.DataFrame) -> pd.DataFrame:
    if (table.dtypes == TEXT).all():
        return table
    return pd.DataFrame({name: text(cells) for name, cells in table.items()}, table.index)


def as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, (list, dict, tuple, set, frozenset, np.ndarray)):
        return _as_json(value)
    if value is None or value is pd.NA or value != value:
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return str(int(value))
    if isinstance(value, dt.timedelta):
        return str(value.total_seconds())
    return str(value)


def text_column(values: Iterable[object], index: pd.Index | None = None) -> pd.Series:
    values = list(values)
    types = set(map(type, values))
    if types != {str}:
        others = types - {str, NoneType}
        # A cache would take True for 1, so it is used only for one type of number.
        one_number = len(others) == 1 and others <= {int, float, bool}
        values = list(map(cache(as_text) if one_number else as_text, values))
    try:
        return pd.Series(pa.array(values, pa.large_string()).to_pandas().array, index, TEXT)
    except UnicodeEncodeError:  # JavaScript cuts text in the middle of an emoji
        return text_column((str(x).encode(errors="replace").decode() for x in values), index)


def typed_column(values: list, index: pd.Index | None = None) -> pd.Series:
    """Numbers stay numbers, and a column with anything else is text."""
    types = set(map(type, values))
    if types == {bool}:
        return pd.Series(values, index, dtype=bool)
    if types - {NoneType} and types <= {int, float, NoneType}:
        if float in types:
            return pd.Series(values, index, dtype="float64")
        if all(abs(value) < 2**63 for value in filter(None, set(values))):
            return pd.Series(values, index, dtype="Int64" if NoneType in types else "int64")
    return text_column(values, index)


def text_table(records: list[dict], index: pd.Index | None = None) -> pd.DataFrame:
    columns = {name: text_column(cells, index) for name, cells in by_column(records)}
    return pd.DataFrame(columns, index)


def by_column(records: list[dict]) -> Iterator[tuple[str, list]]:
    for name in dict.fromkeys(chain.from_iterable(records)):
        yield str(name), list(map(dict.get, records, repeat(name)))


def concatenated(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """One below the other. A column that is text in some and numbers in others is text."""
    texts = {name for table in tables for name in table.columns[table.dtypes == TEXT]}
    parts = [
        table.assign(**{name: text(table[name]) if name in table else "" for name in texts})
        for table in tables
    ]
    order = list(dict.fromkeys(name for table in tables for name in table.columns))
    return pd.concat(parts, ignore_index=True)[order]


def _as_json(value: object) -> str:
    try:
        compact = msgspec.json.encode(value, enc_hook=_plain_value)
    except (TypeError, UnicodeError):  # keys that are not text, or half of an emoji
        return json.dumps(value, default=_plain_value, skipkeys=True)
    return msgspec.json.format(compact, indent=0).decode()


def _plain_value(value: object) -> object:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)
