"""Reads the teams, and finds which of them hold a dataset or a job."""

from collections.abc import Collection
from itertools import starmap
from typing import Any

import msgspec
from pydantic import ValidationError

from gabo.core.names import Name
from gabo.core.teams import Team, Teams
from gabo.store.database import Connection
from gabo.store.named_sql import load_queries
from gabo.store.reads.visibility import visibility_on

_SQL = load_queries(__file__)
_KEPT_VERSIONS = 8
# A version is a hash of the stored entries, so it means the same teams in any database.
_by_version: dict[str, Teams] = {}
_NO_TEAMS = Teams()
_recent = [_NO_TEAMS]


def recent_teams() -> Teams:
    """Return the teams that were read last, which may be out of date."""
    return _recent[0]


async def read_teams(connection: Connection) -> Teams:
    """Return the teams as of the connection's snapshot. Unless they changed, it gets one row."""
    if visibility := await visibility_on(connection):
        return visibility.teams
    teams = _recent[0] = await _stored_teams(connection)
    return teams


async def _stored_teams(connection: Connection) -> Teams:
    version = await connection.fetchval(_SQL["version"])
    if version is None:
        return _NO_TEAMS
    if (teams := _by_version.get(version)) is not None:
        return teams
    rows = await connection.fetch(_SQL["entries"])
    values = {name: msgspec.json.decode(value) for _, name, value in rows}
    key = str(values.pop("", ""))
    teams = Teams(tuple(filter(None, starmap(_read_team, values.items()))), key)
    if len(_by_version) >= _KEPT_VERSIONS:
        _by_version.clear()
    if rows:
        _by_version[rows[0]["version"]] = teams
    return teams


def _read_team(name: str, value: Any) -> Team | None:
    """Return None for an entry that is no team. An admin can load any entry from a file."""
    try:
        return Team.model_validate(value | {"name": name})
    except (ValidationError, TypeError):
        return None


async def teams_of_datasets(
    connection: Connection, teams: Teams, ids: Collection[int]
) -> dict[int, list[str]]:
    """Map the ids of dataset names or nodes to the teams that hold the name that is shown."""
    if not (teams and ids):
        return {}
    rows = await connection.fetch(_SQL["shown_names"], list(ids))
    return {id_: teams.holding("dataset", Name(namespace, name)) for id_, namespace, name in rows}


async def teams_of_jobs(
    connection: Connection, teams: Teams, ids: Collection[int]
) -> dict[int, list[str]]:
    """Map job ids to their teams.

    A job that no pattern matches is held by the teams that hold all that it ever wrote, or, if it
    wrote nothing, all that it read. So is every Trino pipeline, since its name holds table names.
    """
    if not (teams and ids):
        return {}
    held = {
        id_: teams.holding("job", Name(namespace, name), Name(namespace, full_name))
        if kind == "job"
        else []
        for id_, kind, namespace, name, full_name in await connection.fetch(_SQL["jobs"], list(ids))
    }
    if unmatched := [id_ for id_, names in held.items() if not names]:
        rows = await connection.fetch(_SQL["job_datasets"], unmatched)
        of_node = await teams_of_datasets(connection, teams, {n for _, ns in rows for n in ns})
        for id_, nodes in rows:
            held[id_] = sorted(set.intersection(*(set(of_node.get(n, ())) for n in nodes)))
    return held
