"""Finds what people changed without reading what producers sent."""

from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.execute("CREATE INDEX log_audit ON log (received_at, seq) WHERE kind = 'statement'")
    op.execute("CREATE INDEX run_audit ON run (at) WHERE origin IN ('api', 'declared')")
