"""Machines' answers to a hosted job's items."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "machine_answers",
        sa.Column("project_id", sa.Integer, sa.ForeignKey("projects.id"), primary_key=True),
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("task", "question", "machine")),
        sa.Column("label", sa.JSON, nullable=False),
    )
