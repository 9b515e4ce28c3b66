"""Soft labels as the rows of a file."""

import pandas as pd

from crowdtell.estimators.analysis.probabilities import MOST_COLUMNS

from .tables import DECIMALS


def probability_rows(table: pd.DataFrame) -> pd.DataFrame:
    """A column for each label; with very many, a row for each label that a task may have."""
    if table.shape[1] <= MOST_COLUMNS:
        return table.rename(columns=str)
    cells = table.sparse.to_coo().tocsr().tocoo()  # type: ignore[attr-defined]
    columns = {"label": table.columns[cells.col], "probability": cells.data}
    return pd.DataFrame(columns, table.index[cells.row])[cells.data.round(DECIMALS) > 0]
