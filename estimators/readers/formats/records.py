"""JSON and JSON Lines."""

import json
import re
from contextlib import suppress
from itertools import chain
from pathlib import Path
from types import NoneType
from typing import Any

import msgspec
import pandas as pd
import pyarrow as pa
from pyarrow import json as arrow_json

from crowdtell.schema import InputError

from ...preparation.frames import from_arrow
from ..cells import by_column, typed_column
from ..options import KEY, Options
from .frame import read_frame
from .grid import MOST_COLUMNS, count_roles, numeric_columns

WRAPPERS = ("trials", "answers", "data", "items", "records", "rows", "results")
ARROW_TYPES = {
    str: pa.large_string(),
    NoneType: pa.large_string(),
    list: pa.list_(pa.large_string()),
    int: pa.int64(),
    float: pa.float64(),
    bool: pa.bool_(),
}
WIDEST_REGULAR = 200
MOST_SECTIONS = 5  # an object with more lists than this has one for each task or worker

_SPACE = re.compile(r"\s*")


def holds_json(path: Path, data: bytes) -> bool:
    named = path.suffix.lower() in {".json", ".jsonl", ".ndjson"}
    return named or bool(re.match(rb'\s*(\[\s*)?\{\s*"', data))


def read_records(data: bytes, options: Options) -> pd.DataFrame:
    if regular := _read_regular(data):
        return read_frame(from_arrow(regular))
    values = _values(data)
    if len(values) == 1 and isinstance(values[0], dict):
        values = _unwrap(values[0], options)
    records = [row for value in values for row in (value if isinstance(value, list) else [value])]
    if not records:
        raise InputError("the file is empty")
    if not _is_table(records):
        raise InputError("the JSON is not a list of objects, nor one object on each line")
    names = set(chain.from_iterable(records))
    if len(names) > MOST_COLUMNS or len(names) * len(records) > 100 * len(data):
        raise InputError("the JSON objects share too few keys to be the rows of a table")
    return pd.DataFrame({name or " ": typed_column(cells) for name, cells in by_column(records)})


def _read_regular(data: bytes) -> pa.Table | None:
    """The fast way, for JSON Lines that all have the first one's keys and types. Otherwise None."""
    try:
        first = json.loads(data[: 2**20].partition(b"\n")[0])
        numeric = dict.fromkeys(numeric_columns(list(first)), pa.float64())
        types = {name: ARROW_TYPES[type(value)] for name, value in first.items()} | numeric
        if len(types) > WIDEST_REGULAR:
            return None
        parsing = arrow_json.ParseOptions(pa.schema(types), unexpected_field_behavior="error")
        table = arrow_json.read_json(pa.BufferReader(data), parse_options=parsing)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    # One object may be a wrapper around the rows. Older releases of Arrow take `null` for a row.
    return table if len(table) > 1 and not _has_empty_rows(table) else None


def _has_empty_rows(table: pa.Table) -> bool:
    if not all(column.null_count for column in table.columns):
        return False
    return bool(table.to_pandas().isna().all(axis=1).any())


def _unwrap(value: dict[str, Any], options: Options) -> list[Any]:
    """The rows in one object: under a key, or in any of the arrangements that pandas writes."""
    parts = list(value.values())
    if len(parts) > 1 and _is_table(parts) and not _named(value, options):
        numbered = all(key.isdigit() for key in parts[0]) and not all(map(str.isdigit, value))
        alike = all(part.keys() == parts[0].keys() for part in parts)
        named = count_roles(list(value), options) > count_roles(list(parts[0]), options)
        if alike and (numbered or named):
            return pd.DataFrame(value, dtype=object).to_dict("records")
        return [{KEY: key} | part for key, part in value.items()]
    if parts and all(isinstance(part, list) for part in parts) and not _named(value, options):
        if "columns" in value and all(isinstance(row, list) for row in value.get("data", [0])):
            return [
                dict(zip(map(str, value["columns"]), row, strict=False)) for row in value["data"]
            ]
        if len(parts) > MOST_SECTIONS and not count_roles(list(value), options):
            return [{KEY: key, "items": part} for key, part in value.items()]
        if len(parts) > 1 and len(set(map(len, parts))) == 1 and not any(map(_is_table, parts)):
            return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    inner = (value.get(key) for key in WRAPPERS if "id" not in value)
    return next(filter(_is_table, inner), None) or [value]


def _named(value: dict[str, Any], options: Options) -> bool:
    """Whether the user's path starts at this object."""
    return any(path.partition(".")[0] in value for path in options.listed("unnest"))


def _is_table(rows: Any) -> bool:
    return isinstance(rows, list) and bool(rows) and all(isinstance(row, dict) for row in rows)


def _values(data: bytes) -> list[Any]:
    """Each JSON value in the text, whether there is one or one on each line."""
    with suppress(msgspec.DecodeError, RecursionError):
        return msgspec.json.Decoder().decode_lines(data)
    # Python's parser is slower, but takes NaN and says where an error is.
    text, decode = data.decode(), json.JSONDecoder().raw_decode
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
