"""JSON and JSON Lines."""

import json
import re
from pathlib import Path
from typing import Any, BinaryIO

import pandas as pd

from crowdtell.schema import InputError

from ..source import Options, Source
from .cells import text_table
from .grid import MOST_COLUMNS, roles

WRAPPERS = ("trials", "answers", "data", "items", "records", "rows", "results")

_SPACE = re.compile(r"\s*")


def holds_json(path: Path, stream: BinaryIO) -> bool:
    start = stream.tell()
    head = stream.read(1024)
    stream.seek(start)
    named = path.suffix.lower() in {".json", ".jsonl", ".ndjson"}
    return named or bool(re.match(rb'\s*(\[\s*)?\{\s*"', head))


def read_records(path: Path, stream: BinaryIO, options: Options) -> Source:
    values = _values(stream.read().decode())
    if len(values) == 1 and isinstance(values[0], dict):
        values = _unwrap(values[0], options)
    records = [row for value in values for row in (value if isinstance(value, list) else [value])]
    if not records:
        raise InputError("the file is empty")
    if not _is_table(records):
        raise InputError("the JSON is not a list of objects, nor one object on each line")
    names = {name for record in records for name in record}
    if len(names) > MOST_COLUMNS or len(names) * len(records) > 100 * stream.tell():
        raise InputError("the JSON objects share too few keys to be the rows of a table")
    integers = [name for name in names if all(type(row.get(name)) is int for row in records)]
    return Source(path, text_table(records), options, frozenset(integers))


def _unwrap(value: dict[str, Any], options: Options) -> list[Any]:
    """The rows in one object: under a key, or in any of the arrangements that pandas writes."""
    parts = list(value.values())
    if _is_table(parts) and all(part.keys() == parts[0].keys() for part in parts):
        by_row = roles(list(parts[0]), options) > roles(list(value), options)
        return parts if by_row else pd.DataFrame(value, dtype=object).to_dict("records")
    if parts and all(isinstance(part, list) for part in parts):
        if "columns" in value and all(isinstance(row, list) for row in value.get("data", [0])):
            return [
                dict(zip(map(str, value["columns"]), row, strict=False)) for row in value["data"]
            ]
        if len(parts) > 1 and len(set(map(len, parts))) == 1 and not any(map(_is_table, parts)):
            return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    inner = (value.get(key) for key in WRAPPERS if "id" not in value)
    return next(filter(_is_table, inner), None) or [value]


def _is_table(rows: Any) -> bool:
    return isinstance(rows, list) and bool(rows) and all(isinstance(row, dict) for row in rows)


def _values(text: str) -> list[Any]:
    """Each JSON value in the text, whether there is one or one on each line."""
    decode = json.JSONDecoder().raw_decode
    values, end = [], 0
    try:
        while (start := _SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
            value, end = decode(text, start)
            values.append(value)
    except json.JSONDecodeError as error:
        raise InputError(
            f"the JSON is cut off or broken in line {error.lineno}, column {error.colno} "
            f"({error.msg}); download it again, or mend that line"
        ) from error
    except (RecursionError, ValueError) as error:
        raise InputError("the JSON is nested too deeply, or a number is too long") from error
    return values
