"""The reducer's rows are kept, and an assignment knows which batches came after it."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "reduced",
        sa.Column("project_id", sa.Integer, sa.ForeignKey("projects.id"), primary_key=True),
        sa.Column("worker", sa.Text, primary_key=True),
        sa.Column("reducer", sa.Text, nullable=False),
        sa.Column("last_batch", sa.BigInteger, nullable=False),
        sa.Column("body", sa.LargeBinary, nullable=False),
    )
    after_batch = sa.Column("after_batch", sa.BigInteger, nullable=False, server_default="0")
    op.add_column("assignments", after_batch)
