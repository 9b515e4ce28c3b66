"""CSV and TSV, with any usual separator."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from crowdtell.schema import InputError
from crowdtell.schema.strings import STR

from ..source import Options, Source
from .grid import HEAD_ROWS, column_names, find_header, numeric_columns, roles, tidy

SEPARATORS = ",\t;|"
LONGEST_CELL = 100_000_000
HEAD_LINES = 2_000
BLOCK_BYTES = 2**22


@dataclass(frozen=True)
class Shape:
    separator: str
    header: list[str]
    lines: int  # down to the end of the header
    fit: tuple[int, ...]
    quoted: bool = True

    @property
    def padded(self) -> bool:
        """Typed as `task, worker, label`."""
        return len(self.header) > 1 and all(cell[:1] == " " for cell in self.header[1:])


def read_delimited(path: Path, stream: BinaryIO, options: Options) -> Source:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    start = stream.tell()
    text = io.TextIOWrapper(stream, "utf-8", newline="")
    head = list(islice(text, HEAD_LINES))
    shape = max((_shape(head, sep, options) for sep in SEPARATORS), key=lambda shape: shape.fit)
    start += len("".join(head[: shape.lines]).encode())
    names = column_names(shape.header)
    table = None
    for numeric in dict.fromkeys([tuple(numeric_columns(names)), ()]):
        if table is None and not shape.padded:
            stream.seek(start)
            table = _read_regular(stream, shape.separator, names, numeric)
    if table is None:
        table = _read_any(text, start, shape, names)
    text.detach()
    return Source(path, tidy(table), options)


def _shape(head: list[str], separator: str, options: Options) -> Shape:
    reader = csv.reader(head, delimiter=separator)
    try:
        read = ((row, reader.line_num) for row in reader if "".join(row).strip())
        found = list(islice(read, HEAD_ROWS))
    except csv.Error as error:
        raise InputError(f"line {reader.line_num} is not part of a table ({error})") from error
    rows = [row for row, _ in found]
    at = find_header(rows, options)
    width, regular = Counter(len(row) for row in rows[at:]).most_common(1)[0]
    fit = (roles(rows[at], options) > 1, width > 1, regular > 0.8 * len(rows[at:]), width)
    header, body = rows[at], rows[at + 1 :]
    # R's write.table quotes its header, and gives the row names no cell in it.
    longer = all(len(row) == len(header) + 1 for row in body) and any(row[-1] for row in body)
    if longer and head[found[at][1] - 1].startswith('"'):
        header = ["", *header]
    return Shape(separator, header, found[at][1], fit)


def _read_regular(
    stream: BinaryIO, separator: str, names: list[str], numeric: tuple[str, ...]
) -> pd.DataFrame | None:
    """The fast way, for files with one whole row on each line. None for any other."""
    types = {name: pa.float64() if name in numeric else pa.large_string() for name in names}
    numbers = {name: bytearray() for name in numeric}  # these grow without being copied
    texts: dict[str, list[pa.Array]] = {name: [] for name in names if name not in numeric}
    while block := stream.read(BLOCK_BYTES) + stream.readline():
        try:
            part = arrow_csv.read_csv(
                pa.BufferReader(block),
                arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=2**30),
                arrow_csv.ParseOptions(delimiter=separator),
                arrow_csv.ConvertOptions(column_types=types, null_values=[""]),
            )
        except pa.ArrowInvalid:
            return None
        # Arrow lets a stray quote swallow the lines after it.
        breaks = (pc.any(pc.match_substring_regex(part[name], "[\r\n]")).as_py() for name in texts)
        if b'"' in block and (block.count(b'"') % 2 or any(breaks)):
            return None
        for name, buffer in numbers.items():
            buffer += part[name].to_numpy().tobytes()
        for name, chunks in texts.items():
            chunks += part[name].chunks
    columns = {name: np.frombuffer(buffer) for name, buffer in numbers.items()} | {
        name: pa.chunked_array(chunks, pa.large_string()).to_pandas()
        for name, chunks in texts.items()
    }
    return pd.DataFrame({name: columns[name] for name in names}, copy=False)


def _read_any(text: io.TextIOWrapper, start: int, shape: Shape, names: list[str]) -> pd.DataFrame:
    text.seek(start)
    rows = _checked_rows(text, shape)
    parts = [pd.DataFrame(columns=names, dtype=STR)]
    try:
        while block := list(islice(rows, 1 + 1_000_000 // len(names))):
            parts.append(pd.DataFrame(block, columns=names, dtype=STR))
    except InputError as error:
        # Much TSV is written with no quoting, so that a cell may begin with a quote of its own.
        if shape.separator == "\t" and "expected after" in str(error.__cause__):
            return _read_any(text, start, replace(shape, quoted=False), names)
        raise
    return pd.concat(parts, ignore_index=True)


def _checked_rows(text: io.TextIOWrapper, shape: Shape) -> Iterator[list[str]]:
    """Rows as wide as the header. Some writers leave out the empty cells at a row's end."""
    last_line = ""
    lines = (last_line := line for line in text)
    reader = csv.reader(
        lines,
        delimiter=shape.separator,
        skipinitialspace=shape.padded,
        quoting=csv.QUOTE_MINIMAL if shape.quoted else csv.QUOTE_NONE,
        strict=True,
    )
    width, line, shortest = len(shape.header), shape.lines + 1, None
    try:
        for row in reader:
            if "".join(row[width:]).strip():
                raise InputError(
                    f"line {line} has {len(row)} cells but the header has {width}; "
                    f"put quotes around any cell that holds {shape.separator!r}"
                )
            if "".join(row).strip():
                if len(row) < min(shortest or 0, width) and last_line[-1] not in "\r\n":
                    raise InputError(
                        f"the file is cut off in line {line}, which has {len(row)} of {width} "
                        "cells; download it again, or delete that line"
                    )
                shortest = min(shortest or len(row), len(row))
                yield row[:width] + [""] * (width - len(row))
            line = shape.lines + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"a quote in line {line} is not closed properly; the file may be cut off, "
            'or a " inside a cell needs doubling'
        ) from error
