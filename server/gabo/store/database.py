"""Pool connections to PostgreSQL, and hand them out for reading, writing or single statements."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, closing, suppress
from dataclasses import dataclass, field, replace
from time import monotonic
from typing import TYPE_CHECKING, Self, TypeAlias

import asyncpg

from gabo.core.errors import UnavailableError
from gabo.store.watchdog import ConnectionWatchdog, connect_named

if TYPE_CHECKING:
    Connection: TypeAlias = asyncpg.pool.PoolConnectionProxy[asyncpg.Record]
    Pool: TypeAlias = asyncpg.Pool[asyncpg.Record]
else:
    Connection = asyncpg.Connection
    Pool = asyncpg.Pool

WRITE_LOCK = 0x6761626F

READ_GATE = "gabo_schema_version"
"""Every read shares a lock on this table, which no write touches. See `locks.pause_readers`."""

PROJECTION_VERSION = 1
"""Raise this when events that are already stored must give other derived rows than they did.

A server that finds tables of a lower version replays the log by itself.
"""

# Producers give up after 5 s, so a request that cannot get a connection must fail sooner.
_WAIT_SECONDS = 3.0
_WRITERS = 3
# Connections that read requests leave free, for tokens, probes and workers.
_RESERVED_CONNECTIONS = 2
_RELEASE_SECONDS = 1.0
_PREPARED_STATEMENTS = 300
# A new connection plans every statement again, which holds up its first events for 50 ms or more.
_QUERIES_PER_CONNECTION = 5_000_000
_REPLICA_WAIT_SECONDS = 0.25
_REPLICA_RETRY_SECONDS = 5.0

_BACKEND_PID = "SELECT pg_backend_pid()"
_COMMITTED = """
    SELECT CASE current_setting('synchronous_commit')
           WHEN 'off' THEN pg_current_wal_insert_lsn() ELSE pg_current_wal_flush_lsn() END
"""
_REPLAYED = "SELECT pg_is_in_recovery() AND pg_last_wal_replay_lsn() >= $1"

# Settings are local to the transaction, which is all that a pooler in transaction mode keeps.
# LOCK takes no snapshot, so a read that waited for a replay's swap sees all of the new tables.
_BEGIN_READING = f"""
    BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
    SET LOCAL jit = off;
    LOCK TABLE {READ_GATE} IN ACCESS SHARE MODE
"""

# A plan made while the tables were small would scan them whole once they are large, and planning
# each batch afresh costs more than running it. So the writer gets index plans, made once.
_BEGIN_WRITING = f"""
    BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL gabo.projection_version = {PROJECTION_VERSION};
    SET LOCAL jit = off;
    SET LOCAL enable_seqscan = off;
    SET LOCAL enable_mergejoin = off;
    SET LOCAL enable_hashjoin = off;
    SET LOCAL plan_cache_mode = force_generic_plan;
"""
# The watchdog ends a frozen lock holder sooner, but only if it has the same database role.
TAKE_WRITE_LOCK = f"""
    SET LOCAL idle_in_transaction_session_timeout = '60s';
    SELECT pg_advisory_xact_lock({WRITE_LOCK})
"""

_OUTAGES = (
    OSError,
    asyncpg.PostgresConnectionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.OperatorInterventionError,
    asyncpg.PostgresSystemError,
    asyncpg.ReadOnlySQLTransactionError,
    asyncpg.TransactionRollbackError,
)


@dataclass(frozen=True, slots=True)
class _Pool:
    url: str = field(repr=False)
    connections: Pool


@dataclass(frozen=True, slots=True)
class _Pools:
    """The connections of one event loop, which no other loop can use."""

    general: _Pool
    writers: _Pool
    replica: "_Replica | None"
    readers: asyncio.Semaphore

    async def close(self) -> None:
        all_ = [self.general, self.writers, *([self.replica.pool] if self.replica else [])]
        pools = [pool.connections for pool in all_]
        try:
            await asyncio.wait_for(asyncio.gather(*(p.close() for p in pools)), _WAIT_SECONDS)
        except TimeoutError:
            for pool in pools:
                pool.terminate()


@dataclass(frozen=True, slots=True)
class _Target:
    url: str = field(repr=False)
    replica_url: str | None = field(repr=False)
    prepare: bool

    async def open(self, size: int) -> _Pools:
        url, replica_url, prepare = self.url, self.replica_url, self.prepare
        return _Pools(
            await _pool(url, size, prepare),
            await _pool(url, _WRITERS, prepare),
            _Replica(await _pool(replica_url, size, prepare)) if replica_url else None,
            asyncio.Semaphore(max(1, size - _RESERVED_CONNECTIONS)),
        )


@dataclass(frozen=True, slots=True)
class Database:
    """Pools of connections. An outage surfaces as `UnavailableError`.

    Writers have a pool of their own, so that slow reads cannot keep events waiting.
    """

    _target: _Target
    _first: _Pools
    main_loop: asyncio.AbstractEventLoop
    """The event loop that connected. In a server, it takes the events."""
    _by_loop: dict[asyncio.AbstractEventLoop, _Pools] = field(default_factory=dict)
    _read_seconds: float | None = None
    _for_readers: Callable[[Connection], Connection] | None = None

    @classmethod
    async def connect(cls, url: str, *, size: int = 8, replica_url: str | None = None) -> Self:
        target = _Target(url, replica_url, prepare=not await _is_behind_pooler(url))
        return cls(target, await target.open(size), asyncio.get_running_loop())

    @asynccontextmanager
    async def pools_for_this_loop(self, size: int) -> AsyncIterator[None]:
        """Give the running event loop pools of its own, for the length of the block."""
        loop = asyncio.get_running_loop()
        pools = self._by_loop[loop] = await self._target.open(size)
        try:
            yield
        finally:
            await pools.close()

    @property
    def _pools(self) -> _Pools:
        return self._by_loop.get(asyncio.get_running_loop(), self._first)

    def with_read_timeout(self, seconds: float) -> Self:
        """Return a view of the same pools that limits each statement in `reading`."""
        return replace(self, _read_seconds=seconds)

    def with_reader(self, wrap: Callable[[Connection], Connection]) -> Self:
        """Return a view of the same pools whose `reading` and `connection` lend `wrap(it)`."""
        return replace(self, _for_readers=wrap)

    async def close(self) -> None:
        await self._first.close()

    def connection(self) -> AbstractAsyncContextManager[Connection]:
        """Lend a connection on which each statement commits by itself."""
        lent = _acquire(self._pools.general)
        return _wrapped(lent, self._for_readers) if self._for_readers else lent

    @asynccontextmanager
    async def reading(self, options: str = "") -> AsyncIterator[Connection]:
        """Open a read-only transaction in which every statement sees the same snapshot.

        It sees everything that was committed before it began, also when a replica serves it.
        `options` are SET LOCAL statements, which are sent with the BEGIN.
        """
        pools, begin, limit = self._pools, f"{_BEGIN_READING}; {options}", self._read_seconds
        pool = pools.general
        if limit:
            begin += f"; SET LOCAL statement_timeout = {max(1, round(limit * 1000))}"
        try:
            async with asyncio.timeout(_WAIT_SECONDS):
                await pools.readers.acquire()
        except TimeoutError:
            raise UnavailableError("the server is answering too many requests at once") from None
        try:
            if pools.replica and await pools.replica.has_caught_up_with(pool):
                pool = pools.replica.pool
            # A request has its own time limit, and may compute for long between two statements.
            lent = _acquire(pool, watched=not limit)
            async with lent as connection, _transaction(connection, begin):
                yield self._for_readers(connection) if self._for_readers else connection
        except UnavailableError as error:
            if limit and isinstance(error.__cause__, asyncpg.QueryCanceledError):
                raise UnavailableError(
                    f"the request took the database over {limit:g} s and was stopped: "
                    "ask for less, or raise --read-timeout"
                ) from error
            raise
        finally:
            pools.readers.release()

    @asynccontextmanager
    async def writing(self, *, lock: bool = True) -> AsyncIterator[Connection]:
        """Open a transaction that holds the write lock, which all servers on the database share.

        Only one writer runs at a time, so writers cannot deadlock and the log's order is the order
        of commits. Pass `lock=False` only for rows that no other writer changes.
        """
        begin = _BEGIN_WRITING + TAKE_WRITE_LOCK if lock else _BEGIN_WRITING
        async with _acquire(self._pools.writers) as connection, _transaction(connection, begin):
            yield connection


class _Replica:
    def __init__(self, pool: _Pool) -> None:
        self.pool = pool
        self._retry_at = 0.0

    async def has_caught_up_with(self, primary: _Pool) -> bool:
        """Wait up to 0.25 s for the replica. If it is behind or down, skip it for the next 5 s."""
        if monotonic() < self._retry_at:
            return False
        async with _acquire(primary) as connection:
            position = await connection.fetchval(_COMMITTED)
        with suppress(UnavailableError, TimeoutError):
            async with asyncio.timeout(_REPLICA_WAIT_SECONDS), _acquire(self.pool) as connection:
                while not await connection.fetchval(_REPLAYED, position):
                    await asyncio.sleep(0.002)
                return True
        self._retry_at = monotonic() + _REPLICA_RETRY_SECONDS
        return False


async def _pool(url: str, size: int, prepare: bool) -> _Pool:
    connections = await asyncpg.create_pool(
        url,
        min_size=0,
        max_size=size,
        max_queries=_QUERIES_PER_CONNECTION,
        timeout=_WAIT_SECONDS,
        connect=connect_named,
        reset=_skip_reset,
        statement_cache_size=_PREPARED_STATEMENTS if prepare else 0,
    )
    return _Pool(url, connections)


async def _is_behind_pooler(url: str) -> bool:
    """Detect a pooler such as PgBouncer, which may not keep prepared statements.

    A pooler announces a made-up process id, which differs from the real one.
    """
    try:
        connection = await asyncpg.connect(url, timeout=_WAIT_SECONDS, statement_cache_size=0)
        try:
            return bool(await connection.fetchval(_BACKEND_PID) != connection.get_server_pid())
        finally:
            await connection.close()
    except (OSError, asyncpg.PostgresError, asyncpg.InterfaceError) as error:
        raise _unavailable(error) from error


@asynccontextmanager
async def _acquire(pool: _Pool, *, watched: bool = True) -> AsyncIterator[Connection]:
    try:
        connection = await pool.connections.acquire(timeout=_WAIT_SECONDS)
    except (OSError, asyncpg.PostgresError, asyncpg.InterfaceError) as error:
        raise _unavailable(error) from error
    try:
        name = connection.get_settings().application_name
        watchdog = ConnectionWatchdog(pool.url, name, lambda: _terminate(connection))
        with closing(watchdog):
            if not watched:
                watchdog.close()
            yield connection
    except asyncio.CancelledError:
        if _is_lost(connection):
            await pool.connections.expire_connections()
        raise
    except (*_OUTAGES, asyncpg.InterfaceError, asyncpg.InternalClientError) as error:
        if _is_lost(connection):
            # What broke this one has most likely broken those that are idle.
            await pool.connections.expire_connections()
        elif not isinstance(error, _OUTAGES):
            raise
        raise _unavailable(error) from error
    finally:
        with suppress(*_OUTAGES, asyncpg.InterfaceError):
            await pool.connections.release(connection, timeout=_RELEASE_SECONDS)


@asynccontextmanager
async def _wrapped(
    lent: AbstractAsyncContextManager[Connection], wrap: Callable[[Connection], Connection]
) -> AsyncIterator[Connection]:
    async with lent as connection:
        yield wrap(connection)


def savepoint(connection: Connection) -> AbstractAsyncContextManager[None]:
    """Open a part of a transaction that can fail without the rest."""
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
        undone = False
        try:
            with suppress(*_OUTAGES, asyncpg.InterfaceError, asyncpg.InternalClientError):
                async with asyncio.timeout(_WAIT_SECONDS):
                    await connection.execute(rollback)
                undone = True
        finally:
            if not undone:
                _terminate(connection)
        raise
    await connection.execute(commit)


async def _skip_reset(_: object) -> None:
    """Skip the pool's reset of a connection: Gabo changes no session state, so it saves a trip."""


def _terminate(connection: Connection) -> None:
    with suppress(asyncpg.InterfaceError):
        connection.terminate()


def _is_lost(connection: Connection) -> bool:
    try:
        return connection.is_closed()
    except asyncpg.InterfaceError:  # the pool has already taken a broken connection back
        return True


def _unavailable(error: Exception) -> UnavailableError:
    cause = str(error) or "no connection became free in time"
    return UnavailableError(f"the database is not available: {cause}")
