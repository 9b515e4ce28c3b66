"""What the browser showed of each answer, whose reports are doubted, and each worker's seat.

From this revision on, items may be pairs or audio, and projects can be deleted.
"""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def _count(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.Integer, nullable=False, server_default="0")


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())


def upgrade() -> None:
    _add_columns()
    if op.get_bind().dialect.name == "sqlite":
        _never_reuse_project_ids()
    _add_pairs()


def _add_pairs() -> None:
    def keys(name: str) -> list[sa.Column]:
        return [
            sa.Column("project_id", sa.Integer, sa.ForeignKey("projects.id"), primary_key=True),
            sa.Column(name, sa.Integer, primary_key=True, autoincrement=False),
        ]

    op.add_column("items", sa.Column("audio", sa.Text, nullable=False, server_default=""))
    for side in ("first", "second"):
        op.add_column("items", sa.Column(side, sa.Integer))
    op.create_table(
        "alternatives",
        *keys("number"),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("name", "text", "image", "audio")),
        sa.Column("uses", sa.Integer),
        sa.Column("draw", sa.Double),
    )
    op.create_index("alternatives_by_uses", "alternatives", ["project_id", "uses", "draw"])
    sides = (sa.Column(side, sa.Integer, nullable=False) for side in ("first", "second"))
    op.create_table("suggestions", *keys("turn"), *sides)


def _never_reuse_project_ids() -> None:
    """Or a running collector would take a new project for one that was deleted."""
    connection = op.get_bind()
    projects = sa.Table("projects", sa.MetaData(), autoload_with=connection)
    projects.dialect_options["sqlite"]["autoincrement"] = True
    rows = [row._asdict() for row in connection.execute(projects.select())]
    op.execute("PRAGMA defer_foreign_keys = ON")  # until the transaction ends
    projects.drop(connection)
    projects.create(connection)
    if rows:
        connection.execute(projects.insert(), rows)


def _add_columns() -> None:
    added: dict[str, list[sa.Column]] = {
        "jobs": [sa.Column("replaced_at", sa.Double), _flag("looks_needed")],
        "items": [_count("unseen"), _count("doubted")],
        "assignments": [sa.Column("evidence", sa.Text), _flag("doubted")],
        "participants": [
            *map(_count, ("reports", "seen", "unseen")),
            _flag("lost_button"),
            sa.Column("seat", sa.Integer),
        ],
    }
    for table, columns in added.items():
        for column in columns:
            op.add_column(table, column)
    op.execute(
        "UPDATE participants SET reports = (SELECT count(*) FROM assignments AS a"
        " WHERE a.project_id = participants.project_id AND a.worker = participants.worker"
        " AND a.outcome = 'reported')"
    )
    # Reports that were never assigned are not paid.
    op.execute("UPDATE participants SET reports = tasks WHERE reports > tasks")
