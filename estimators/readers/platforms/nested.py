"""JSON inside the cells of an export."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from crowdtell.schema import InputError


def parse(cell: str, default: Any = None) -> Any:
    return json.loads(cell) if cell.strip() else default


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
