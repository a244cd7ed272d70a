"""Guesses cheaply where a walk downstream will go, so that many levels can be loaded at once.

The evidence for one level takes about thirty statements, however few nodes it has, and a guess
takes one. A guess only fills the caches of loaders, so a wrong one costs time and nothing else.
"""

from collections.abc import Iterable
from datetime import datetime

from gabo.graph.traverse import Hop, WalkLimits, traverse
from gabo.graph.vertex import Vertex
from gabo.store.database import Connection
from gabo.store.named_sql import load_queries

_SQL = load_queries(__file__)

_MOST_GUESSED = 500
_MOST_READERS = 50
_MOST_COLUMN_EDGES = 2000


class Lookahead:
    """Follows today's edges from datasets, and reported lineage from columns. One for each walk."""

    def __init__(self, connection: Connection, since: datetime | None) -> None:
        self._connection, self._since = connection, since
        self._guessed: set[Vertex] = set()

    async def guess(self, frontier: Iterable[Vertex], depth: int, room: int) -> list[Vertex]:
        """List what is new in the frontier and probably follows it within `depth` and `room`."""
        roots = [vertex for vertex in dict.fromkeys(frontier) if vertex not in self._guessed]
        if depth < 1 or room < 1 or len(roots) >= _MOST_GUESSED:
            return []
        limits = WalkLimits(depth, min(len(roots) + room, _MOST_GUESSED))
        found = list((await traverse(roots, self._load, limits)).distance)
        self._guessed.update(found)
        return found

    async def _load(self, frontier: list[Vertex]) -> list[Hop[Vertex, None]]:
        tables = [vertex.id for vertex in frontier if not vertex.column]
        columns = [vertex for vertex in frontier if vertex.column]
        nodes, names = {vertex.id for vertex in columns}, {vertex.column for vertex in columns}
        arguments = tables, nodes, names, self._since, _MOST_READERS, _MOST_COLUMN_EDGES
        starts = set(frontier)
        hops = (
            Hop(Vertex.field(source, column), Vertex.field(target, filled), None)
            for source, column, target, filled in await self._connection.fetch(
                _SQL["next_level"], *arguments
            )
        )
        return [hop for hop in hops if hop.start in starts and hop.end not in self._guessed]
