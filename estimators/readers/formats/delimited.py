"""CSV and TSV, with any usual separator. The first rows show the shape, and Arrow reads all."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from crowdtell.schema import InputError

from ..options import Options
from .grid import HEAD_ROWS, find_header, numeric_columns, roles, tidy

SEPARATORS = ",\t;|"
LONGEST_CELL = 100_000_000
HEAD_LINES = 2_000
ONE_BLOCK_BYTES = 2**27
BLOCK_BYTES = 2**22  # in a larger file, where a row must fit in one


@dataclass(frozen=True)
class Shape:
    separator: str
    names: list[str]
    start: int  # the first byte below the header
    padded: bool  # typed as `task, worker, label`
    fit: tuple[int, ...]


def read_delimited(data: bytes, options: Options) -> pd.DataFrame:
    shape = _best_shape(data, options)
    if shape.padded:
        spaces = b'("[^"]*")|(%b) +' % re.escape(shape.separator.encode())
        data = data[: shape.start] + re.sub(spaces, rb"\1\2", data[shape.start :])
    if len(data) == shape.start:
        return pd.DataFrame(columns=shape.names)
    return tidy(_read(data, shape, _is_quoted(data, shape)))


def split_rows(data: bytes, options: Options) -> tuple[str, list[str], Iterator[tuple[str, list]]]:
    """The text above the data, the columns' names, and each row as its text and its cells."""
    shape = _best_shape(data, options)
    lines = list(io.StringIO(data[shape.start :].decode(), newline=""))
    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if _is_quoted(data, shape) else csv.QUOTE_NONE

    def rows() -> Iterator[tuple[str, list]]:
        start, padded = 0, shape.padded
        reader = csv.reader(
            lines, delimiter=shape.separator, quoting=quoting, skipinitialspace=padded
        )
        for cells in reader:
            yield "".join(lines[start : reader.line_num]), cells
            start = reader.line_num

    return data[: shape.start].decode(), shape.names, rows()


def _best_shape(data: bytes, options: Options) -> Shape:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    head = list(islice(io.TextIOWrapper(io.BytesIO(data), "utf-8", newline=""), HEAD_LINES))
    present = [each for each in SEPARATORS if any(each in line for line in head[:HEAD_ROWS])]
    return max((_shape(head, each, options) for each in present or ","), key=lambda x: x.fit)


def _shape(head: list[str], separator: str, options: Options) -> Shape:
    reader = csv.reader(head, delimiter=separator)
    try:
        read = ((row, reader.line_num) for row in reader if "".join(row).strip())
        found = list(islice(read, HEAD_ROWS))
    except csv.Error as error:
        raise InputError(f"line {reader.line_num} is not part of a table ({error})") from error
    rows = [row for row, _ in found]
    below, names = find_header(rows, options)
    header, body = rows[max(below - 1, 0)], rows[below:]
    width, regular = Counter(map(len, [header, *body])).most_common(1)[0]
    # Decimal commas can split the rows as finely as their separator does, but not the header.
    even = regular > 0.8 * (len(body) + 1)
    fit = (roles(header, options) > 1, width > 1, even, width, -below)
    lines = found[below - 1][1] if below else 0
    # R's write.table gives the row names no cell in the header, which it quotes.
    longer = all(len(row) == len(header) + 1 for row in body) and any(row[-1] for row in body)
    if longer and head[lines - 1].startswith('"'):
        names = ["(column 0)", *names]
    padded = len(header) > 1 and all(cell[:1] == " " for cell in header[1:])
    return Shape(separator, names, len("".join(head[:lines]).encode()), padded, fit)


def _is_quoted(data: bytes, shape: Shape) -> bool:
    """Whether quotes enclose cells. Arrow would let a stray one swallow the rows after it."""
    if data.find(b'"', shape.start) < 0:
        return True
    inside = b"[^%b\\r\\n]" % re.escape(shape.separator.encode())
    sound = rb'(?:[^"]++|(?<!%b)"(?:[^"]++|"")*+"(?!%b)|(?<=%b)")*+' % ((inside,) * 3)
    end = re.compile(sound).match(data, shape.start).end()  # type: ignore[union-attr]
    # Much TSV is written with no quoting, so that a cell may begin with a quote of its own.
    if end < len(data) and shape.separator != "\t":
        raise InputError(
            f"a quote in line {_line(data, end)} is not closed properly; the file may be cut off, "
            'or a " inside a cell needs doubling'
        )
    return end == len(data)


def _read(data: bytes, shape: Shape, quoted: bool) -> pd.DataFrame:
    uneven: dict[int, str] = {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        uneven[row.number - 1] = row.text
        return "skip"

    numeric = set(numeric_columns(shape.names))
    columns = [_Column(name in numeric) for name in shape.names]
    try:
        for batch in arrow_csv.open_csv(
            pa.BufferReader(memoryview(data)[shape.start :]),
            arrow_csv.ReadOptions(
                column_names=shape.names,
                use_threads=False,
                block_size=len(data) + 1 if len(data) < ONE_BLOCK_BYTES else BLOCK_BYTES,
            ),
            arrow_csv.ParseOptions(
                delimiter=shape.separator,
                quote_char=quoted and '"',
                newlines_in_values=True,
                invalid_row_handler=set_aside,
            ),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(shape.names, pa.large_string()),
                check_utf8=False,
                null_values=[""],
                strings_can_be_null=bool(numeric),
            ),
        ):
            for column, cells in zip(columns, batch.columns, strict=True):
                column.add(cells)
    except pa.ArrowInvalid as error:
        raise InputError(f"the file is not a table, or a row is over 4 MB ({error})") from error
    rows = _evened(list(uneven.values()), data, shape, quoted) if uneven else []
    for column, cells in zip(columns, zip(*rows, strict=True), strict=False):
        column.add(pa.array([cell or None for cell in cells], pa.large_string()))
    whole = (column.whole() for column in columns)
    table = pd.DataFrame(dict(zip(shape.names, whole, strict=True)), copy=False)
    if not uneven:
        return table
    even = np.delete(np.arange(len(table)), list(uneven))
    return table.take(np.argsort(np.append(even, list(uneven)))).reset_index(drop=True)


class _Column:
    """Text in chunks; or numbers, as long as all cells are, in a buffer that grows in place."""

    def __init__(self, numeric: bool) -> None:
        self.numbers = bytearray() if numeric else None
        self.chunks: list[pa.Array] = []

    def add(self, cells: pa.Array) -> None:
        if self.numbers is not None:
            try:
                cells[:100].cast(pa.float64())  # a cast fails only after it has read every cell
                self.numbers += cells.cast(pa.float64()).to_numpy(zero_copy_only=False).data
                return
            except pa.ArrowInvalid:
                earlier = pa.array(np.frombuffer(self.numbers), from_pandas=True)
                self.chunks, self.numbers = [earlier.cast(pa.large_string()).fill_null("")], None
        self.chunks.append(cells.fill_null("") if cells.null_count else cells)

    def whole(self) -> np.ndarray | pd.Series:
        if self.numbers is not None:
            return np.frombuffer(self.numbers)
        return pa.chunked_array(self.chunks, pa.large_string()).to_pandas()


def _evened(lines: list[str], data: bytes, shape: Shape, quoted: bool) -> list[list[str]]:
    """Rows as wide as the header. Some writers leave out the empty cells at a row's end."""
    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    rows, width = (
        list(csv.reader(lines, delimiter=shape.separator, quoting=quoting)),
        len(shape.names),
    )
    for line, row in zip(lines, rows, strict=True):
        if "".join(row[width:]).strip():
            raise InputError(
                f"line {_line(data, data.find(line.encode(), shape.start))} has {len(row)} cells "
                f"but the header has {width}; put quotes around any cell that holds "
                f"{shape.separator!r}"
            )
    shortest = min([width, *(len(row) for row in rows[:-1] if len(row) > 1)])
    last = data[max(data.rfind(b"\n"), data.rfind(b"\r")) + 1 :]
    alone = len(data) - shape.start == len(last)
    if last and not alone and lines[-1].encode().endswith(last) and 1 < len(rows[-1]) < shortest:
        raise InputError(
            f"the file is cut off in line {_line(data, len(data))}, which has {len(rows[-1])} of "
            f"{width} cells; download it again, or delete that line"
        )
    return [row[:width] + [""] * (width - len(row)) for row in rows]


def _line(data: bytes, position: int) -> int:
    return max(data.count(b"\n", 0, position), data.count(b"\r", 0, position)) + 1
