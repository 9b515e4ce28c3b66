"""Copy a whole store while it serves: to a file, or back from one."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection, func, insert, select

from crowdtell.schema import InputError

from .database import is_url
from .event_store import EventStore
from .reading import ROWS_AT_ONCE
from .tables import metadata, projects


def backup(store: EventStore, target: str | Path) -> str:
    """Copy one snapshot of every table to a new SQLite file, or to an empty PostgreSQL database.

    Returns the copy's name, with no password in it.
    """
    if is_url(target):
        return _copy(store, target)
    path = Path(target)
    if path.exists() or Path(f"{path}-wal").exists():
        raise InputError(f"{path} or its -wal file exists, and a backup replaces nothing.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent, prefix=".backup-") as folder:
        _copy(store, Path(folder, path.name))
        os.rename(Path(folder, path.name), path)
    return str(path)


def _copy(store: EventStore, target: str | Path) -> str:
    with EventStore(target) as copy:
        with store.read() as source, copy.write() as destination:
            if destination.scalar(select(projects.c.id).limit(1)):
                raise InputError(f"{copy.name} holds projects, and a backup replaces nothing.")
            for table in metadata.sorted_tables:
                destination.execute(table.delete())  # the admin secret of an idle collector
                result = source.execute(select(table).execution_options(yield_per=ROWS_AT_ONCE))
                for rows in result.mappings().partitions():
                    destination.execute(insert(table), [dict(row) for row in rows])
            if not copy.path:
                _advance_sequences(destination)
        if copy.path:
            with copy.autocommit() as connection:  # one file, with nothing left in a log beside it
                connection.exec_driver_sql("PRAGMA journal_mode = DELETE")
    return copy.name


def _advance_sequences(connection: Connection) -> None:
    """PostgreSQL's counters do not follow ids that were given explicitly."""
    for table in metadata.sorted_tables:
        if (column := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(table.name, column.name)
            connection.execute(select(func.setval(sequence, func.max(column))))
