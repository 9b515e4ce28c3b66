"""Other libraries' tables as pandas data frames."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import pyarrow as pa

from crowdtell.schema import InputError


def as_frame(table: Any) -> pd.DataFrame | None:
    """A polars frame, an Arrow table, a Hugging Face dataset or records. None for anything else."""
    if isinstance(table, pd.DataFrame):
        return table
    if hasattr(table, "dtype"):  # one column
        return None
    if isinstance(table, list | tuple) and table and all(isinstance(x, Mapping) for x in table):
        return _from_records(table)
    if hasattr(table, "with_format"):  # Hugging Face
        if isinstance(table, Mapping):
            raise InputError(f"the dataset has the splits {', '.join(table)}; pass one of them")
        batches = table.with_format("arrow").iter(batch_size=100_000)
        table = pa.concat_tables(list(batches) or [pa.table({})], promote_options="permissive")
    elif hasattr(table, "collect_schema"):  # polars, whose own export suits older Arrow releases
        table = table.lazy().collect().to_arrow()
    if not hasattr(table, "__arrow_c_stream__"):
        return None
    return from_arrow(table if isinstance(table, pa.Table) else pa.table(table))


def from_arrow(table: pa.Table) -> pd.DataFrame:
    # As floats, long ids beside a missing one would lose digits.
    return table.to_pandas(integer_object_nulls=True)


def _from_records(records: Any) -> pd.DataFrame:
    table = pd.DataFrame(list(records), dtype=object)
    return pd.DataFrame(
        {name: cells if cells.hasnans else cells.infer_objects() for name, cells in table.items()}
    )
