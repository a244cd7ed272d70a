"""Finds the latest failed or running runs without reading the history."""

from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.execute("""
        CREATE INDEX run_not_completed ON run (state, at) WHERE state <> 'COMPLETED' AND NOT static
    """)
