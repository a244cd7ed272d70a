"""The words by which datasets and jobs are found."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import TSVECTOR
from sqlmodel import Field, SQLModel

from gabo.store.tables.columns import DERIVED, array, bigint, integer, text


class SearchEntry(SQLModel, table=True):
    """One job, or one name of a dataset. Written only when its words change.

    It keeps the words of columns that have since been dropped, so a search checks what it finds.
    """

    __tablename__ = "search_entry"
    __table_args__ = (
        sa.Index(
            "search_entry_words",
            "words",
            postgresql_using="gin",
            postgresql_with={"fastupdate": "off"},
        ),
        DERIVED,
    )

    subject_id: int = bigint(key=True)
    """`dataset.id` or `job.id`."""
    namespace_id: int = bigint()
    standing: int = integer()
    """Orders equally good matches: datasets, jobs, pipelines, reads; then short names first."""
    subject: str = text(key=True)
    """dataset or job."""
    kind: str = text()
    """dataset, or `job.kind`."""
    words: str = Field(sa_column=sa.Column(TSVECTOR, nullable=False))
    """Each word as it is, and behind each `gabo.core.words.Place` in which it stands."""
    column_notes: list[str] = array(sa.Text)
    """The words of every column description that a `schema` facet has held."""
