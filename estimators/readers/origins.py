"""The files that were read, written again with only some workers' rows."""

import codecs
import io
import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from crowdtell.schema import InputError

from .formats import PARQUET, WORKBOOKS
from .formats.delimited import split_rows
from .formats.grid import is_filler
from .formats.records import holds_json
from .formats.text import read_utf8
from .formats.workbook import split_sheet
from .options import Options
from .rows import row_workers
from .source import Source


@dataclass(frozen=True)
class Origin:
    """A file or sheet.

    workers: by row of its table, whose it is; a row that was skipped has no entry. None where the
        rows cannot be traced.
    """

    path: Path
    sheet: str
    options: Options
    rows: int
    header_rows: int
    workers: pd.Series | None

    def compact(self) -> "Origin":
        """With each worker's id stored once."""
        workers = None if self.workers is None else self.workers.astype("category")
        return replace(self, workers=workers)


def origins_of(source: Source) -> Iterator[Origin]:
    """To be asked when a reader has just read it."""
    whole = len(source.table) + source.skipped.total() + source.header_rows
    reshaped = source.inner or source.aliases or whole != sum(part.rows for part in source.parts)
    workers, start = None if reshaped else row_workers(source), 0
    for path, sheet, rows in source.parts:
        own = None if workers is None else workers.loc[start : start + rows - 1]
        if own is not None and start:
            own = own.set_axis(own.index - start)
        yield Origin(path, sheet, source.options, rows, source.header_rows, own)
        start += rows


def files_without(
    origins: Sequence[Origin], kept: Collection[str], removed: Collection[str]
) -> dict[Path, bytes]:
    """Each file's content with only the rows of `kept`, or an InputError that says why not."""
    if len({origin.path for origin in origins}) < len(origins):
        raise InputError("the answers are on several sheets")
    if any(origin.workers is None or not origin.path.is_file() for origin in origins):
        raise InputError("the rows of the input cannot each be matched to one worker")
    found = {worker for x in origins if x.workers is not None for worker in x.workers.unique()}
    if not found >= {*kept, *removed}:
        raise InputError("some workers' ids are not in the rows of the input")
    folder = os.path.commonpath([origin.path.absolute().parent for origin in origins])
    files, wanted = {}, set(kept)
    for origin in origins:
        assert origin.workers is not None
        keep = np.arange(origin.rows) < origin.header_rows
        keep[origin.workers.index[origin.workers.isin(wanted)]] = True
        name = origin.path.absolute().relative_to(folder)
        if keep.all():
            files[name] = origin.path.read_bytes()
        elif keep[origin.header_rows :].any() or len(origins) == 1:
            workbook = origin.path.suffix.lower() in WORKBOOKS
            name = name.with_suffix(".xlsx") if workbook else name
            files[name] = (_sheet_with if workbook else _text_with)(origin, keep)
    return files


def _text_with(origin: Origin, keep: np.ndarray) -> bytes:
    path, encoding = origin.path, origin.options.encoding
    if path.suffix.lower() in PARQUET or holds_json(path, data := read_utf8(path, encoding)):
        raise InputError("only CSV, TSV and workbooks can be written again row by row")
    head, names, rows = split_rows(data, origin.options)
    lines = [line for line, cells in rows if not is_filler(cells, names)]
    written = (head + "".join(_only(lines, keep))).encode(encoding or "utf-8")
    mark = codecs.BOM_UTF8 if path.read_bytes().startswith(codecs.BOM_UTF8) else b""
    return mark + written.removeprefix(codecs.BOM_UTF8)


def _sheet_with(origin: Origin, keep: np.ndarray) -> bytes:
    """The values of that one sheet."""
    from xlsxwriter import Workbook

    head, names, rows = split_sheet(origin.path, origin.sheet, origin.options)
    rows = [row for row in rows if not is_filler(list(map(str, row)), names)]
    file, as_given = io.BytesIO(), {"strings_to_formulas": False, "strings_to_urls": False}
    with Workbook(file, as_given | {"in_memory": True}) as book:
        sheet, dated = book.add_worksheet(origin.sheet), book.add_format({"num_format": 22})
        for at, row in enumerate([*head, *_only(rows, keep)]):
            for column, cell in enumerate(row):
                if isinstance(cell, str) and cell:
                    sheet.write_string(at, column, cell)
                else:
                    sheet.write(at, column, cell, dated if isinstance(cell, date) else None)
    return file.getvalue()


def _only(rows: list, keep: np.ndarray) -> list:
    if len(rows) != len(keep):
        raise InputError("the rows of the input cannot be told apart for certain")
    return [row for row, wanted in zip(rows, keep, strict=True) if wanted]
