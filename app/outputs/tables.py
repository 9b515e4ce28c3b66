"""Tables as CSV that Excel opens correctly and `read_answers` reads back."""

import codecs
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from crowdtell.schema.cells import SUSPECT, write_cell

from .atomic import replacing

ROWS_AT_ONCE = 200_000


def write_table(table: pd.DataFrame | pd.Series, path: str | Path) -> None:
    """Write a CSV file atomically. A named index becomes the first columns."""
    with replacing(path) as file:
        write_csv(table, file)


def write_csv(table: pd.DataFrame | pd.Series, file: BinaryIO) -> None:
    blocks = list(_blocks(flatten(table)))
    if not all(block.isascii() for block in blocks):
        file.write(codecs.BOM_UTF8)  # or Excel takes it for a legacy encoding
    file.writelines(blocks)


def flatten(table: pd.DataFrame | pd.Series) -> pd.DataFrame:
    frame = pd.DataFrame(table)
    return frame.reset_index(drop=not any(frame.index.names))


def _blocks(table: pd.DataFrame) -> Iterator[bytes]:
    yield _lines(pd.DataFrame([list(table.columns)], dtype=object))
    for start in range(0, len(table), ROWS_AT_ONCE):
        yield _lines(table.iloc[start : start + ROWS_AT_ONCE])


def _lines(rows: pd.DataFrame) -> bytes:
    columns = [_cells(column).fill_null("") for _, column in rows.items()]
    lines = pc.binary_join_element_wise(*columns, ",").to_pylist()
    return "\n".join([*lines, ""]).encode()


def _cells(column: pd.Series) -> pa.Array:
    if column.dtype.kind in "iuf":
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
