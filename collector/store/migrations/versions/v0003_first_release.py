"""The tables of the first release, whose databases are at this revision."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = None


def _project(primary_key: bool = True) -> sa.Column[int]:
    key = sa.ForeignKey("projects.id")
    return sa.Column("project_id", sa.Integer, key, primary_key=primary_key, nullable=False)


def _key(name: str, kind: type = sa.Text) -> sa.Column:
    return sa.Column(name, kind, primary_key=True, autoincrement=False)


def _required(kind: type, names: str) -> list[sa.Column]:
    return [sa.Column(name, kind, nullable=False) for name in names.split()]


def _optional(kind: type, names: str) -> list[sa.Column]:
    return [sa.Column(name, kind) for name in names.split()]


def upgrade() -> None:
    _create_store()
    _create_hosted()
    _create_oversight()


def _create_store() -> None:
    op.create_table(
        "projects",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.Text, nullable=False, unique=True),
        sa.Column("key", sa.Text, nullable=False, unique=True),
        sa.Column("secret", sa.Text, nullable=False),
        sa.Column("url", sa.Text, nullable=False),
        sa.Column("signed", sa.Boolean, nullable=False),
        sa.Column("origins", sa.JSON, nullable=False),
        sa.Column("variants", sa.JSON, nullable=False),
        sa.Column("opinions", sa.JSON, nullable=False, server_default="[]"),
    )
    op.create_table(
        "batches",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("project_id", sa.Integer, sa.ForeignKey("projects.id"), nullable=False),
        sa.Column("worker", sa.Text, nullable=False),
        sa.Column("received_at", sa.Double, nullable=False),
        sa.Column("body", sa.LargeBinary, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("batches_by_worker", "batches", ["project_id", "worker", "id"])
    op.create_table(
        "seen",
        sa.Column("block", sa.LargeBinary, primary_key=True),
        sa.Column("bits", sa.LargeBinary, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "erased",
        sa.Column("digest", sa.LargeBinary, primary_key=True),
        sa.Column("project_id", sa.Integer, sa.ForeignKey("projects.id"), nullable=False),
    )
    op.create_table(
        "credentials",
        sa.Column("digest", sa.LargeBinary, primary_key=True),
        sa.Column("expires_at", sa.Double),
    )


def _create_hosted() -> None:
    op.create_table(
        "jobs",
        _project(),
        *_required(sa.Text, "settings"),
        *_required(sa.Boolean, "paused"),
        *_required(sa.Integer, "tasks golds practices untouched finished undisplayed held"),
        *_required(sa.Integer, "spent received"),
        *_optional(sa.Double, "unjudged_since"),
    )
    op.create_table(
        "items",
        _project(),
        _key("number", sa.Integer),
        *_required(sa.Text, "task role queue"),
        *_required(sa.Integer, "answers held reports dismissed judged wanted"),
        *_required(sa.Double, "priority turn"),
        *_required(sa.JSON, "gold"),
        *_required(sa.Text, "image explanation text"),
    )
    op.create_index("items_by_task", "items", ["project_id", "task"], unique=True)
    op.create_index("items_by_turn", "items", ["project_id", "queue", "turn", "number"])
    op.create_table(
        "images",
        _project(),
        _key("name"),
        *_required(sa.Text, "mimetype"),
        *_required(sa.LargeBinary, "content"),
    )
    op.create_table(
        "assignments",
        _project(),
        _key("worker"),
        _key("number", sa.Integer),
        *_optional(sa.Double, "held_until"),
        *_optional(sa.Text, "outcome"),
        sqlite_with_rowid=False,
    )
    op.create_index("assignments_by_expiry", "assignments", ["project_id", "held_until"])
    op.create_table(
        "participants",
        _project(),
        _key("worker"),
        *_required(sa.Double, "joined_at seen_at"),
        *_required(sa.Integer, "step tasks position"),
        *_required(sa.Text, "measure"),
        *_optional(sa.Integer, "current retrained_after"),
    )


def _create_oversight() -> None:
    op.create_table(
        "fits",
        _project(),
        *_required(sa.Integer, "revision"),
        *_optional(sa.Integer, "fitted_revision"),
        *_optional(sa.BigInteger, "fitted_batch"),
        *_optional(sa.Double, "fitted_at busy_until"),
        *_optional(sa.Text, "fitted_release claim error"),
        *_optional(sa.JSON, "overview"),
    )
    op.create_table(
        "estimates",
        _project(),
        _key("worker"),
        *_required(sa.Text, "verdict"),
        *_required(sa.Integer, "turn"),
        *_required(sa.JSON, "details"),
    )
    op.create_index("estimates_by_turn", "estimates", ["project_id", "turn"])
    op.create_table("overrides", _project(), _key("worker"), *_required(sa.Text, "verdict"))
    op.create_table(
        "audits", _project(), _key("task"), _key("question"), *_required(sa.JSON, "label")
    )
    op.create_table(
        "actions",
        sa.Column("id", sa.Integer, primary_key=True),
        _project(primary_key=False),
        *_optional(sa.Text, "worker"),
        *_required(sa.Double, "at"),
        *_required(sa.Text, "text"),
    )
    op.create_index("actions_by_project", "actions", ["project_id", "id"])
