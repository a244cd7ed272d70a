"""Looks up what an answer refers to, and removes what a member of some teams may not see."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar
from uuid import UUID

from gabo.core.names import Name
from gabo.core.redaction.redact import placeholder, redact
from gabo.core.redaction.references import Access, Findings, Level, Reference, References, collect
from gabo.core.teams import Kind
from gabo.store.access_changes import start_noting
from gabo.store.database import Connection, Database
from gabo.store.reads.query_plans import reading_by_index
from gabo.store.reads.teams import read_teams
from gabo.store.reads.verdicts import Admit, Subject, Verdicts, current_verdicts, jobs_of_runs
from gabo.store.reads.visibility import (
    Filtered,
    Sight,
    Visibility,
    for_team_member,
    unfiltered,
    visibility_on,
)

T = TypeVar("T")
_KINDS: tuple[Kind, ...] = ("dataset", "job")


@dataclass(slots=True)
class MemberReads:
    """The reads of one request by a member of some teams."""

    database: Database
    visibility: Visibility
    """By teams that may be out of date. Each snapshot checks them before it is read."""
    admit: Admit
    may_write: bool
    _connections: int = 0
    _verdicts: Verdicts | None = None

    def limit(self, database: Database, filtered: Filtered) -> Database:
        """Return the database for the request's handler."""

        def lend(plain: Connection) -> Connection:
            self._connections += 1
            return for_team_member(plain, self._find_sight, filtered)

        return database.with_reader(lend)

    async def redact(self, answer: object) -> Any:
        """Redact by verdicts that are at least as new as anything in the answer."""
        asked = collect(answer)
        verdicts = self._verdicts if self._connections == 1 and not self.may_write else None
        if verdicts and verdicts.position and _are_judged(asked, verdicts):
            return redact(answer, asked, _findings(asked, verdicts, ()))
        async with reading_by_index(self.database) as connection:
            verdicts = await current_verdicts(connection, self.visibility, self.admit)
            findings = await _look_up(connection, verdicts, asked)
        if verdicts.position is None:
            await start_noting(self.database)
        return redact(answer, asked, findings)

    async def _find_sight(self, connection: Connection) -> Sight:
        if not connection.is_in_transaction():  # each statement has a snapshot of its own
            return self.admit(await read_teams(connection)), None
        self._verdicts = await current_verdicts(connection, self.visibility, self.admit)
        self.visibility = self._verdicts.by_patterns
        return self.visibility, self._verdicts.held


async def redact_answer(connection: Connection, visibility: Visibility, answer: T) -> T:
    """Redact an answer that was read in this snapshot, or before it."""
    asked = collect(answer)
    findings = await _look_up(connection, await current_verdicts(connection, visibility), asked)
    redacted: T = redact(answer, asked, findings)
    return redacted


async def redact_part(connection: Connection, part: T) -> T:
    """Redact nodes or other structs before they are put in a shape that has no node ids."""
    if (visibility := await visibility_on(connection)) is None:
        return part
    return await redact_answer(unfiltered(connection), visibility, part)


async def _look_up(connection: Connection, verdicts: Verdicts, asked: References) -> Findings:
    runs = await jobs_of_runs(connection, asked.runs)
    subjects = _subjects(asked)
    subjects.update(("job", job) for _, job in runs)
    await verdicts.judge(connection, subjects, asked.mentions)
    return _findings(asked, verdicts, runs)


def _are_judged(asked: References, verdicts: Verdicts) -> bool:
    return (
        not asked.runs
        and _subjects(asked) <= verdicts.names.keys()
        and asked.mentions <= verdicts.mentions.keys()
    )


def _subjects(asked: References) -> set[Subject]:
    wanted = asked.names.union(*asked.ids.values())
    return {(k, name) for kind, name in wanted for k in ((kind,) if kind else _KINDS)}


def _findings(asked: References, verdicts: Verdicts, runs: Sequence[tuple[UUID, Name]]) -> Findings:
    stored, visibility = verdicts.names, verdicts.by_patterns

    def judge(readings: Sequence[Reference]) -> tuple[Name, Access]:
        """Choose the most restricted of the readings that have a row."""
        chosen = None
        for kind, name in readings:
            for option in (kind,) if kind else _KINDS:
                access = stored[option, name]
                if access and (chosen is None or access.level > chosen[1].level):
                    chosen = name, access
        return chosen or _judge_unknown(visibility, readings)

    levels: dict[UUID, Level] = {}
    for run, job in runs:
        level = judge([("job", job)])[1].level
        levels[run] = max(level, levels.get(run, level))
    return Findings(
        names={reference: judge([reference])[1] for reference in asked.names},
        ids={id_: judge(readings) for id_, readings in asked.ids.items() if readings},
        runs=levels,
        restricted_mentions=set(filter(verdicts.mentions.__getitem__, asked.mentions)),
        placeholder_key=visibility.teams.placeholder_key,
    )


def _judge_unknown(visibility: Visibility, readings: Sequence[Reference]) -> tuple[Name, Access]:
    """Judge a name that has no row, such as one in an old alert, by the patterns alone."""
    options = [(k, name) for kind, name in readings for k in ((kind,) if kind else _KINDS)]
    for kind, name in options:
        if visibility.covers(kind, name):
            return name, Access(Level.MIXED if kind == "job" else Level.VISIBLE, name)
    kind, name = options[-1]
    teams = visibility.teams
    return name, placeholder(teams.placeholder_key, str(name.id), teams.holding(kind, name))
