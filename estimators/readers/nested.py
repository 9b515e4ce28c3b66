"""JSON inside the cells of an export."""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
import pandas as pd

from crowdtell.schema import InputError

ARRAY_ITEM = re.compile(r"'[^']*'|[-\d.]+")
ARRAY = re.compile(rf"\[\s*(?:(?:{ARRAY_ITEM.pattern})\s+)++(?:{ARRAY_ITEM.pattern})?\]")  # numpy's


def parse(cell: str, default: Any = None) -> Any:
    """JSON, or a list or dict as Python prints it, which is how pandas saves one."""
    if not cell.strip():
        return default
    try:
        return msgspec.json.decode(cell)
    except (msgspec.DecodeError, UnicodeError):
        pass
    try:
        return json.loads(cell)  # slower, but it takes NaN and half of an emoji
    except json.JSONDecodeError as error:
        if ARRAY.fullmatch(cell):
            return [item.strip("'") for item in ARRAY_ITEM.findall(cell)]
        try:
            return ast.literal_eval(cell)
        except (ValueError, TypeError, SyntaxError, MemoryError):
            raise error from None


def parse_if_nested(cell: str) -> Any:
    """None unless the cell holds a whole list or object."""
    try:
        return parse(cell) if cell[:1] in ("[", "{") else None
    except (ValueError, RecursionError):
        return None


def parse_all(cells: pd.Series, default: Any = None) -> list[Any]:
    """Equal cells share one value."""
    codes, distinct = cells.factorize()
    values = [parse(str(cell), default) for cell in distinct.tolist()]
    return [values[code] for code in codes.tolist()]


@contextmanager
def expecting(what: str) -> Iterator[None]:
    """Turn JSON that is broken, or has another shape than the platform writes, into a message."""
    try:
        yield
    except InputError:
        raise
    except (ValueError, TypeError, AttributeError, LookupError, RecursionError) as error:
        raise InputError(
            f"{what} is cut off or not as the platform writes it ({error}); use the original export"
        ) from error
