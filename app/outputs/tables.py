"""Tables as CSV that Excel opens correctly and `read_answers` reads back."""

import codecs
from pathlib import Path
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from crowdtell.schema.cells import SUSPECT, write_cell

from .atomic import replacing

CELLS_AT_ONCE = 2_000_000
DECIMALS = 4  # of an estimate
IDS = {"task", "question", "worker", "item", "label"}


def write_table(table: pd.DataFrame | pd.Series, path: str | Path) -> None:
    """Write a CSV file atomically. A named index becomes the first columns."""
    with replacing(path) as file:
        write_csv(table, file)


def write_csv(table: pd.DataFrame | pd.Series, file: BinaryIO, rounded: bool = False) -> None:
    """A few rows at a time, as text is large. `rounded` leaves ids and labels as they are."""
    table = flatten(table)
    header = _lines(pd.DataFrame([list(table.columns)], dtype=object))
    if not (header.isascii() and all(_is_ascii(column) for _, column in table.items())):
        file.write(codecs.BOM_UTF8)  # or Excel takes it for a legacy encoding
    file.write(header)
    step = 1 + CELLS_AT_ONCE // len(table.columns)
    for start in range(0, len(table), step):
        file.write(_lines(table.iloc[start : start + step], rounded))


def flatten(table: pd.DataFrame | pd.Series) -> pd.DataFrame:
    frame = pd.DataFrame(table)
    return frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True)


def _is_ascii(column: pd.Series) -> bool:
    if column.dtype.kind in "biufM":
        return True
    if isinstance(column.dtype, pd.StringDtype):
        return pc.all(pc.string_is_ascii(pa.array(column)), min_count=0).as_py()
    return all(str(value).isascii() for value in column.tolist())


def _lines(rows: pd.DataFrame, rounded: bool = False) -> bytes:
    columns = [_cells(column, rounded and name not in IDS) for name, column in rows.items()]
    lines = pc.binary_join_element_wise(*columns, ",", null_handling="replace").to_pylist()
    return "\n".join([*lines, ""]).encode()


def _cells(column: pd.Series, rounded: bool) -> pa.Array:
    if column.dtype.kind == "f":
        numbers = column.to_numpy().round(DECIMALS) if rounded else column.to_numpy()
        return pa.array(numbers, from_pandas=True).cast(pa.string())
    if column.dtype.kind in "iu":
        return pa.array(column).cast(pa.string())
    if column.dtype.kind == "b":
        return pc.if_else(pa.array(column), "True", "False")
    if column.dtype.kind == "M":
        moments = pa.array(pd.to_datetime(column, utc=True).dt.as_unit("ms").dt.tz_localize(None))
        text = pc.replace_substring(moments.cast(pa.string()), " ", "T")
        return pc.binary_join_element_wise(text, "Z", "")
    if isinstance(column.dtype, pd.StringDtype) and not column.str.contains(SUSPECT).any():
        text = pa.array(column).cast(pa.string())
    else:
        values = column.astype(object).where(column.notna(), None)
        text = pa.array([write_cell(value) for value in values], pa.string())
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(text, '[",;\t\r\n]'), quoted, text)
