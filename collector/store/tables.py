"""The collector's tables. A change here needs a migration.

A backup copies every table on `metadata`, and erasing a worker deletes their rows from each
one that has `project_id` and `worker` columns.
"""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

metadata = MetaData()


def project_column(primary_key: bool = True) -> Column[int]:
    return Column("project_id", ForeignKey("projects.id"), primary_key=primary_key, nullable=False)


projects = Table(
    "projects",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("key", Text, nullable=False, unique=True),
    Column("secret", Text, nullable=False),
    Column("url", Text, nullable=False),
    Column("signed", Boolean, nullable=False),
    Column("origins", JSON, nullable=False),
    Column("variants", JSON, nullable=False),
    Column("opinions", JSON, nullable=False, server_default="[]"),
)

# A row is the events of one request that were new. Ids only grow, and commit in order.
batches = Table(
    "batches",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("project_id", ForeignKey("projects.id"), nullable=False),
    Column("worker", Text, nullable=False),
    Column("received_at", Double, nullable=False),
    Column("body", LargeBinary, nullable=False),
    Index("batches_by_worker", "project_id", "worker", "id"),
    sqlite_autoincrement=True,
)

# A cache of each worker's rows of the answers table.
reduced = Table(
    "reduced",
    metadata,
    project_column(),
    Column("worker", Text, primary_key=True),
    Column("reducer", Text, nullable=False),  # a digest of the code that made them
    Column("last_batch", BigInteger, nullable=False),
    Column("body", LargeBinary, nullable=False),
)

# Which sequence numbers are stored: a bit for each, in blocks, for every page load.
seen = Table(
    "seen",
    metadata,
    Column("block", LargeBinary, primary_key=True),
    Column("bits", LargeBinary, nullable=False),
    sqlite_with_rowid=False,
)

# Keyed hashes of erased worker ids, so that a late resend is recognized.
erased = Table(
    "erased",
    metadata,
    Column("digest", LargeBinary, primary_key=True),
    Column("project_id", ForeignKey("projects.id"), nullable=False),
)

# Hashes of the admin secret, which never expires, and of sign-in tokens, which do.
credentials = Table(
    "credentials",
    metadata,
    Column("digest", LargeBinary, primary_key=True),
    Column("expires_at", Double),
)
