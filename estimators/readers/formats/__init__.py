"""A file of any supported format, as a table."""

from collections.abc import Iterable
from pathlib import Path

from crowdtell.schema import InputError

from ..options import Options
from ..source import Source
from .delimited import DelimitedFile
from .frame import read_parquet
from .records import holds_json, read_records
from .text import read_utf8
from .workbook import read_workbook

WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
PARQUET = {".parquet", ".pq"}
TABLES = {".csv", ".tsv", ".json", ".jsonl", ".ndjson", *WORKBOOKS, *PARQUET}
ARCHIVES = {".zip", ".gz", ".bz2", ".xz", ".7z", ".zst"}


def files_in(paths: Iterable[Path]) -> list[Path]:
    """With each folder replaced by the tables that lie directly in it."""
    files = []
    for path in paths:
        inside = sorted(path.iterdir()) if path.is_dir() else []
        tables = [x for x in inside if x.suffix.lower() in TABLES and x.name[0] not in ".~"]
        files += tables or [path]
    return files


def load(path: Path, options: Options) -> list[Source]:
    """One table, but for a workbook of which several sheets were named."""
    if path.is_dir():
        raise InputError("it is a folder; name the files that hold the table")
    if not path.exists():
        raise InputError("there is no such file")
    if not path.is_file():
        raise InputError("it is a pipe or a device; save its content to a file first")
    if not path.stat().st_size:
        raise InputError("the file is empty")
    suffix = path.suffix.lower()
    if suffix in ARCHIVES:
        raise InputError("the file is compressed; unpack it first")
    if suffix in WORKBOOKS:
        return read_workbook(path, options)
    if suffix in PARQUET:
        return [Source(path, read_parquet(path), options)]
    data = read_utf8(path, options.encoding)
    if holds_json(path, data):
        return [Source(path, read_records(data, options), options)]
    file = DelimitedFile(path, data, options)
    del data  # which is as large as the table
    return [Source(path, file.read(), options)]
