"""Lists the recent changes to teams, datasets, jobs and edges that can change who may see what.

Triggers note them, whichever server or command writes, in the order of commits. They are made when
a team's member first reads, so that other servers' events do not pay for them, and again after a
replay or a restore, whose tables have none.
"""

from contextlib import suppress
from typing import NamedTuple
from uuid import UUID

import asyncpg

from gabo.core.errors import UnavailableError
from gabo.store.database import Connection, Database
from gabo.store.event_loops import with_write_lock
from gabo.store.locks import SHORT_WAIT
from gabo.store.named_sql import load_queries

_SQL = load_queries(__file__)


class Position(NamedTuple):
    number: int
    stamp: UUID


class Changes(NamedTuple):
    newest: Position
    rows: list[asyncpg.Record] | None
    """Rows of `access_change`. None if they do not reach back far enough, or the teams changed."""


async def changes_since(connection: Connection, position: Position | None) -> Changes | None:
    """List the changes after a position. Return None if they are not being noted."""
    rows = await connection.fetch(_SQL["since"], position.number) if position else []
    if rows and rows[0][:2] == position and all(row[2:4] != (None, None) for row in rows[1:]):
        return Changes(Position(*rows[-1][:2]), rows[1:])
    newest = await connection.fetchrow(_SQL["newest"])
    return Changes(Position(*newest), None) if newest else None


async def start_noting(database: Database) -> None:
    """Make the triggers, unless that would keep events waiting or the role may not."""

    async def start(connection: Connection) -> None:
        await connection.execute(SHORT_WAIT)
        if not await changes_since(connection, None):
            await connection.execute(_SQL["start"])

    async with database.connection() as connection:
        if not await connection.fetchval(_SQL["may_start"]):
            return
    with suppress(asyncpg.LockNotAvailableError, UnavailableError):
        await with_write_lock(database, start)
