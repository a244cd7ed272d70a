"""Counts a namespace's datasets without reading their rows."""

from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.execute("CREATE INDEX dataset_count ON dataset (namespace_id) WHERE listed AND NOT hidden")
