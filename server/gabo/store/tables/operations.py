"""State of the running service, which is not lineage and which a replay leaves alone."""

from datetime import datetime

import sqlalchemy as sa
from sqlmodel import Field, SQLModel

from gabo.store.tables.columns import array, bigint, integer, text, time


class Session(SQLModel, table=True):
    """A signed-in browser. Only the digest of its cookie is stored."""

    digest: bytes = Field(primary_key=True)
    name: str = text()
    scopes: list[str] = array(sa.Text)
    token_id: str | None = text()
    """The stored token that opened it, which it does not outlive."""
    key_proof: bytes | None
    """The same for an API key: a hash that only the cookie can check."""
    expires_at: datetime = time()


class Refusal(SQLModel, table=True):
    """The latest reasons for which events were refused, each with a count."""

    id: int = bigint(key=True)
    events: int = bigint()
    first_at: datetime = time()
    last_at: datetime = time()
    status: int = integer()
    sender: str = text()
    reason: str = text()


class Retention(SQLModel, table=True):
    """One row."""

    id: int = integer(key=True)
    trimmed_seq: int = bigint()
    """Events up to this position have lost their bulky facets."""
    sweep_from: datetime | None = time()
    """With `sweep_to`, the event times at which the log may hold events of expired runs."""
    sweep_to: datetime | None = time()
