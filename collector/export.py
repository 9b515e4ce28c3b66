"""A project's answers as CSV, and its raw events as JSON Lines, in bounded memory."""

import codecs
import csv
import pickle
from collections.abc import Iterable, Iterator
from itertools import islice
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

import msgspec

from crowdtell.schema import COLUMNS, Batch, InputError
from crowdtell.schema.attempt import Row
from crowdtell.schema.cells import write_cell

ROWS_AT_ONCE = 1000


def write_answers(rows: Iterable[Row], file: BinaryIO) -> int:
    """Write the reducer's rows, and return their count."""
    rows, questions, count = iter(rows), set[str](), 0
    # Only the last row settles whether there is a `question` column, so the rest wait on disk.
    with TemporaryFile() as spool:
        while chunk := list(islice(rows, ROWS_AT_ONCE)):
            if len(questions) < 2:
                questions.update(row["question"] for row in chunk)
            pickle.dump([[_cell(row.get(name)) for name in COLUMNS] for row in chunk], spool)
            count += len(chunk)
        kept = [i for i, name in enumerate(COLUMNS) if name != "question" or len(questions) > 1]
        # The byte order mark is how Excel knows UTF-8.
        pick, writer = itemgetter(*kept), csv.writer(codecs.getwriter("utf-8-sig")(file))
        writer.writerow(pick(COLUMNS))
        spool.seek(0)
        for _ in range(0, count, ROWS_AT_ONCE):
            writer.writerows(map(pick, pickle.load(spool)))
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
    with path.open(encoding="utf-8-sig", newline="\n") as file:
        number = 0
        try:
            for number, line in enumerate(file, 1):  # noqa: B007
                if line.strip():
                    yield decode(line)
        except UnicodeDecodeError as error:
            raise InputError(f"{path} is not UTF-8 text, as an event log is.") from error
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}, line {number}, is not a batch of events: {error}") from error


def _cell(value: object) -> object:
    """Most cells are numbers or missing, which `csv` writes faster by itself."""
    return value if value is None or isinstance(value, int | float) else write_cell(value)
