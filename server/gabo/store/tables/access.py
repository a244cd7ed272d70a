"""Declares the table by which a server keeps what it knows about a team's access up to date."""

from uuid import UUID

import sqlalchemy as sa
from sqlmodel import SQLModel

from gabo.store.tables.columns import DERIVED, array, bigint


class AccessChange(SQLModel, table=True):
    """A recent change to a dataset, a job or an edge that can change who may see what.

    A row with neither a dataset nor a job is a change of the teams.

    Triggers write it, and keep the last five or six thousand. See `store/access_changes.py`.
    """

    __tablename__ = "access_change"
    __table_args__ = (DERIVED,)

    position: int = bigint(key=True)
    stamp: UUID
    """A random value, which tells this change from one at the same position of another history."""
    dataset_id: int | None = bigint()
    job_id: int | None = bigint()
    parent_id: int | None = bigint()
    """The job's parent before the change."""
    names: list[str] | None = array(sa.Text)
    """The namespace, name and full name before the change, if the row may no longer have them."""
