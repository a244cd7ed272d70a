"""Leases and cursors of background workers."""

from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE worker (
            name TEXT NOT NULL,
            holder UUID,
            held_until TIMESTAMPTZ,
            cursor BIGINT NOT NULL,
            done BIGINT NOT NULL,
            set_aside BIGINT NOT NULL,
            failing_since TIMESTAMPTZ,
            error TEXT,
            PRIMARY KEY (name)
        )
    """)
    op.execute("""
        CREATE TABLE worker_set_aside (
            worker TEXT NOT NULL,
            number BIGINT NOT NULL,
            seq BIGINT NOT NULL,
            at TIMESTAMPTZ NOT NULL,
            reason TEXT NOT NULL,
            PRIMARY KEY (worker, number)
        )
    """)
