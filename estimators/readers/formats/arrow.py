"""Parquet, and any other table whose columns Arrow has typed."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from crowdtell.schema import InputError
from crowdtell.schema.strings import STR

from ..source import Options, Source
from .cells import text_column
from .grid import column_names, numeric_columns, tidy


def read_parquet(path: Path, options: Options) -> Source:
    from pyarrow import parquet

    try:
        table = parquet.ParquetFile(path).read()
    except (pa.ArrowException, OSError) as error:
        raise InputError("the file is cut off, or is not Parquet; download it again") from error
    return read_arrow(path, table, options)


def read_arrow(path: Path, table: pa.Table, options: Options) -> Source:
    columns = dict(zip(column_names(table.column_names), table.columns, strict=True))
    columns.pop("__index_level_0__", None)
    numeric = numeric_columns(list(columns))
    cells = {name: _cells(column, name in numeric) for name, column in columns.items()}
    integers = [name for name, column in columns.items() if pa.types.is_integer(column.type)]
    return Source(path, tidy(pd.DataFrame(cells, copy=False)), options, frozenset(integers))


def _cells(column: pa.ChunkedArray, numeric: bool) -> pd.Series:
    kind, types = column.type, pa.types
    if numeric and (types.is_floating(kind) or types.is_integer(kind)):
        return column.to_pandas()
    if types.is_boolean(kind):
        column, kind = pc.if_else(column, "True", "False"), pa.string()
    simple = (types.is_string, types.is_large_string, types.is_integer, types.is_timestamp)
    if any(test(kind) for test in simple):
        return pd.Series(column.cast(pa.large_string()).fill_null(""), dtype=STR)
    return text_column(column.to_pylist())
