"""The tables of hosted jobs. A change here needs a migration."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    false,
)

from ..store.tables import metadata, project_column


def _counts(*names: str) -> list[Column[int]]:
    return [Column(name, Integer, nullable=False) for name in names]


def _later_counts(*names: str) -> list[Column[int]]:
    return [Column(name, Integer, nullable=False, server_default="0") for name in names]


def _flag(name: str) -> Column[bool]:
    return Column(name, Boolean, nullable=False, server_default=false())


# The counts are kept as items change, so that no request has to add them up.
jobs = Table(
    "jobs",
    metadata,
    project_column(),
    Column("settings", Text, nullable=False),
    Column("paused", Boolean, nullable=False),
    *_counts("tasks", "golds", "practices", "untouched", "finished", "undisplayed", "held"),
    *_counts("spent", "received"),
    Column("unjudged_since", Double),  # when the oldest answer that no fit has seen arrived
    Column("replaced_at", Double),  # pages opened before this are of the job that it replaced
    _flag("looks_needed"),  # a fair share of workers look before they answer
)

# Practice items come first.
items = Table(
    "items",
    metadata,
    project_column(),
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
    *_later_counts("unseen", "doubted"),
    Column("audio", Text, nullable=False, server_default=""),  # like `image`
    Column("first", Integer),  # with `second`, the `alternatives` that a pair shows
    Column("second", Integer),
    Index("items_by_task", "project_id", "task", unique=True),
    Index("items_by_turn", "project_id", "queue", "turn", "number"),
)

# What pairs compare: the items of a list, or the two sides of each given pair.
alternatives = Table(
    "alternatives",
    metadata,
    project_column(),
    Column("number", Integer, primary_key=True, autoincrement=False),
    *(Column(name, Text, nullable=False) for name in ("name", "text", "image", "audio")),
    Column("uses", Integer),  # the pairs that an item of a list is in
    Column("draw", Double),  # a random order among those with equal uses
    Index("alternatives_by_uses", "project_id", "uses", "draw"),
)

# The pairs of a list's items that the latest fit would like next.
suggestions = Table(
    "suggestions",
    metadata,
    project_column(),
    Column("turn", Integer, primary_key=True, autoincrement=False),
    *_counts("first", "second"),
)

# Apart from `items`, so that no worker's page can come by them.
machine_answers = Table(
    "machine_answers",
    metadata,
    project_column(),
    *(Column(name, Text, primary_key=True) for name in ("task", "question", "machine")),
    Column("label", JSON, nullable=False),
)

# Audio files too.
images = Table(
    "images",
    metadata,
    project_column(),
    Column("name", Text, primary_key=True),
    Column("mimetype", Text, nullable=False),
    Column("content", LargeBinary, nullable=False),
)

# The key is what keeps a worker from getting a task twice.
assignments = Table(
    "assignments",
    metadata,
    project_column(),
    Column("worker", Text, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("held_until", Double),  # set while it takes one of the item's places
    Column("outcome", Text),  # "answered" or "reported"
    # The content was "seen" or "unseen". With a report, the page may say it "loaded" or "failed".
    Column("evidence", Text),
    _flag("doubted"),  # a report that does not help to close its item
    # The store's last batch when the item was given. The task's events come after it.
    Column("after_batch", BigInteger, nullable=False, server_default="0"),
    Index("assignments_by_expiry", "project_id", "held_until"),
    sqlite_with_rowid=False,
)

participants = Table(
    "participants",
    metadata,
    project_column(),
    Column("worker", Text, primary_key=True),
    Column("joined_at", Double, nullable=False),
    Column("seen_at", Double, nullable=False),
    *_counts("step", "tasks", "position"),
    Column("current", Integer),  # the item last given, until it is answered
    Column("measure", Text, nullable=False),  # "retrain", "exclude" or none
    Column("retrained_after", Integer),  # tasks
    *_later_counts("reports", "seen", "unseen"),
    _flag("lost_button"),
    Column("seat", Integer),
)
