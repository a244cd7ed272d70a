"""Less disk: new formats, and packed facets. What is already stored stays readable as it is."""

from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.execute("ALTER TABLE blob ALTER COLUMN content SET STORAGE EXTERNAL")
    # An event that fits a page stays in its row, where small events fill the rest of the page.
    # Cut into chunks, one of Trino's would leave part of a page empty.
    op.execute("ALTER TABLE log SET (toast_tuple_target = 8160)")
    # A fifth of a page is room enough to update these rows in place.
    for table in ("job", "dataset", "edge"):
        op.execute(f"ALTER TABLE {table} SET (fillfactor = 80)")
