"""The admin secret, and the tokens that stand in for it in a browser. Only hashes are stored."""

import hashlib
import secrets
import time

from sqlalchemy import Connection, delete, insert, or_, select

from .database import Database
from .tables import credentials

EXPIRES = credentials.c.expires_at


class Credentials:
    def __init__(self, database: Database) -> None:
        self._database = database

    def first_secret(self) -> str | None:
        """Generate the admin secret if there is none yet. It cannot be read back later."""
        with self._database.write() as connection:
            exists = connection.scalar(select(credentials.c.digest).where(EXPIRES.is_(None)))
            return None if exists else _issue(connection, expires_at=None)

    def replace_secret(self) -> str:
        """Generate a new admin secret, and sign every browser out."""
        with self._database.write() as connection:
            connection.execute(delete(credentials))
            return _issue(connection, expires_at=None)

    def issue_token(self, seconds: float) -> str:
        with self._database.write() as connection:
            connection.execute(delete(credentials).where(time.time() > EXPIRES))
            return _issue(connection, expires_at=time.time() + seconds)

    def revoke_token(self, token: str) -> None:
        with self._database.write() as connection:
            match = credentials.c.digest == _digest(token)
            connection.execute(delete(credentials).where(match, EXPIRES.is_not(None)))

    def accepts(self, credential: str) -> bool:
        match = credentials.c.digest == _digest(credential)
        query = select(credentials).where(match, or_(EXPIRES.is_(None), time.time() < EXPIRES))
        with self._database.read() as connection:
            return connection.execute(query).first() is not None


def _issue(connection: Connection, expires_at: float | None) -> str:
    credential = secrets.token_hex(24)
    connection.execute(
        insert(credentials).values(digest=_digest(credential), expires_at=expires_at)
    )
    return credential


def _digest(credential: str) -> bytes:
    """192 random bits cannot be guessed, so a slow password hash would add nothing."""
    return hashlib.sha256(credential.encode(errors="replace")).digest()
