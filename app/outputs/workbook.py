"""Tables as the sheets of one Excel workbook, in which text stays text."""

from collections.abc import Mapping
from typing import Any, BinaryIO

import pandas as pd
import xlsxwriter

from crowdtell.schema.cells import join_labels

from .tables import DECIMALS, IDS, flatten

SHEET_ROWS = 1_048_575  # Excel's limit, less the header


def write_workbook(tables: Mapping[str, pd.DataFrame], file: BinaryIO) -> None:
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as book:
        for name, table in tables.items():
            table = flatten(table)
            for part, start in enumerate(range(0, max(len(table), 1), SHEET_ROWS), 1):
                title = name if part == 1 else f"{name} {part}"
                _write_sheet(book, title, table.iloc[start : start + SHEET_ROWS])


def _write_sheet(book: Any, title: str, table: pd.DataFrame) -> None:
    sheet = book.add_worksheet(title)
    bold, text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
    columns = [_cells(str(name), column) for name, column in table.items()]
    for at, (name, cells) in enumerate(zip(table.columns, columns, strict=True)):
        widest = max(len(str(cell)) for cell in [name, *cells[:200]])
        sheet.set_column(at, at, min(widest + 4, 90), text if name in IDS else None)
        sheet.write_string(0, at, name, bold)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(table), len(columns) - 1)
    for row, values in enumerate(zip(*columns, strict=True), 1):
        for at, cell in enumerate(values):
            if isinstance(cell, str) and cell.startswith("<r>") and cell.endswith("</r>"):
                sheet.write_rich_string(row, at, "<", "r", cell[2:])  # or it is taken for markup
            elif isinstance(cell, str):
                sheet.write_string(row, at, cell)
            else:
                sheet.write(row, at, cell)


def _cells(name: str, column: pd.Series) -> list:
    if name not in IDS and column.dtype.kind == "f":
        column = column.round(DECIMALS)
    values = column.astype(object).where(column.notna(), None).tolist()
    if name not in IDS:
        return values
    # Excel keeps only 15 digits of a number.
    return [join_labels(v) if isinstance(v, list) else "" if v is None else str(v) for v in values]
