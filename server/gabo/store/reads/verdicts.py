"""Judges names for the members of some teams, and remembers the verdicts.

Each request first reads `access_change` in its own snapshot, and judges again what the changes
since the last request affect. So a verdict is never out of date, whichever server wrote, and an
event that only repeats known lineage costs nothing.
"""

from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Collection, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias
from uuid import UUID

from asyncpg import Record

from gabo.core.names import Name, hash_id
from gabo.core.redaction.redact import placeholder
from gabo.core.redaction.references import Access, Level
from gabo.core.teams import Kind, Teams
from gabo.store.access_changes import Position, changes_since
from gabo.store.database import Connection
from gabo.store.named_sql import load_queries
from gabo.store.reads.held_ids import HeldIds
from gabo.store.reads.teams import read_teams, teams_of_jobs
from gabo.store.reads.visibility import Visibility, visibility_of

_SQL = load_queries(__file__)
_FOLLOW_INDEXES = load_queries(__file__, "query_plans.sql")["follow_indexes"]
# A team with more datasets or jobs is matched by its patterns, and judged only as it is asked for.
_MOST_HELD = 5000
_KEPT_BYTES = 32 * 2**20
_ENTRY_BYTES = 250

Subject: TypeAlias = tuple[Kind, Name]
Admit: TypeAlias = Callable[[Teams], Visibility]


@dataclass(slots=True, eq=False)
class Verdicts:
    """What is known at one position in `access_change`. Entries are added, but never changed."""

    by_patterns: Visibility
    position: Position | None = None
    """None if changes are not being noted. Then the verdicts serve one answer only."""
    held: HeldIds | None = None
    names: dict[Subject, Access | None] = field(default_factory=dict)
    """None for a name that no row has."""
    mentions: dict[str, bool] = field(default_factory=dict)
    """Whether a name in a text can mean something restricted, and nothing that is visible."""
    size: int = 0

    async def judge(
        self, connection: Connection, subjects: Iterable[Subject], mentions: Iterable[str] = ()
    ) -> None:
        """Add the verdicts that are missing. The connection must be at this position."""
        missing = [subject for subject in subjects if subject not in self.names]
        names: dict[Subject, Access | None] = dict.fromkeys(missing)
        for kind, look_up in (("dataset", _datasets), ("job", _jobs)):
            if by_id := {name.id: name for of_kind, name in missing if of_kind == kind}:
                names |= await look_up(connection, self.by_patterns, by_id)
        unjudged = {mention for mention in mentions if mention not in self.mentions}
        self.add(names, await _mentions(connection, self.by_patterns, unjudged))

    def add(self, names: dict[Subject, Access | None], mentions: dict[str, bool]) -> None:
        self.names |= names
        self.mentions |= mentions
        self.size += _ENTRY_BYTES * (len(names) + len(mentions)) + sum(map(len, mentions))
        self.size += sum(len(name.namespace) + len(name.name) for _, name in names)
        _trim()


# Least recently used first. Several event loops use it, so each step is one operation.
_kept: dict[Visibility, Verdicts] = {}


async def current_verdicts(
    connection: Connection, visibility: Visibility, admit: Admit | None = None
) -> Verdicts:
    """Return the verdicts for the snapshot of a read transaction.

    If its teams are not those of `visibility`, `admit` says what the caller may see now.
    """
    known = _kept.get(visibility)
    changes = await changes_since(connection, known.position if known else None)
    if known is None or changes is None or changes.rows is None:
        if (teams := await read_teams(connection)) is not visibility.teams:
            visibility = admit(teams) if admit else visibility_of(teams, visibility.own)
            return await current_verdicts(connection, visibility, admit)
        if changes is None:
            return Verdicts(visibility)
        known = await _load(connection, visibility, changes.newest)
    elif changes.rows:
        known = await _catch_up(connection, known, changes.newest, changes.rows)
    _kept.pop(visibility, None)
    _kept[visibility] = known
    if changes.rows != []:
        _trim()
    return known


async def jobs_of_runs(connection: Connection, ids: Collection[UUID]) -> list[tuple[UUID, Name]]:
    rows = await connection.fetch(_SQL["jobs_of_runs"], list(ids)) if ids else []
    return [(id_, Name(namespace, name)) for id_, namespace, name in rows]


def _trim() -> None:
    entries = list(_kept.items())
    excess = sum(verdicts.size for _, verdicts in entries) - _KEPT_BYTES
    for visibility, verdicts in entries:
        if excess <= 0:
            break
        _kept.pop(visibility, None)
        excess -= verdicts.size


@asynccontextmanager
async def _by_index(connection: Connection) -> AsyncIterator[None]:
    """Follow indexes within the block, and then give the reader its own planner options back."""
    await connection.execute(f"SAVEPOINT judging; {_FOLLOW_INDEXES}")
    yield
    await connection.execute("ROLLBACK TO judging")


async def _load(connection: Connection, visibility: Visibility, position: Position) -> Verdicts:
    verdicts = Verdicts(visibility, position, size=_ENTRY_BYTES)
    async with _by_index(connection):
        rows = await connection.fetch(*visibility.bind(_SQL["held"], (_MOST_HELD + 1,)))
        verdicts.held = _with_judged(HeldIds(frozenset(), frozenset()), (), rows)
        await _judge_visible(connection, verdicts, rows if verdicts.held else ())
    return verdicts


async def _catch_up(
    connection: Connection, old: Verdicts, position: Position, changes: list[Record]
) -> Verdicts:
    """Return a copy without what the changes affect, since requests may still use the old one."""
    new = replace(old, position=position, names=old.names.copy(), mentions=old.mentions.copy())
    ids = [
        list({change[column] for change in changes} - {None})
        for column in ("dataset_id", "job_id", "parent_id")
    ]
    former: list[tuple[Any, ...]] = [
        ("job", change["job_id"], *change["names"])
        if change["dataset_id"] is None
        else ("dataset", change["dataset_id"], *change["names"])
        for change in changes
        if change["names"]
    ]
    async with _by_index(connection):
        rows = await connection.fetch(*old.by_patterns.bind(_SQL["affected"], tuple(ids)))
        for kind, _, namespace, name, full_name, *_ in (*former, *rows):
            new.names.pop((kind, Name(namespace, name)), None)
            new.names.pop((kind, Name(namespace, full_name)), None)
            for mention in _mentioned_as(kind, name):
                new.mentions.pop(mention, None)
        new.held = old.held and _with_judged(old.held, former, rows)
        await _judge_visible(connection, new, rows)
    return new


def _with_judged(held: HeldIds, former: Sequence[Any], rows: Sequence[Any]) -> HeldIds | None:
    """Replace the former rows by those just judged. Return None if that gives too many."""
    lists = []
    for kind, ids in (("dataset", held.datasets), ("job", held.jobs)):
        outdated = {row[1] for row in (*former, *rows) if row[0] == kind}
        lists.append(ids - outdated | {row[1] for row in rows if row[0] == kind and row[-1]})
    if max(map(len, lists)) > _MOST_HELD:
        return None
    return held if lists == [held.datasets, held.jobs] else HeldIds(*lists)


async def _judge_visible(
    connection: Connection, verdicts: Verdicts, rows: Iterable[Record]
) -> None:
    """Judge a team's own names before they are asked for, since most answers hold no others."""
    names: dict[Subject, Access | None] = {}
    jobs: list[Subject] = []
    mentions: dict[str, bool] = {}
    for kind, _, namespace, name, full_name, can_be_mentioned, visible in rows:
        if not visible:
            continue
        if kind == "dataset":
            names[kind, Name(namespace, name)] = Access(Level.VISIBLE, Name(namespace, name))
        else:
            jobs += (kind, Name(namespace, name)), (kind, Name(namespace, full_name))
        if can_be_mentioned:
            mentions |= dict.fromkeys(_mentioned_as(kind, name), False)
    verdicts.add(names, mentions)
    await verdicts.judge(connection, jobs)


async def _datasets(
    connection: Connection, visibility: Visibility, names: dict[int, Name]
) -> dict[Subject, Access]:
    teams = visibility.teams
    rows = await connection.fetch(*visibility.bind(_SQL["datasets"], (list(names),)))
    return {
        ("dataset", names[id_]): Access(Level.VISIBLE, names[id_])
        if visible
        else placeholder(
            teams.placeholder_key, str(node_id), teams.holding("dataset", Name(namespace, name))
        )
        for id_, node_id, namespace, name, visible in rows
    }


async def _jobs(
    connection: Connection, visibility: Visibility, names: dict[int, Name]
) -> dict[Subject, Access]:
    rows = await connection.fetch(*visibility.bind(_SQL["jobs"], (list(names),)))
    restricted = {row["id"] for row in rows if not row["visible"]}
    holders = await teams_of_jobs(connection, visibility.teams, restricted)
    jobs: dict[Subject, Access] = {}
    for id_, full_id, own_name, visible, mixed, hides_parent in rows:
        for name in filter(None, map(names.get, {id_, full_id})):
            if visible:
                shown = Name(name.namespace, own_name) if hides_parent else name
                level = Level.MIXED if mixed else Level.VISIBLE
                access = Access(level, shown, hides_parent=hides_parent)
            else:
                access = placeholder(visibility.teams.placeholder_key, f"job {id_}", holders[id_])
            jobs["job", name] = max(access, jobs.get(("job", name), access))
    return jobs


async def _mentions(
    connection: Connection, visibility: Visibility, names: set[str]
) -> dict[str, bool]:
    if not names:
        return {}
    leaves = set(map(hash_id, {Name("", name).leaf for name in names}))
    rows = await connection.fetch(*visibility.bind(_SQL["mentioned"], (list(leaves), list(names))))
    meant: defaultdict[bool, set[str]] = defaultdict(set)
    for kind, name, visible in rows:
        meant[visible].update(_mentioned_as(kind, name))
    restricted = meant[False] - meant[True]
    return {name: name in restricted for name in names}


def _mentioned_as(kind: str, name: str) -> Iterable[str]:
    """List how a text can name it: a job in full, a dataset also by its last parts."""
    if kind == "job":
        return [name.lower()]
    parts = name.lower().replace('"', "").replace("`", "").split(".")
    return (".".join(parts[start:]) for start in range(len(parts)))
