"""How a CSV or TSV file is written: its separator, its quoting and where its header is.

Titles and notes above the header give the first rows any width. Arrow reads only rows of one
width, so those are split by the `csv` module.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from crowdtell.schema import InputError

from ..options import Options
from .grid import HEAD_ROWS, count_roles, find_header

SEPARATORS = ",\t;|"
LONGEST_CELL = 100_000_000
HEAD_LINES = 2_000


@dataclass(frozen=True)
class Dialect:
    separator: str
    names: list[str]
    start: int  # the first byte below the header
    first_row: list[str]
    padded: bool  # typed as `task, worker, label`
    quoted: bool = True  # whether quotes enclose cells

    def reader(self, lines: Iterable[str]) -> Any:
        quoting: Any = csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE
        return csv.reader(
            lines, delimiter=self.separator, quoting=quoting, skipinitialspace=self.padded
        )

    def unpadded(self, data: bytes) -> bytes:
        """The file without the spaces after separators, below its header."""
        if not self.padded:
            return data
        spaces = b'("[^"]*")|(%b) +' % re.escape(self.separator.encode())
        return data[: self.start] + re.sub(spaces, rb"\1\2", data[self.start :])


def find_dialect(data: bytes, options: Options) -> Dialect:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    head = list(islice(io.TextIOWrapper(io.BytesIO(data), "utf-8", newline=""), HEAD_LINES))
    present = [each for each in SEPARATORS if any(each in line for line in head[:HEAD_ROWS])]
    candidates = (_with_separator(head, each, options) for each in present or ",")
    _, dialect = max(candidates, key=lambda candidate: candidate[0])
    return replace(dialect, quoted=_is_quoted(dialect.unpadded(data), dialect))


def line_at(data: bytes, position: int) -> int:
    return max(data.count(b"\n", 0, position), data.count(b"\r", 0, position)) + 1


def _with_separator(head: list[str], separator: str, options: Options) -> tuple[tuple, Dialect]:
    """How well a separator fits, and the dialect with it."""
    reader = csv.reader(head, delimiter=separator)
    try:
        numbered = ((row, reader.line_num) for row in reader if "".join(row).strip())
        found = list(islice(numbered, HEAD_ROWS))
    except csv.Error as error:
        raise InputError(f"line {reader.line_num} is not part of a table ({error})") from error
    rows = [row for row, _ in found]
    above, names = find_header(rows, options)
    header, body = rows[max(above - 1, 0)], rows[above:]
    width, regular = Counter(map(len, [header, *body])).most_common(1)[0]
    # Decimal commas can split the rows as finely as their separator does, but not the header.
    even = regular > 0.8 * (len(body) + 1)
    fit = (count_roles(header, options) > 1, width > 1, even, width, -above)
    lines = found[above - 1][1] if above else 0
    # R's write.table gives the row names no cell in the header, which it quotes.
    longer = all(len(row) == len(header) + 1 for row in body) and any(row[-1] for row in body)
    if longer and head[lines - 1].startswith('"'):
        names = ["(column 0)", *names]
    padded = len(header) > 1 and all(cell[:1] == " " for cell in header[1:])
    start = len("".join(head[:lines]).encode())
    return fit, Dialect(separator, names, start, body[0] if body else [], padded)


def _is_quoted(data: bytes, dialect: Dialect) -> bool:
    """Refuses a quote that is never closed, with which Arrow would swallow the rows after it."""
    if data.find(b'"', dialect.start) < 0:
        return True
    in_cell = b"[^%b\\r\\n]" % re.escape(dialect.separator.encode())
    whole_cell = rb'(?<!%b)"(?:[^"]++|"")*+"(?!%b)' % (in_cell, in_cell)
    inner_quote = rb'(?<=%b)"' % in_cell
    valid = re.compile(rb'(?:[^"]++|%b|%b)*+' % (whole_cell, inner_quote))
    end = valid.match(data, dialect.start).end()  # type: ignore[union-attr]
    # Much TSV is written with no quoting, so that a cell may begin with a quote of its own.
    if end < len(data) and dialect.separator != "\t":
        raise InputError(
            f"a quote in line {line_at(data, end)} is not closed properly; the file may be cut "
            'off, or a " inside a cell needs doubling'
        )
    return end == len(data)
