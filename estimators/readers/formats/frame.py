"""A data frame, read as the file that it could be saved to."""

from pathlib import Path

import pandas as pd

from crowdtell.schema.strings import STR, is_str

from ..source import Options, Source
from .cells import text_column
from .grid import column_names, numeric_columns, tidy


def read_frame(path: Path, frame: pd.DataFrame, options: Options) -> Source:
    frame = frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True)
    frame.columns = names = column_names([str(name) for name in frame.columns])
    numeric = numeric_columns(names)
    cells = {name: _cells(frame[name], name in numeric) for name in names}
    integers = frozenset(name for name in names if frame[name].dtype.kind in "iu")
    return Source(path, tidy(pd.DataFrame(cells)), options, integers)


def _cells(column: pd.Series, numeric: bool) -> pd.Series:
    if numeric and column.dtype.kind in "iuf":
        return column.astype(float)
    if is_str(column) or column.dtype.kind in "iuM":
        return column.astype(STR).fillna("")
    return text_column(column.astype(object).where(column.notna(), None))
