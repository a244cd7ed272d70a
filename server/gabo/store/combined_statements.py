"""Send several reads, or writes to different tables, as one statement. Each saves a round trip."""

import re
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterable, Sequence
from contextlib import asynccontextmanager
from functools import cache
from typing import Any, NamedTuple, TypeAlias, cast

from gabo.store.database import Connection

_WRITE = re.compile(r"(?:INSERT INTO|UPDATE) (\w+)")
_READS_A_TABLE = re.compile(r"\b(?:FROM\s(?!unnest\()|JOIN\b)")
_PARAMETER = re.compile(r"\$(\d+)")
# asyncpg decodes an array inside a row only once it has met that type outside one.
_ARRAY_TYPES = "NULL::bigint[], NULL::bytea[], NULL::timestamptz[]"

Rows: TypeAlias = Sequence[Any]
"""Records or tuples, so a column is found by its position only."""


class Read(NamedTuple):
    sql: str
    arguments: tuple[object, ...]


async def fetch_together(connection: Connection, *reads: Read | None) -> list[Rows]:
    """Return the rows of each read, and no rows for a None."""
    wanted = [read for read in reads if read]
    found: Iterable[Rows] = ()
    if len(wanted) == 1:
        found = [await connection.fetch(wanted[0].sql, *wanted[0].arguments)]
    elif wanted:
        sql = _combine_reads(*((read.sql, len(read.arguments)) for read in wanted))
        [found] = await connection.fetch(sql, *(one for read in wanted for one in read.arguments))
    results = iter(found)
    return [next(results) if read else () for read in reads]


@asynccontextmanager
async def combining_writes(
    connection: Connection, tables: Collection[str]
) -> AsyncIterator[Connection]:
    """Yield a connection that holds writes to these tables back until another statement comes.

    A write waits only if all its rows come from its arguments, so no statement sees a difference.
    Name few tables: each combination of statements is planned and kept.
    """
    combining = _CombiningConnection(connection, tables)
    yield cast(Connection, combining)
    await combining.flush()


class _CombiningConnection:
    def __init__(self, connection: Connection, tables: Collection[str]) -> None:
        self._connection, self._tables = connection, tables
        self._waiting: dict[str, tuple[str, tuple[object, ...]]] = {}

    async def execute(self, sql: str, *arguments: object) -> None:
        table = _written_table(sql)
        if table in self._waiting or table not in self._tables:
            await self.flush()
        if table in self._tables:
            self._waiting[table] = sql, arguments
        else:
            await self._connection.execute(sql, *arguments)

    async def flush(self) -> None:
        writes, self._waiting = self._waiting.values(), {}
        if writes:
            sql = _combine_writes(*((sql, len(arguments)) for sql, arguments in writes))
            await self._connection.execute(sql, *(one for _, given in writes for one in given))

    def __getattr__(self, name: str) -> Callable[..., Awaitable[Any]]:
        method: Callable[..., Awaitable[Any]] = getattr(self._connection, name)

        async def after_waiting_writes(*arguments: object) -> Any:
            await self.flush()
            return await method(*arguments)

        return after_waiting_writes if self._waiting else method


@cache
def _written_table(sql: str) -> str:
    """Return the table that an INSERT or UPDATE writes. It is empty if the statement reads one."""
    found = _WRITE.match(sql)
    return found[1] if found and not _READS_A_TABLE.search(sql) else ""


@cache
def _combine_writes(*statements: tuple[str, int]) -> str:
    """Join statements, each given with its number of parameters: `WITH write_0 AS (first) last`."""
    *first, last = _number_parameters_through(statements)
    earlier = ", ".join(f"write_{n} AS (\n{sql}\n)" for n, sql in enumerate(first))
    return f"WITH {earlier}\n{last}" if earlier else last


@cache
def _combine_reads(*statements: tuple[str, int]) -> str:
    """Join statements into one that returns one row, with an array of rows for each."""
    parts = _number_parameters_through(statements)
    arrays = (f"ARRAY(SELECT r FROM (\n{sql}\n) r) AS rows_{n}" for n, sql in enumerate(parts))
    return f"SELECT {', '.join(arrays)}, {_ARRAY_TYPES}"


def _number_parameters_through(statements: Sequence[tuple[str, int]]) -> list[str]:
    parts, before = [], 0
    for sql, count in statements:
        parts.append(_shift_parameters(sql, before))
        before += count
    return parts


def _shift_parameters(sql: str, by: int) -> str:
    return _PARAMETER.sub(lambda found: f"${int(found[1]) + by}", sql)
