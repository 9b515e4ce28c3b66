"""Data frames and Parquet, whose columns have types already."""

from pathlib import Path

import pandas as pd
import pyarrow as pa

from crowdtell.schema import InputError

from ...preparation.frames import from_arrow
from ..cells import TEXT, typed_column
from .grid import column_names, tidy


def read_parquet(path: Path) -> pd.DataFrame:
    from pyarrow import parquet

    try:
        table = parquet.ParquetFile(path).read()
    except (pa.ArrowException, OSError) as error:
        raise InputError("the file is cut off, or is not Parquet; download it again") from error
    return read_frame(from_arrow(table))


def read_frame(frame: pd.DataFrame) -> pd.DataFrame:
    """An index is a column too if it has a name, or names the rows with text."""
    index = frame.index
    counts = not any(index.names) and (index.nlevels > 1 or index.dtype.kind in "iu")
    columns = [] if counts else [pd.Series(index.get_level_values(n)) for n in range(index.nlevels)]
    names = [column.name for column in columns] + list(frame.columns)
    columns += [cells for _, cells in frame.reset_index(drop=True).items()]
    header = column_names(["" if name is None else str(name) for name in names])
    return tidy(pd.DataFrame(dict(zip(header, map(_cells, columns), strict=True)), copy=False))


def _cells(column: pd.Series) -> pd.Series:
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        if dtype.ordered:
            return column
        return typed_column(column.astype(object).where(column.notna(), None).tolist())
    if dtype.kind in "biufmM":
        return column
    if not pd.api.types.is_object_dtype(dtype) and pd.api.types.is_string_dtype(dtype):
        return (column.fillna("") if column.hasnans else column).astype(TEXT)
    return typed_column(column.astype(object).where(column.notna(), None).tolist())
