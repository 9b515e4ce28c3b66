"""Bring a database to this release's format. Each file in `versions` is one step."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from crowdtell.schema import InputError

FOLDER = Path(__file__).parent
VERSION_TABLE = "crowdtell_version"
REVISIONS = sorted(path.stem[1:5] for path in FOLDER.glob("versions/v*.py"))


def is_current(connection: Connection) -> bool:
    """Whether there is nothing to migrate. Refuses what this release must not write to."""
    tables = inspect(connection).get_table_names()
    if VERSION_TABLE not in tables:
        if tables and connection.dialect.name == "sqlite":
            raise InputError("This database belongs to another program. Choose another --db.")
        return False
    revision = connection.scalar(text(f"SELECT version_num FROM {VERSION_TABLE}"))
    if revision not in REVISIONS:
        raise InputError(
            f"This database is from a newer crowdtell (format {revision}; this release reads up "
            f"to {REVISIONS[-1]}). It was left untouched: upgrade crowdtell to open it."
        )
    return revision == REVISIONS[-1]


def upgrade(connection: Connection) -> None:
    """Run the missing steps in the caller's transaction, so a crash leaves none half done."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    command.upgrade(config, "head")
