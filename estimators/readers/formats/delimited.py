"""The rows of a CSV or TSV file, read by Arrow."""

import io
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from crowdtell.schema import InputError

from ..options import Options
from .dialect import Dialect, find_dialect, line_at
from .grid import numeric_columns, tidy

BLOCK_BYTES = 2**22  # a row must fit in one
BLOCKS_BETWEEN_RELEASES = 16
BLOCK_BYTES_PER_COLUMN = 2**13  # in a wide table, where each block gives each column a chunk
ONE_BLOCK_BYTES = 2**27  # the largest file that is read again as one block


class DelimitedFile:
    """It keeps the file's bytes only if they had to be changed, which halves a large job's peak."""

    def __init__(self, path: Path, data: bytes, options: Options) -> None:
        self.dialect = dialect = find_dialect(data, options)
        data = dialect.unpadded(data)
        self._path, self._size = path, len(data)
        self._changed = data if options.encoding or dialect.padded else None
        self._unended_line = data[data.rfind(b"\n") + 1 :].rpartition(b"\r")[2]

    def read(self) -> pd.DataFrame:
        if self._size == self.dialect.start:
            return pd.DataFrame(columns=self.dialect.names)
        try:
            return tidy(self._read_regular())
        except pa.ArrowInvalid:
            pass
        try:
            return tidy(self._read_as_text())
        except pa.ArrowInvalid as error:
            raise InputError(f"the file is not a table, or a row is over 4 MB ({error})") from error

    def _read_regular(self) -> pd.DataFrame:
        """The fast way, where all rows are as wide as the header, and behaviors are numbers."""
        types = _column_types(self.dialect)
        # A buffer grows in place, where joining chunks would hold every number twice.
        numbers = {name: bytearray() for name in types if types[name] == pa.float64()}
        chunks: dict[str, list[pa.Array]] = {name: [] for name in types if name not in numbers}
        block = max(BLOCK_BYTES, BLOCK_BYTES_PER_COLUMN * len(types))
        for count, batch in enumerate(self._batches(types, block), 1):
            for name, cells in zip(types, batch.columns, strict=True):
                if name in numbers:
                    numbers[name] += cells.to_numpy(zero_copy_only=False).data
                else:
                    chunks[name].append(cells)
            if count % BLOCKS_BETWEEN_RELEASES == 0:
                pa.default_memory_pool().release_unused()  # the gaps between the chunks
        columns: dict[str, Any] = {name: np.frombuffer(numbers[name]) for name in numbers}
        columns |= {name: _as_series(chunks.pop(name), types[name]) for name in list(chunks)}
        return pd.DataFrame({name: columns[name] for name in types}, copy=False)

    def _read_as_text(self) -> pd.DataFrame:
        uneven: dict[int, str] = {}

        def set_aside(row: arrow_csv.InvalidRow) -> str:
            uneven[row.number - 1] = row.text
            return "skip"

        types = dict.fromkeys(self.dialect.names, pa.large_string())
        block = self._size if self._size < ONE_BLOCK_BYTES else BLOCK_BYTES
        table = pa.Table.from_batches(self._batches(types, block, set_aside), pa.schema(types))
        if uneven:
            columns = zip(*self._evened(list(uneven.values())), strict=True)
            table = pa.concat_tables([table, pa.table(list(map(list, columns)), table.schema)])
            even = np.delete(np.arange(len(table)), list(uneven))
            table = table.take(np.argsort(np.append(even, list(uneven))))
        return table.to_pandas()

    def _batches(
        self, types: dict[str, pa.DataType], block: int, on_uneven: Callable | None = None
    ) -> Iterator[pa.RecordBatch]:
        file, dialect = self._open(), self.dialect
        file.seek(file.tell() + dialect.start)
        return arrow_csv.open_csv(
            file,
            arrow_csv.ReadOptions(
                column_names=dialect.names, use_threads=False, block_size=min(block, self._size) + 1
            ),
            arrow_csv.ParseOptions(
                delimiter=dialect.separator,
                quote_char=dialect.quoted and '"',
                newlines_in_values=True,
                invalid_row_handler=on_uneven,
            ),
            arrow_csv.ConvertOptions(column_types=types, check_utf8=False, null_values=[""]),
        )

    def _open(self) -> pa.NativeFile:
        """At the start of the text, after any byte order mark."""
        file = pa.BufferReader(self._changed) if self._changed else pa.OSFile(str(self._path))
        file.seek(file.size() - self._size)
        return file

    def _evened(self, lines: list[str]) -> list[list[str]]:
        """Rows as wide as the header. Some writers leave out the empty cells at a row's end."""
        rows, width = list(self.dialect.reader(lines)), len(self.dialect.names)
        for line, row in zip(lines, rows, strict=True):
            if "".join(row[width:]).strip():
                data = self._open().read()
                number = line_at(data, data.find(line.encode(), self.dialect.start))
                raise InputError(
                    f"line {number} has {len(row)} cells but the header has {width}; "
                    f"put quotes around any cell that holds {self.dialect.separator!r}"
                )
        shortest = min([width, *(len(row) for row in rows[:-1] if len(row) > 1)])
        last = self._unended_line
        several_lines = len(last) < self._size - self.dialect.start
        ends_early = last and lines[-1].encode().endswith(last) and 1 < len(rows[-1]) < shortest
        if several_lines and ends_early:
            raise InputError(
                f"the file is cut off in line {line_at(self._open().read(), self._size)}, which "
                f"has {len(rows[-1])} of {width} cells; download it again, or delete that line"
            )
        return [row[:width] + [""] * (width - len(row)) for row in rows]


def split_rows(data: bytes, options: Options) -> tuple[str, list[str], list[tuple[str, list]]]:
    """The text above the data, the columns' names, and each row as its text and its cells."""
    dialect = find_dialect(data, options)
    lines = list(io.StringIO(data[dialect.start :].decode(), newline=""))
    reader, rows, start = dialect.reader(lines), [], 0
    for cells in reader:
        rows.append(("".join(lines[start : reader.line_num]), cells))
        start = reader.line_num
    return data[: dialect.start].decode(), dialect.names, rows


def _column_types(dialect: Dialect) -> dict[str, pa.DataType]:
    """Text, but for the columns that crowdtell itself writes as other types."""
    types = dict.fromkeys(dialect.names, pa.large_string())
    if numeric := numeric_columns(dialect.names):
        types |= dict.fromkeys(numeric, pa.float64())
        first = dict(zip(dialect.names, dialect.first_row, strict=False))
        if first.get("automated") in ("True", "False"):
            types["automated"] = pa.bool_()
        if first.get("submitted_at", "").endswith("Z"):
            types["submitted_at"] = pa.timestamp("us", "UTC")
    return types


def _as_series(chunks: list[pa.Array], kind: pa.DataType) -> pd.Series:
    column = pa.chunked_array(chunks, kind)
    if kind == pa.bool_() and column.null_count:  # or it would be Python objects
        column = column.cast(pa.large_string()).fill_null("")
    return column.to_pandas()
