"""Search by any part of a name, which is all that Marquez's own search does."""

from dataclasses import dataclass
from datetime import datetime

from gabo.core.names import Name
from gabo.queries.browse.plans import choose
from gabo.queries.catalog.namespaces import namespace_id
from gabo.queries.search.hits import Key
from gabo.store.database import Connection
from gabo.store.named_sql import beside

_SQL = beside(__file__)


@dataclass(frozen=True, slots=True)
class Scope:
    kinds: tuple[str, ...]
    namespace: str | None = None
    before: datetime | None = None
    after: datetime | None = None


@dataclass(frozen=True, slots=True)
class Named:
    key: Key
    name: Name
    """The name that matched."""
    updated_at: datetime


async def names_holding(
    connection: Connection, pattern: str, scope: Scope, limit: int, *, newest_first: bool = False
) -> list[Named]:
    """Each node once, by name. `pattern` is a LIKE pattern that may match anywhere."""
    home = None if scope.namespace is None else namespace_id(scope.namespace)
    bounds = scope.before, scope.after
    asked = f"%{pattern}%", scope.kinds, home, *bounds, newest_first, limit
    rows = await choose(connection, "filtered", _SQL["holding"], *asked)
    return [Named(Key(*row[:2]), Name(*row[2:4]), row[4]) for row in rows]
