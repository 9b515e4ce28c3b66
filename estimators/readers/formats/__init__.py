"""A file of any supported format, as a table of text."""

from pathlib import Path

from crowdtell.schema import InputError

from ..source import Options, Source
from .arrow import read_parquet
from .delimited import read_delimited
from .records import holds_json, read_records
from .text import open_text
from .workbook import read_workbook

WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
ARCHIVES = {".zip", ".gz", ".bz2", ".xz", ".7z", ".zst"}


def load(path: Path, options: Options) -> list[Source]:
    """One table, but for a workbook of which several sheets were named."""
    if path.is_dir():
        raise InputError(f"it is a folder; name the files in it, as in {path / '*.csv'}")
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
    if suffix in {".parquet", ".pq"}:
        return [read_parquet(path, options)]
    with open_text(path, options.encoding) as stream:
        read = read_records if holds_json(path, stream) else read_delimited
        return [read(path, stream, options)]
