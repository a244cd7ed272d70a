"""Append to and read the log, which holds each event and metadata edit once, in commit order."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from gabo.core.rules.stored import RulesInForce
from gabo.store.database import Connection
from gabo.store.named_sql import load_queries
from gabo.store.packing import unpack

_SQL = load_queries(__file__)

STATEMENT = "statement"
"""The `kind` of a metadata edit."""


class Row(NamedTuple):
    at: datetime
    received_at: datetime
    digest: UUID
    run_id: UUID | None
    kind: str
    author: str
    body: bytes
    """Compressed with `packing.pack`."""


@dataclass(frozen=True, slots=True)
class Entry:
    seq: int
    at: datetime
    received_at: datetime
    digest: UUID
    run_id: UUID | None
    kind: str
    """run, job, dataset or statement."""
    author: str
    body: bytes

    @property
    def json(self) -> bytes:
        return unpack(self.body)


async def append(
    connection: Connection, rows: Sequence[Row], if_rules: RulesInForce | None = None
) -> dict[UUID, int]:
    """Add the rows whose digests the log lacks, and return their positions by digest.

    With `if_rules`, add nothing unless those are still the rules in force.
    """
    condition = if_rules is None, if_rules and if_rules.version
    added = await connection.fetch(_SQL["append"], *zip(*rows, strict=True), *condition)
    return {row["digest"]: row["seq"] for row in added}


async def read_after(connection: Connection, seq: int, limit: int) -> list[Entry]:
    return [Entry(*row) for row in await connection.fetch(_SQL["after"], seq, limit)]


async def read_bytes_after(connection: Connection, seq: int, limit: int, size: int) -> list[Entry]:
    """Read like `read_after`, but stop once the compressed bodies reach `size` bytes."""
    return [Entry(*row) for row in await connection.fetch(_SQL["bytes_after"], seq, limit, size)]


async def read_by_digest(connection: Connection, digests: Iterable[UUID]) -> dict[UUID, Entry]:
    rows = await connection.fetch(_SQL["by_digest"], list(digests))
    return {row["digest"]: Entry(*row) for row in rows}


async def count(connection: Connection) -> int:
    return int(await connection.fetchval(_SQL["count"]))
