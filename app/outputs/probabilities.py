"""Soft labels as the rows of a file."""

import pandas as pd

from crowdtell.estimators.analysis.probabilities import MOST_COLUMNS

DECIMALS = 4


def probability_rows(table: pd.DataFrame) -> pd.DataFrame:
    """A column for each label; with very many, a row for each label that a task may have."""
    if table.shape[1] <= MOST_COLUMNS:
        rounded = table.round(DECIMALS).rename(columns=str)
        return rounded.reset_index(allow_duplicates=True)
    cells = table.sparse.to_coo().tocsr().tocoo()  # type: ignore[attr-defined]
    rows = pd.DataFrame(
        {"label": table.columns[cells.col], "probability": cells.data.round(DECIMALS)},
        table.index[cells.row],
    )
    return rows[rows["probability"].to_numpy() > 0].reset_index()
