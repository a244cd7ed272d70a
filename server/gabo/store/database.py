"""Connections to PostgreSQL, and the three ways to use one."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from typing import TYPE_CHECKING, Self, TypeAlias

import asyncpg

from gabo.core.errors import UnavailableError

if TYPE_CHECKING:
    Connection: TypeAlias = asyncpg.pool.PoolConnectionProxy[asyncpg.Record]
    Pool: TypeAlias = asyncpg.Pool[asyncpg.Record]
else:
    Connection = asyncpg.Connection
    Pool = asyncpg.Pool

WRITE_LOCK = 0x6761626F

# Producers give up after 5 s, so a request that cannot get a connection must fail sooner.
_WAIT_SECONDS = 3.0

# Settings are local to the transaction, which is all that a pooler in transaction mode keeps.
_BEGIN_READING = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL jit = off"

# A plan made while the tables were small would scan them whole once they are large, and planning
# each batch afresh costs more than running it. So the writer gets index plans, made once.
_BEGIN_WRITING = """
    BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL jit = off;
    SET LOCAL enable_seqscan = off;
    SET LOCAL enable_mergejoin = off;
    SET LOCAL enable_hashjoin = off;
    SET LOCAL plan_cache_mode = force_generic_plan;
"""
_LOCK = f"SELECT pg_advisory_xact_lock({WRITE_LOCK})"

_OUTAGES = (
    OSError,
    asyncpg.PostgresConnectionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.OperatorInterventionError,
    asyncpg.PostgresSystemError,
    asyncpg.ReadOnlySQLTransactionError,
    asyncpg.TransactionRollbackError,
)


class Database:
    """A pool of connections. An outage surfaces as `UnavailableError`."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool

    @classmethod
    async def connect(cls, url: str, *, size: int = 8) -> Self:
        pool = await asyncpg.create_pool(
            url, min_size=1, max_size=size, timeout=_WAIT_SECONDS, reset=_keep_session
        )
        return cls(pool)

    async def close(self) -> None:
        try:
            await asyncio.wait_for(self._pool.close(), _WAIT_SECONDS)
        except TimeoutError:
            self._pool.terminate()

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[Connection]:
        """A connection on which each statement commits by itself."""
        try:
            connection = await self._pool.acquire(timeout=_WAIT_SECONDS)
        except (OSError, asyncpg.PostgresError, asyncpg.InterfaceError) as error:
            raise _unavailable(error) from error
        try:
            yield connection
        except _OUTAGES as error:
            raise _unavailable(error) from error
        except (asyncpg.InterfaceError, asyncpg.InternalClientError) as error:
            if _is_lost(connection):
                raise _unavailable(error) from error
            raise
        finally:
            with suppress(*_OUTAGES, asyncpg.InterfaceError):
                await self._pool.release(connection)

    @asynccontextmanager
    async def reading(self) -> AsyncIterator[Connection]:
        """A read-only transaction in which every statement sees the same state."""
        async with self.connection() as connection, _transaction(connection, _BEGIN_READING):
            yield connection

    @asynccontextmanager
    async def writing(self, *, lock: bool = True) -> AsyncIterator[Connection]:
        """A transaction that holds the write lock, which all servers on the database share.

        Writers take turns, so they cannot deadlock and the log's order is the order of commits.
        Only a writer of tables that no other shares may go without the lock.
        """
        begin = _BEGIN_WRITING + _LOCK if lock else _BEGIN_WRITING
        async with self.connection() as connection, _transaction(connection, begin):
            yield connection


def savepoint(connection: Connection) -> AbstractAsyncContextManager[None]:
    """A part of a transaction that can fail without the rest."""
    return _transaction(connection, "SAVEPOINT part", "RELEASE part", "ROLLBACK TO part")


def is_outage(error: Exception) -> bool:
    return isinstance(error, _OUTAGES)


@asynccontextmanager
async def _transaction(
    connection: Connection, begin: str, commit: str = "COMMIT", rollback: str = "ROLLBACK"
) -> AsyncIterator[None]:
    try:
        await connection.execute(begin)
        yield
    except BaseException:
        with suppress(*_OUTAGES, asyncpg.InterfaceError, asyncpg.InternalClientError):
            await connection.execute(rollback)
        raise
    await connection.execute(commit)


async def _keep_session(_: object) -> None:
    """Nothing changes a session's state, so the pool need not spend a round trip resetting it."""


def _is_lost(connection: Connection) -> bool:
    try:
        return connection.is_closed()
    except asyncpg.InterfaceError:  # the pool has already taken a broken connection back
        return True


def _unavailable(error: Exception) -> UnavailableError:
    cause = str(error) or "no connection became free in time"
    return UnavailableError(f"the database is not available: {cause}")
