"""Admits a caller by its roles in teams, limits what its request reads, and redacts the answer."""

from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from litestar import Response

from gabo.core.access import Caller, Scope
from gabo.core.errors import ForbiddenError
from gabo.core.teams import Teams
from gabo.http.team_routes import TEAM_ROUTES, Reading, TeamRoute
from gabo.store.database import Database
from gabo.store.reads.redaction import MemberReads
from gabo.store.reads.teams import read_teams, recent_teams
from gabo.store.reads.visibility import Visibility, visibility_of


@dataclass(frozen=True, slots=True)
class Restriction:
    member: MemberReads
    route: TeamRoute


RESTRICTION: ContextVar[Restriction | None] = ContextVar("restriction", default=None)
"""Set during the request of a caller who may see only what its teams hold."""


async def admit_by_team(
    database: Database, caller: Caller, needed: Scope, method: str, path: str
) -> tuple[Caller, Restriction | None]:
    """Admit a caller that lacks the scope for a route, or raise `ForbiddenError`."""
    route = TEAM_ROUTES.get((method, path))
    restricted = route and route.reading is not Reading.OWN and not caller.has(Scope.READ)

    def admit(teams: Teams) -> Visibility:
        return visibility_of(teams, _admitted(teams, caller, needed, route).teams())

    if route and restricted and method == "GET":
        # This saves a query: the read admits the caller again if its snapshot has other teams.
        # The handler gets no roles, which might be out of date.
        with suppress(ForbiddenError):
            reads = MemberReads(database, admit(recent_teams()), admit, may_write=False)
            return caller, Restriction(reads, route)
    async with database.connection() as connection:
        teams = await read_teams(connection)
    member = _admitted(teams, caller, needed, route)
    if not (route and restricted):
        return member, None
    reads = MemberReads(database, admit(teams), admit, may_write=method != "GET")
    return member, Restriction(reads, route)


@lru_cache(maxsize=1024)
def _admitted(teams: Teams, caller: Caller, needed: Scope, route: TeamRoute | None) -> Caller:
    caller = teams.with_roles(caller)
    if route is None or not caller.roles:
        raise ForbiddenError(
            f"this needs the '{needed}' scope, but the token '{caller.name}' "
            f"has only: {', '.join(sorted(caller.scopes)) or 'none'}"
            + (". A role in a team is not enough for it" if caller.roles else "")
        )
    if not caller.teams(route.role):
        raise ForbiddenError(
            f"this needs the role '{route.role}', which '{caller.name}' has in no team"
        )
    return caller


def database_for_request(database: Database) -> Database:
    if (restriction := RESTRICTION.get()) is None:
        return database
    route = restriction.route
    return restriction.member.limit(
        database, route.reading is Reading.VISIBLE_ROWS or route.filtered
    )


async def redact_response(response: Response[Any]) -> Response[Any]:
    """Remove what the caller may not see from a handler's answer, before it is encoded."""
    if (restriction := RESTRICTION.get()) and response.content is not None:
        if isinstance(response.content, bytes | str | dict):
            raise ForbiddenError(
                "this answer cannot be limited to a team: it needs the 'read' scope"
            )
        response.content = await restriction.member.redact(response.content)
    return response
