"""Where each background worker stands. A replay leaves these alone, so nothing is sent twice."""

from datetime import datetime
from uuid import UUID

from sqlmodel import SQLModel

from gabo.store.tables.columns import bigint, text, time


class Worker(SQLModel, table=True):
    name: str = text(key=True)
    holder: UUID | None
    """The server that runs it, until `held_until`."""
    held_until: datetime | None = time()
    cursor: int = bigint()
    """The `seq` of the last log entry that it is done with."""
    done: int = bigint()
    set_aside: int = bigint()
    failing_since: datetime | None = time()
    error: str | None = text()


class WorkerSetAside(SQLModel, table=True):
    """The latest log entries that a worker gave up on."""

    __tablename__ = "worker_set_aside"

    worker: str = text(key=True)
    number: int = bigint(key=True)
    seq: int = bigint()
    at: datetime = time()
    reason: str = text()
