"""Excel and OpenDocument workbooks."""

from pathlib import Path
from typing import Any

import pandas as pd

from crowdtell.schema import InputError

from ...phrases import quote, some
from ..cells import as_text, text_column, typed_column
from ..options import Options
from ..source import Source, choose
from .grid import HEAD_ROWS, count_roles, find_header, numeric_columns, tidy


def read_workbook(path: Path, options: Options) -> list[Source]:
    """The sheets that were named, or else the one that looks most like answers."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_path(path) as book:
            sheets = {
                name: _rows(book, name, merges=path.suffix.lower() != ".ods")
                for name in choose(book.sheet_names, options.listed("sheet"), "sheet")
                or book.sheet_names
            }
    except CalamineError as error:
        raise InputError(
            "the file is cut off, has a password, or is not a workbook; save it again as xlsx"
        ) from error
    heads = {name: _text(rows[:HEAD_ROWS]) for name, rows in sheets.items() if rows}
    if not heads:
        raise InputError("the file is empty")

    def read(name: str) -> Source:
        below, names = find_header(heads[name], options)
        rows, numeric = sheets[name][below:], numeric_columns(names)
        columns = zip(*rows, strict=True) if rows else [()] * len(names)
        table = {}
        for column, cells in zip(names, columns, strict=True):
            if column in numeric:
                table[column] = typed_column([x if x != "" else None for x in cells])
            else:
                table[column] = text_column(cells)
        return Source(path, tidy(pd.DataFrame(table)), options, sheet=name)

    if options.listed("sheet"):
        return [read(name) for name in heads]
    source = read(
        max(heads, key=lambda name: _likeness_to_answers(heads[name], len(sheets[name]), options))
    )
    if others := [other for other in heads if other != source.sheet]:
        source.notes.append(
            f"Read the sheet {quote(source.sheet)} and not {some(others)}; "
            "--sheet chooses others, and --sheet '*' all."
        )
    return [source]


def split_sheet(path: Path, sheet: str, options: Options) -> tuple[list, list[str], list]:
    """The rows above the data, the columns' names, and the rows below."""
    from python_calamine import CalamineWorkbook

    with CalamineWorkbook.from_path(path) as book:
        rows = _rows(book, sheet, merges=path.suffix.lower() != ".ods")
    below, names = find_header(_text(rows[:HEAD_ROWS]), options)
    return rows[:below], names, rows[below:]


def _rows(book: Any, name: str, merges: bool) -> list[list]:
    """A sheet's cells. One that is merged down a column, as a task often is, fills its rows."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if merges else ():
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return rows


def _likeness_to_answers(head: list[list[str]], length: int, options: Options) -> tuple[int, int]:
    named = max(count_roles(row, options) for row in head)
    return (named, 0) if named == 3 else (0, length * len(head[0]))


def _text(rows: list[list]) -> list[list[str]]:
    return [[as_text(value) for value in row] for row in rows]
