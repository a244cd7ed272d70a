"""Replace or alter tables that are in use, without making events queue behind the wait for them.

PostgreSQL grants locks in order. While a statement waits for a table that some open transaction
has read, every later write to that table waits too. So the wait is kept very short, and tried
again until the transaction has ended.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from itertools import count
from typing import TypeVar

import asyncpg
import structlog

from gabo.store.database import READ_GATE, TAKE_WRITE_LOCK, Connection

T = TypeVar("T")
_log = structlog.get_logger()

SHORT_WAIT = "SET LOCAL lock_timeout = '5ms'"
"""Run this before a statement that events would queue behind."""

# PostgreSQL cancels an autovacuum that has kept another session waiting for a second.
_VACUUM_WAIT_SECONDS = 3
_FIRST_READ_WAIT_SECONDS = 2
_LONGEST_READ_WAIT_SECONDS = 32
_LONGEST_PAUSE_SECONDS = 2.0
_LOG_EVERY_TRIES = 30


async def retry_while_locked(what: str, attempt: Callable[[int], Awaitable[T]]) -> T:
    """Call `attempt` with 0, 1, 2 and so on, until it gets its locks. It must undo its own work."""
    for tries in count():
        try:
            return await attempt(tries)
        except asyncpg.LockNotAvailableError:
            if tries % _LOG_EVERY_TRIES == 5:
                _log.warning(
                    f"{what} waits for another transaction on Gabo's tables to end: "
                    "look for an old xact_start in pg_stat_activity"
                )
            await asyncio.sleep(min(0.05 * (tries + 1) ** 2, _LONGEST_PAUSE_SECONDS))
    raise AssertionError


async def pause_readers(connection: Connection, tables: Sequence[str], tries: int) -> None:
    """Wait until no vacuum and no read of Gabo's uses the tables, and hold new ones back.

    Events go on meanwhile. Without this, reads that overlap would never leave the tables free.
    """
    seconds = min(_FIRST_READ_WAIT_SECONDS << min(tries, 8), _LONGEST_READ_WAIT_SECONDS)
    await connection.execute(
        f"""SET LOCAL lock_timeout = '{_VACUUM_WAIT_SECONDS}s';
            LOCK TABLE {", ".join(tables)} IN SHARE UPDATE EXCLUSIVE MODE;
            SET LOCAL lock_timeout = '{seconds}s';
            LOCK TABLE {READ_GATE};
            SET LOCAL lock_timeout = 0"""
    )


async def pause_writers(
    connection: Connection, tables: Sequence[str], wait: str = SHORT_WAIT
) -> None:
    """Take the write lock and then the tables, or soon raise `LockNotAvailableError`."""
    await connection.execute(
        f"{TAKE_WRITE_LOCK}; {wait}; LOCK TABLE {', '.join(tables)}; SET LOCAL lock_timeout = 0"
    )
