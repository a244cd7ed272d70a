"""Runs any read on only the rows that a member of some teams may see.

A query is put behind common table expressions that have the names of its tables, so readers need no
code for access. `SELECT count(*) FROM job` runs as:

    WITH job AS NOT MATERIALIZED (SELECT * FROM job t WHERE ...)
    SELECT count(*) FROM job

Unlike row-level security, this needs no database role, and costs other callers nothing.

A query that scans all jobs or datasets twice marks that part, so that each row is checked once:

    WITH shown AS NOT MATERIALIZED /* unless filtered */ (SELECT id FROM job)
"""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, TypeAlias, cast

from gabo.core.names import Name
from gabo.core.teams import Kind, Teams
from gabo.store.database import Connection
from gabo.store.named_sql import load_queries
from gabo.store.reads.held_ids import HeldIds, holds
from gabo.store.reads.name_patterns import like_patterns, split_prefixes

_SQL = {name: re.sub(r"--.*\n", "", sql) for name, sql in load_queries(__file__).items()}
_TABLES = [name.removeprefix("table_") for name in _SQL if name.startswith("table_")]
_CONDITION = re.compile(r"\{(claimed|dataset|job|job_of|subject):(\w+)\}")
_RUN_WITH_JOB = re.compile(
    r"\brun(?: ON [\w.]+ = [\w.]+)?\s+JOIN job ON job.id = run.job_id\s+WHERE\b"
)
_HELD = re.compile(r"\{held_(dataset|job):([\w.]+)\}")
_PATTERNS = ("$datasets", "$jobs", "$key_ranges", "$name_ranges", "$other_jobs")
_TYPES = dict.fromkeys(_PATTERNS, "text[]") | {"$dataset_ids": "bytea", "$job_ids": "bytea"}


@dataclass(frozen=True)
class Visibility:
    """What the members of `own` teams may see."""

    teams: Teams
    own: frozenset[str]

    def covers(self, kind: Kind, name: Name) -> bool:
        return not self.own.isdisjoint(self.teams.holding(kind, name))

    def bind(
        self, sql: str, arguments: tuple[object, ...], held: HeldIds | None = None
    ) -> tuple[Any, ...]:
        """Fill in the conditions of `visibility.sql`. Return the SQL, followed by its arguments."""
        text, used = _with_conditions(sql, len(arguments), by_id=held is not None)
        values = held.parameters if held else self._patterns
        return text, *arguments, *(values[name] for name in used)

    @cached_property
    def _patterns(self) -> dict[str, list[str]]:
        key_ranges, name_ranges, others = split_prefixes(self.teams.patterns("job"))
        return {
            "$datasets": like_patterns(self.teams.patterns("dataset", self.own)),
            "$jobs": like_patterns(self.teams.patterns("job", self.own)),
            "$key_ranges": key_ranges,
            "$name_ranges": name_ranges,
            "$other_jobs": others,
        }


Filtered: TypeAlias = bool | frozenset[str]
"""Which statements see only visible rows: all, or these."""
Sight: TypeAlias = tuple[Visibility, HeldIds | None]
FindSight: TypeAlias = Callable[[Connection], Awaitable[Sight]]


@dataclass(slots=True)
class _Lent:
    """A connection that was lent to a member's request."""

    plain: Connection
    find_sight: FindSight
    _sight: Sight | None = None

    async def sight(self) -> Sight:
        """Find what the caller may see, once and before the first statement."""
        if self._sight is None:
            self._sight = await self.find_sight(self.plain)
        return self._sight


@dataclass(frozen=True, slots=True)
class _TeamConnection:
    """Has only the methods that are safe, so a reader that needs another fails."""

    lent: _Lent
    filtered: Filtered

    async def fetch(self, sql: str, *arguments: object) -> Any:
        return await self.lent.plain.fetch(*await self._query(sql, arguments))

    async def fetchrow(self, sql: str, *arguments: object) -> Any:
        return await self.lent.plain.fetchrow(*await self._query(sql, arguments))

    async def fetchval(self, sql: str, *arguments: object) -> Any:
        return await self.lent.plain.fetchval(*await self._query(sql, arguments))

    async def execute(self, sql: str, *arguments: object) -> None:
        await self.lent.sight()
        await self.lent.plain.execute(sql, *arguments)

    async def _query(self, sql: str, arguments: tuple[object, ...]) -> tuple[Any, ...]:
        visibility, held = await self.lent.sight()
        if not (self.filtered if isinstance(self.filtered, bool) else sql in self.filtered):
            return sql, *arguments
        return visibility.bind(_on_visible_rows(sql), arguments, held)


@lru_cache(maxsize=256)
def visibility_of(teams: Teams, own: frozenset[str]) -> Visibility:
    return Visibility(teams, own)


def for_team_member(plain: Connection, find_sight: FindSight, filtered: Filtered) -> Connection:
    """Return a connection that filters these statements, and any other by `only_visible`."""
    return cast(Connection, _TeamConnection(_Lent(plain, find_sight), filtered))


def only_visible(connection: Connection) -> Connection:
    """Leave out what the caller may not see. Use it to look up a name that the caller gave."""
    team = _as_team_connection(connection)
    return cast(Connection, _TeamConnection(team.lent, True)) if team else connection


def unfiltered(connection: Connection) -> Connection:
    """See every row, also for a caller who may not."""
    team = _as_team_connection(connection)
    return team.lent.plain if team else connection


def is_restricted(connection: Connection) -> bool:
    """True if the caller may see only what its teams hold."""
    return _as_team_connection(connection) is not None


async def visibility_on(connection: Connection) -> Visibility | None:
    """Return what the caller may see, or None if that is everything."""
    team = _as_team_connection(connection)
    return (await team.lent.sight())[0] if team else None


async def held_on(connection: Connection) -> HeldIds | None:
    """Return the ids of what a member may see, if they are at hand. Use them only to save work."""
    team = _as_team_connection(connection)
    return (await team.lent.sight())[1] if team else None


def _as_team_connection(connection: object) -> _TeamConnection | None:
    return connection if isinstance(connection, _TeamConnection) else None


@lru_cache(maxsize=1024)
def _on_visible_rows(sql: str) -> str:
    tables = [table for table in _TABLES if re.search(rf"\b{table}\b", sql)]
    if _joins_its_runs_to_jobs(sql):
        tables.remove("run")
    if not tables:
        return sql
    sql = sql.replace("NOT MATERIALIZED /* unless filtered */", "MATERIALIZED")
    stand_ins = ", ".join(f"{t} AS NOT MATERIALIZED ({_SQL[f'table_{t}']})" for t in tables)
    if re.match(r"(?:--.*\n)*SELECT\b", sql):  # a level less to plan
        return f"WITH {stand_ins}\n{sql}"
    return f"WITH {stand_ins} SELECT * FROM ({sql.rstrip(';')}\n) answer"


def _joins_its_runs_to_jobs(sql: str) -> bool:
    """True if `run` is read once, and joined straight to `job`, which then filters it already."""
    code = re.sub(r"--.*", "", sql)
    return len(re.findall(r"\brun\b(?!\.)", code)) == 1 and bool(_RUN_WITH_JOB.search(code))


@lru_cache(maxsize=1024)
def _with_conditions(sql: str, taken: int, *, by_id: bool) -> tuple[str, list[str]]:
    """Expand the conditions, and number their parameters after the `taken` ones."""
    ending = "_by_id" if by_id else ""
    while _CONDITION.search(sql):
        sql = _CONDITION.sub(lambda found: _SQL[found[1] + ending].replace("{x}", found[2]), sql)
    sql = _HELD.sub(lambda found: holds(f"${found[1]}_ids", found[2]), sql)
    used = [name for name in _TYPES if name in sql]
    for number, name in enumerate(used, taken + 1):
        sql = sql.replace(name, f"${number}::{_TYPES[name]}")
    return sql, used
