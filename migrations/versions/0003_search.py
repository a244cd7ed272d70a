"""The words by which datasets and jobs are found."""

from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE search_entry (
            subject_id BIGINT NOT NULL,
            namespace_id BIGINT NOT NULL,
            standing INTEGER NOT NULL,
            subject TEXT NOT NULL,
            kind TEXT NOT NULL,
            words TSVECTOR NOT NULL,
            column_notes TEXT[] NOT NULL,
            PRIMARY KEY (subject_id, subject)
        )
    """)
    op.execute("COMMENT ON TABLE search_entry IS 'derived'")
    # Every search would have to read a list of pending entries, and entries seldom change.
    op.execute("""
        CREATE INDEX search_entry_words ON search_entry USING gin (words) WITH (fastupdate = off)
    """)
