"""From rows of cells, as a spreadsheet has them, to a table with a header."""

from collections import Counter
from collections.abc import Sequence

import pandas as pd

from crowdtell.schema import REQUIRED, InputError, behavior_columns

from ..cells import filled, is_bare, is_text
from ..names import USUAL, plain
from ..options import Options

HEAD_ROWS = 60
TITLE_ROWS = 20
MOST_COLUMNS = 100_000
BLANKS = " \t\xa0\ufeff"


def count_roles(row: Sequence[str], options: Options) -> int:
    """How many of task, worker and label a row names."""
    cells = {plain(cell) for cell in row if len(cell) < 100}
    return sum(
        not cells.isdisjoint([*USUAL[role], *map(plain, options.listed(role))]) for role in REQUIRED
    )


def find_header(rows: Sequence[Sequence[str]], options: Options) -> tuple[int, list[str]]:
    """How many rows lie above the data, titles included, and the columns' names."""
    sizes = [sum(bool(cell.strip()) for cell in row) for row in rows]
    if not any(sizes):
        raise InputError("the file is empty")
    if options.no_header:
        return 0, column_names([f"column{at + 1}" for at in range(max(map(len, rows)))])
    widths = sorted(width for width in sizes if width)
    usual = widths[len(widths) * 3 // 4]
    # The corner above a column of row names may be empty.
    needed = [usual if row and row[0].strip() else max(usual - 1, 1) for row in rows]
    full = next(at for at, size in enumerate(sizes) if size >= needed[at])
    named = [count_roles(row, options) for row in rows[: full + TITLE_ROWS]]
    best = named.index(max(named))
    # Labels may be words like `subject` and `object`, but those come again in other rows.
    others = {cell for row in rows[full + 1 :] if row != rows[best] for cell in row}
    labels = best > full and count_roles([c for c in rows[best] if c not in others], options) < 2
    at = best if named[best] >= 2 and not labels else full
    return at + 1, column_names(rows[at])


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


def is_filler(cells: Sequence[str], names: Sequence[str]) -> bool:
    """Whether `tidy` drops this row."""
    return all(cell.strip(BLANKS) in ("", name) for cell, name in zip(cells, names, strict=False))


def tidy(table: pd.DataFrame) -> pd.DataFrame:
    """Without blank rows, headers repeated by joining files, or empty columns with no name."""
    suspects = table.index  # the rows that are blank or a header in every column so far
    for name in table.columns:
        cells = table[name] if len(suspects) == len(table) else table[name].loc[suspects]
        if is_text(cells):
            cells = cells if is_bare(cells) else cells.str.strip(BLANKS)
            found = (cells == "").to_numpy() | (cells == name).to_numpy()
        else:
            found = cells.isna().to_numpy()
        suspects = suspects.take(found.nonzero()[0])
        if suspects.empty:
            break
    unnamed = [n for n in table.columns if n.startswith("(column ") and not filled(table[n]).any()]
    table = table.drop(columns=unnamed) if unnamed else table
    return table.drop(index=suspects).reset_index(drop=True) if len(suspects) else table
