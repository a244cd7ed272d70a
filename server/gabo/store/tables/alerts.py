"""Alerts and their deliveries. A replay leaves these alone, so nobody is told twice."""

from datetime import datetime
from uuid import UUID

import sqlalchemy as sa
from sqlmodel import Field, SQLModel

from gabo.store.tables.columns import array, bigint, index, integer, text, time


class Watch(SQLModel, table=True):
    """When a job or a dataset must next be looked at. Nothing else is evaluated."""

    __table_args__ = (index("watch_due", "due_at"),)

    subject_id: int = bigint(key=True)
    subject: str = text(key=True)
    """job or dataset."""
    due_at: datetime = time()
    columns: bytes | None
    """The schema that a dataset's readers are taken to expect, packed."""


class Alert(SQLModel, table=True):
    __table_args__ = (
        sa.Index(
            "alert_open",
            "subject_id",
            "subject",
            "kind",
            unique=True,
            postgresql_where=sa.text("resolved_at IS NULL"),
        ),
        index("alert_of_subject", "subject_id", "subject", "kind", "opened_at"),
        index("alert_opened", "opened_at", "id"),
    )

    id: UUID = Field(primary_key=True)
    subject_id: int = bigint()
    opened_at: datetime = time()
    resolved_at: datetime | None = time()
    subject: str = text()
    kind: str = text()
    resolved_by: str | None = text()
    causes: list[str] = array(sa.Text)
    """The failed checks or broken columns that have been announced."""
    body: bytes
    """The alert as it is answered, in JSON."""


class AlertDelivery(SQLModel, table=True):
    """One notice for one webhook, written in the transaction that changed the alert."""

    __tablename__ = "alert_delivery"
    __table_args__ = (
        index("alert_delivery_pending", "webhook", "seq", where="state = 'pending'"),
        index("alert_delivery_of_alert", "alert_id"),
    )

    seq: int = Field(sa_column=sa.Column(sa.BigInteger, sa.Identity(), primary_key=True))
    alert_id: UUID
    at: datetime = time()
    next_at: datetime = time()
    attempts: int = integer()
    webhook: str = text()
    type: str = text()
    state: str = text()
    """pending, delivered or given_up."""
    error: str | None = text()
    body: bytes | None
    """The notice, in JSON, while it is pending."""
