"""One statement for many rows.

A statement for each would be a round trip to PostgreSQL, or a wait for the GIL with SQLite.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from sqlalchemy import Connection

MAX_PARAMETERS = 30_000  # below both databases' limits


def run_on_rows(
    connection: Connection, statement: str, rows: Sequence[tuple[object, ...]]
) -> list[Any]:
    """Run SQL in which `VALUES {}` stands for the rows. Returns any rows that it selects."""
    if not rows:
        return []
    mark = "?" if connection.dialect.name == "sqlite" else "%s"
    width, selected = len(rows[0]), list[Any]()
    marks, at_once = f"({','.join([mark] * width)})", MAX_PARAMETERS // width
    for start in range(0, len(rows), at_once):
        some = rows[start : start + at_once]
        sql = statement.format(",".join([marks] * len(some)))
        result = connection.exec_driver_sql(sql, tuple(chain.from_iterable(some)))
        if result.returns_rows:
            selected += result.all()
    return selected
