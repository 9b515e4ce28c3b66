"""A project's answers as CSV, and its raw events as JSON Lines, in bounded memory."""

import codecs
import csv
import io
import pickle
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import cache
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryFile
from types import NoneType
from typing import IO, Any, BinaryIO

import msgspec

from crowdtell.schema import COLUMNS, Batch, InputError
from crowdtell.schema.cells import write_cell
from crowdtell.schema.columns import SIDES, Row
from crowdtell.schema.table import as_columns, asks_several

ROWS_AT_ONCE = 1000
EPOCH, MILLISECOND = datetime(1970, 1, 1), timedelta(milliseconds=1)


def write_answers(rows: Iterable[Row], file: BinaryIO) -> int:
    """Write the reducer's rows, and return their count."""
    rows, count, questions, is_ascii = iter(rows), 0, set[str](), True
    has_pairs = False
    # How the file starts depends on all of its rows, so they first wait on disk.
    with TemporaryFile() as spool:
        while chunk := list(islice(rows, ROWS_AT_ONCE)):
            columns = {name: _cells(name, values) for name, values in as_columns(chunk).items()}
            pickle.dump(columns, spool)
            count += len(chunk)
            has_pairs = has_pairs or any(columns["left"])
            is_ascii = is_ascii and msgspec.json.encode(columns).isascii()
            if len(questions) < 2:
                questions.update(columns["question"])
        asked = (zip(c["task"], c["worker"], c["question"], strict=True) for c in _chunks(spool))
        several = len(questions) > 1 and asks_several(chain.from_iterable(asked))
        wanted = {"question": several} | dict.fromkeys(SIDES, has_pairs)
        names = [name for name in COLUMNS if wanted.get(name, True)]
        if not is_ascii:
            file.write(codecs.BOM_UTF8)  # or Excel takes it for a legacy encoding
        file.write(_csv([names]))
        for columns in _chunks(spool):
            file.write(_csv(zip(*(columns[name] for name in names), strict=True)))
    return count


def write_events(batches: Iterable[Batch], file: BinaryIO) -> int:
    """Write a batch a line, and return the count of events."""
    count = 0
    for batch in batches:
        file.write(msgspec.json.encode(batch) + b"\n")
        count += len(batch.events)
    return count


def read_events(path: Path) -> Iterator[Batch]:
    """The batches of a log that `write_events` wrote."""
    decode = msgspec.json.Decoder(Batch).decode
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            try:
                if line := line.removeprefix(codecs.BOM_UTF8).strip():
                    yield decode(line)
            except (ValueError, RecursionError) as error:
                raise InputError(
                    f"{path}, line {number}, is not a batch of events in UTF-8 JSON, as `crowdtell "
                    f"export --out events.jsonl` writes them: {error}"
                ) from error


def _cells(name: str, values: Sequence[Any]) -> Sequence[Any]:
    """A column's cells. Numbers and blanks are left to `csv`, and repeated text is written once."""
    if name == "submitted_at":
        return [
            at and f"{(EPOCH + at * MILLISECOND).isoformat('T', 'milliseconds')}Z" for at in values
        ]
    kinds = set(map(type, values)) - {NoneType}
    if kinds <= {int, float, bool}:
        return values
    return list(map(cache(write_cell) if kinds == {str} else write_cell, values))


def _chunks(spool: IO[bytes]) -> Iterator[dict[str, Sequence[Any]]]:
    end = spool.seek(0, io.SEEK_END)
    spool.seek(0)
    while spool.tell() < end:
        yield pickle.load(spool)


def _csv(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().replace("\0", "?").encode()  # one NUL makes a file look binary
