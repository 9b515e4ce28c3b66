"""A project's questions that have no wrong answer."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("projects", sa.Column("opinions", sa.JSON, nullable=False, server_default="[]"))
