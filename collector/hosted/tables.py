"""The tables of hosted jobs and of the dashboard. A change here needs a migration."""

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
    Table,
    Text,
)

from ..store.tables import metadata


def _project(primary_key: bool = True) -> Column[int]:
    return Column("project_id", ForeignKey("projects.id"), primary_key=primary_key, nullable=False)


def _counts(*names: str) -> list[Column[int]]:
    return [Column(name, Integer, nullable=False) for name in names]


# The counts are kept as items change, so that no request has to add them up.
jobs = Table(
    "jobs",
    metadata,
    _project(),
    Column("settings", Text, nullable=False),
    Column("paused", Boolean, nullable=False),
    *_counts("tasks", "golds", "practices", "untouched", "finished", "undisplayed", "held"),
    *_counts("spent", "received"),
    Column("unjudged_since", Double),  # when the oldest answer that no fit has seen arrived
)

# Practice items come first.
items = Table(
    "items",
    metadata,
    _project(),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("task", Text, nullable=False),
    Column("role", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("image", Text, nullable=False),  # an address, or a name in `images`
    Column("gold", JSON, nullable=False),
    Column("explanation", Text, nullable=False),
    *_counts("answers", "held", "reports", "dismissed", "judged", "wanted"),
    Column("priority", Double, nullable=False),
    Column("queue", Text, nullable=False),
    Column("turn", Double, nullable=False),
    Index("items_by_task", "project_id", "task", unique=True),
    Index("items_by_turn", "project_id", "queue", "turn", "number"),
)

images = Table(
    "images",
    metadata,
    _project(),
    Column("name", Text, primary_key=True),
    Column("mimetype", Text, nullable=False),
    Column("content", LargeBinary, nullable=False),
)

# The key is what keeps a worker from getting a task twice.
assignments = Table(
    "assignments",
    metadata,
    _project(),
    Column("worker", Text, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("held_until", Double),  # set while it takes one of the item's places
    Column("outcome", Text),  # "answered" or "reported"
    Index("assignments_by_expiry", "project_id", "held_until"),
    sqlite_with_rowid=False,
)

participants = Table(
    "participants",
    metadata,
    _project(),
    Column("worker", Text, primary_key=True),
    Column("joined_at", Double, nullable=False),
    Column("seen_at", Double, nullable=False),
    *_counts("step", "tasks", "position"),
    Column("current", Integer),  # the item last given, until it is answered
    Column("measure", Text, nullable=False),  # "retrain", "exclude" or none
    Column("retrained_after", Integer),  # tasks
)

# The tables below serve any project, hosted or not.

fits = Table(
    "fits",
    metadata,
    _project(),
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
    _project(),
    Column("worker", Text, primary_key=True),
    Column("verdict", Text, nullable=False),
    Column("turn", Integer, nullable=False),  # those who need attention first
    Column("details", JSON, nullable=False),
    Index("estimates_by_turn", "project_id", "turn"),
)

overrides = Table(
    "overrides",
    metadata,
    _project(),
    Column("worker", Text, primary_key=True),
    Column("verdict", Text, nullable=False),
)

audits = Table(
    "audits",
    metadata,
    _project(),
    Column("task", Text, primary_key=True),
    Column("question", Text, primary_key=True),
    Column("label", JSON, nullable=False),
)

actions = Table(
    "actions",
    metadata,
    Column("id", Integer, primary_key=True),
    _project(primary_key=False),
    Column("worker", Text),
    Column("at", Double, nullable=False),
    Column("text", Text, nullable=False),
    Index("actions_by_project", "project_id", "id"),
)
