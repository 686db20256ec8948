"""The encoding of each file of a revision that is not UTF-8."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("revisions", sa.Column("encodings", sa.JSON))
