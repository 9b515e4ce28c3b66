"""The tables of oversight. A change here needs a migration."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Column,
    Double,
    Index,
    Integer,
    Table,
    Text,
)

from ..store.tables import metadata, project_column

fits = Table(
    "fits",
    metadata,
    project_column(),
    Column("revision", Integer, nullable=False),  # counts changes to a fit's inputs, events aside
    Column("fitted_release", Text),  # another release's results may have another shape
    Column("fitted_revision", Integer),
    Column("fitted_batch", BigInteger),
    Column("fitted_at", Double),
    Column("claim", Text),  # names the one fit that may write its results
    Column("busy_until", Double),
    Column("error", Text),
    Column("overview", JSON),  # holds no worker's id
)

estimates = Table(
    "estimates",
    metadata,
    project_column(),
    Column("worker", Text, primary_key=True),
    Column("verdict", Text, nullable=False),
    Column("turn", Integer, nullable=False),  # those who need attention first
    Column("details", JSON, nullable=False),
    Index("estimates_by_turn", "project_id", "turn"),
)

overrides = Table(
    "overrides",
    metadata,
    project_column(),
    Column("worker", Text, primary_key=True),
    Column("verdict", Text, nullable=False),
)

audits = Table(
    "audits",
    metadata,
    project_column(),
    Column("task", Text, primary_key=True),
    Column("question", Text, primary_key=True),
    Column("label", JSON, nullable=False),
)

actions = Table(
    "actions",
    metadata,
    Column("id", Integer, primary_key=True),
    project_column(primary_key=False),
    Column("worker", Text),
    Column("at", Double, nullable=False),
    Column("text", Text, nullable=False),
    Index("actions_by_project", "project_id", "id"),
)
