"""Adds the list of recent changes to what teams hold, and the function that writes it.

The triggers that call the function are made when a team's member first reads.
"""

from alembic import op

revision = "0026"
down_revision = "0025"

STATEMENTS = (
    """
    CREATE TABLE access_change (
        position BIGINT NOT NULL,
        stamp UUID NOT NULL,
        dataset_id BIGINT,
        job_id BIGINT,
        parent_id BIGINT,
        names TEXT[],
        PRIMARY KEY (position)
    )
    """,
    "COMMENT ON TABLE access_change IS 'derived'",
    """
    CREATE FUNCTION gabo_note_access_change() RETURNS trigger LANGUAGE plpgsql AS $$
    DECLARE
        noted access_change;
    BEGIN
        IF TG_TABLE_NAME = 'edge' THEN
            noted.job_id = coalesce(OLD.job_id, NEW.job_id);
        ELSIF TG_TABLE_NAME = 'dataset' THEN
            noted.dataset_id = coalesce(OLD.id, NEW.id);
            IF TG_OP = 'DELETE' THEN
                noted.names = ARRAY[OLD.namespace, OLD.name, OLD.name];
            END IF;
        ELSIF TG_TABLE_NAME = 'job' AND TG_OP = 'INSERT' THEN
            noted.job_id = NEW.id;
        ELSIF TG_TABLE_NAME = 'job' THEN
            noted.job_id = OLD.id;
            noted.parent_id = OLD.parent_id;
            noted.names = ARRAY[OLD.namespace, OLD.name, OLD.full_name];
        END IF;
        noted.position = coalesce(
            (SELECT position FROM access_change ORDER BY position DESC LIMIT 1), 0) + 1;
        noted.stamp = gen_random_uuid();
        INSERT INTO access_change VALUES (noted.*);
        IF noted.position % 1000 = 0 THEN
            DELETE FROM access_change WHERE position <= noted.position - 5000;
        END IF;
        RETURN NULL;
    END $$
    """,
)


def upgrade() -> None:
    for statement in STATEMENTS:
        op.execute(statement)
