"""Sessions, refused events and the progress of retention."""

from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE session (
            digest BYTEA NOT NULL,
            name TEXT NOT NULL,
            scopes TEXT[] NOT NULL,
            token_id TEXT,
            key_proof BYTEA,
            expires_at TIMESTAMPTZ NOT NULL,
            PRIMARY KEY (digest)
        )
    """)
    op.execute("""
        CREATE TABLE refusal (
            id BIGINT NOT NULL,
            events BIGINT NOT NULL,
            first_at TIMESTAMPTZ NOT NULL,
            last_at TIMESTAMPTZ NOT NULL,
            status INTEGER NOT NULL,
            sender TEXT NOT NULL,
            reason TEXT NOT NULL,
            PRIMARY KEY (id)
        )
    """)
    op.execute("""
        CREATE TABLE retention (
            id INTEGER NOT NULL,
            trimmed_seq BIGINT NOT NULL,
            sweep_from TIMESTAMPTZ,
            sweep_to TIMESTAMPTZ,
            PRIMARY KEY (id)
        )
    """)
    op.execute("INSERT INTO retention (id, trimmed_seq) VALUES (1, 0)")
