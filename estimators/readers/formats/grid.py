"""From rows of cells, as a spreadsheet has them, to a table with a header."""

from collections import Counter
from collections.abc import Sequence

import pandas as pd

from crowdtell.schema import REQUIRED, InputError, behavior_columns
from crowdtell.schema.strings import is_str

from ..names import USUAL, plain
from ..source import Options

HEAD_ROWS = 60
MOST_COLUMNS = 100_000


def roles(row: Sequence[str], options: Options) -> int:
    """How many of task, worker and label a row names."""
    cells = {plain(cell) for cell in row if len(cell) < 100}
    named: dict[str, Sequence[str | None]] = {
        "task": [options.task],
        "worker": [options.worker],
        "label": options.labels,
    }
    return sum(
        not cells.isdisjoint([*USUAL[role], *(plain(name) for name in names if name)])
        for role, names in named.items()
    )


def find_header(rows: Sequence[Sequence[str]], options: Options) -> int:
    """The position of the header, below any titles and blank rows."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    if not any(filled):
        raise InputError("the file is empty")
    widths = sorted(width for width in filled if width)
    usual = widths[len(widths) * 3 // 4]
    # The corner above a column of row names may be empty.
    full = next(
        index
        for index, row in enumerate(rows)
        if filled[index] and filled[index] + (not row[0].strip()) >= usual
    )
    named = [roles(row, options) for row in rows]
    best = named.index(max(named))
    # Labels may be words like `subject` and `object`, but those come again in other rows.
    others = {cell for row in rows[full + 1 :] if row != rows[best] for cell in row}
    labels = best > full and roles([c for c in rows[best] if c not in others], options) < 2
    return best if named[best] >= 2 and not labels else full


def column_names(header: Sequence[str]) -> list[str]:
    if len(header) > MOST_COLUMNS:
        raise InputError(f"the table has {len(header):,} columns; the limit is {MOST_COLUMNS:,}")
    seen: Counter[str] = Counter()
    names = []
    for position, cell in enumerate(header, 1):
        name = cell.strip() or f"(column {position})"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def numeric_columns(names: Sequence[str]) -> list[str]:
    """Columns that may skip being text, which in a large export saves most of the memory."""
    ours = set(REQUIRED) <= set(names)
    return [name for name in behavior_columns(names) if ours and name != "automated"]


def tidy(table: pd.DataFrame) -> pd.DataFrame:
    """Without blank rows, headers repeated by joining files, or empty columns with no name."""
    text = [name for name in table.columns if is_str(table[name])]
    blank = header = table.index
    for name in text:
        blank = blank[_cells(table[name], blank).str.strip() == ""]
        header = header[_cells(table[name], header).str.strip(" \ufeff").isin([name, ""])]
        if header.empty and blank.empty:
            break
    unnamed = [name for name in text if name.startswith("(column ") and (table[name] == "").all()]
    table = table.drop(columns=unnamed)
    if header.empty and blank.empty:
        return table
    return table.drop(index=blank.union(header)).reset_index(drop=True)


def _cells(column: pd.Series, rows: pd.Index) -> pd.Series:
    return column if len(rows) == len(column) else column.loc[rows]
