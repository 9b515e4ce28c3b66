"""Transactions that mean the same on SQLite and PostgreSQL: many readers, one writer."""

import math
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, make_url

from crowdtell.schema import InputError

from . import migrations

WAIT_SECONDS = 5  # for a lock or a connection, before the database counts as unavailable
WRITE_LOCK = 0x63726F7764  # PostgreSQL's advisory lock; any number that all collectors share
MAX_LOG_BYTES = 40 * 2**20  # large, so that a page that changes often is copied back seldom
MIN_FREE_BYTES = 2**20
UNTRANSLATABLE = "22P05"  # PostgreSQL's code for a character that the database's encoding lacks

SQLITE_PRAGMAS = (
    "synchronous = FULL",
    "fullfsync = ON",  # on macOS, a plain fsync stops at the drive's cache
    "foreign_keys = ON",
    "wal_autocheckpoint = 0",  # see `Database._checkpoint`
    f"journal_size_limit = {MAX_LOG_BYTES}",  # the log shrinks to this when it starts over
)
BEGIN_READ = {
    "sqlite": "BEGIN",
    "postgresql": "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ",
}
BEGIN_WRITE = {
    "sqlite": "BEGIN IMMEDIATE",
    # The idle timeout frees the lock if the collector that holds it hangs or is cut off.
    "postgresql": "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;"
    f"SET LOCAL lock_timeout = '{WAIT_SECONDS}s';"
    "SET LOCAL idle_in_transaction_session_timeout = '60s';"
    "SET LOCAL synchronous_commit = on;"
    f"SELECT pg_advisory_xact_lock({WRITE_LOCK})",
}


class Unavailable(OSError):
    """The database is full, locked or out of reach. Trying again later is safe."""


class Database:
    def __init__(self, db: str | Path, *, create: bool = True) -> None:
        """Open a SQLite file or a PostgreSQL URL, and bring it to this release's format."""
        url = _parse(db)
        self.path = Path(url.database or "") if url.drivername == "sqlite" else None
        self.name = str(self.path or url.set(drivername="postgresql", query={}))  # with no password
        self.address = str(self.path or url.render_as_string(hide_password=False))
        self.engine = _sqlite(self.path, create) if self.path else _postgresql(url)
        self.failed_at = -math.inf  # when a write last failed, by `time.monotonic`
        self._inode = self._find_file()
        self._log = self.path and Path(f"{self.path.resolve()}-wal")
        self._turn = threading.Lock()  # SQLite's own wait polls, so a busy thread would starve it
        try:
            self._migrate()
        except BaseException:
            self.close()
            raise

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """A snapshot, which neither waits for the writer nor delays it."""
        with self._transaction(BEGIN_READ) as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """The only write transaction among all processes. It is on disk once the block ends."""
        if not self._turn.acquire(timeout=WAIT_SECONDS):
            self.failed_at = time.monotonic()
            raise Unavailable(f"Cannot use the database {self.name}: it is locked")
        try:
            self._checkpoint()
            with self._transaction(BEGIN_WRITE) as connection:
                yield connection
            # SQLite goes on writing to a file that has lost its name.
            if self._find_file() != self._inode:
                raise Unavailable(f"The database {self.name} was moved or deleted while in use")
        except Unavailable:
            self.failed_at = time.monotonic()
            raise
        finally:
            self._turn.release()

    @contextmanager
    def autocommit(self) -> Iterator[Connection]:
        """For the statements that cannot run in a transaction."""
        with self._connect() as connection:
            yield connection.execution_options(isolation_level="AUTOCOMMIT")

    def is_full(self) -> bool:
        """Whether a SQLite file's disk has no room. PostgreSQL tells only by failing a write."""
        return bool(self.path and shutil.disk_usage(self.path.parent).free < MIN_FREE_BYTES)

    def close(self) -> None:
        self.engine.dispose()

    def _checkpoint(self) -> None:
        """Copy a long write-ahead log into the SQLite file, while no process can write.

        SQLite's automatic checkpoint holds no write lock. Through 3.51.2 it can lose a commit that
        another process makes meanwhile: https://sqlite.org/wal.html#walresetbug
        """
        if self._log and self._log.exists() and self._log.stat().st_size > MAX_LOG_BYTES:
            with self._transaction(BEGIN_WRITE), self.autocommit() as other:
                other.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)")

    @contextmanager
    def _transaction(self, begin: dict[str, str]) -> Iterator[Connection]:
        with self._connect() as connection, connection.begin():
            connection.exec_driver_sql(begin[connection.dialect.name])
            yield connection

    @contextmanager
    def _connect(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except (exc.IntegrityError, exc.DataError) as error:
            if getattr(error.orig, "sqlstate", None) == UNTRANSLATABLE:
                raise InputError(
                    f"The encoding of {self.name} lacks a character of this text. "
                    "Use a database that was created with ENCODING 'UTF8'."
                ) from error
            raise  # the statement is at fault, not the database
        except (exc.DBAPIError, exc.TimeoutError) as error:
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            raise Unavailable(f"Cannot use the database {self.name}: {cause}") from error

    def _find_file(self) -> int | None:
        return self.path.stat().st_ino if self.path and self.path.exists() else None

    def _migrate(self) -> None:
        with self.read() as connection:
            current = migrations.is_current(connection)
        if self.path:
            with self.autocommit() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        if not current:
            with self.write() as connection:
                migrations.upgrade(connection)


def is_url(db: str | Path) -> bool:
    return "://" in str(db)


def _parse(db: str | Path) -> URL:
    try:
        url = make_url(str(db)) if is_url(db) else URL.create("sqlite", database=str(db))
    except (exc.ArgumentError, ValueError):
        url = URL.create("unreadable")
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return URL.create("sqlite", database=str(Path(url.database or "").expanduser().absolute()))
    raise InputError("The database must be a file's path or a postgresql://USER@HOST/NAME URL.")


def _sqlite(path: Path, create: bool) -> Engine:
    if not path.exists():
        if not create:
            raise InputError(f"There is no database at {path}. Name one with --db or CROWDTELL_DB.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        connect_args={"timeout": WAIT_SECONDS},
        max_overflow=-1,
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        for pragma in SQLITE_PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgresql(url: URL) -> Engine:
    timeouts = {"connect_timeout": str(WAIT_SECONDS), "tcp_user_timeout": "30000"}
    try:
        return create_engine(
            url.set(query=timeouts | dict(url.query)),
            connect_args={
                "prepare_threshold": None,  # poolers and multi-statement strings
                "client_encoding": "utf8",  # or a SQL_ASCII database returns text as bytes
            },
            pool_pre_ping=True,
            pool_timeout=WAIT_SECONDS,
            hide_parameters=True,
        )
    except ImportError as error:
        raise InputError("PostgreSQL needs a driver: pip install 'psycopg[binary]'") from error
