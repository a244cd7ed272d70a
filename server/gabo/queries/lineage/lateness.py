"""Jobs and datasets that have missed their usual time."""

import asyncio
from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from gabo.core.answers.nodes import NodeKind
from gabo.core.cadence import Cadence, learn
from gabo.queries.lineage.vertex import Vertex
from gabo.store.database import Connection
from gabo.store.named_sql import beside

_SQL = beside(__file__)

# The second reaches over a weekend for something that happens every five minutes.
_TIMES_READ = (32, 2500)


class Late(NamedTuple):
    cadence: Cadence
    last: datetime

    @property
    def due(self) -> datetime:
        return self.cadence.due_after(self.last)


async def overdue(
    connection: Connection, vertices: Collection[Vertex], now: datetime
) -> dict[Vertex, Late]:
    """By when jobs completed and datasets were written. Only suspects have their history read."""
    found: dict[Vertex, Late] = {}
    for kind in (NodeKind.JOB, NodeKind.DATASET):
        late: dict[int, Late] = {}
        suspects = [vertex.id for vertex in vertices if vertex.kind is kind]
        for count in _TIMES_READ:
            rows = await connection.fetch(_SQL[kind], suspects, now, count) if suspects else []
            late = await asyncio.to_thread(_late, {row[0]: row[1] for row in rows}, now)
            suspects = list(late)
        found |= {Vertex(kind, id_): one for id_, one in late.items()}
    return found


def _late(times: dict[int, list[datetime]], now: datetime) -> dict[int, Late]:
    return {
        id_: Late(cadence, max(own))
        for id_, own in times.items()
        if (cadence := learn(own)) and cadence.is_late(max(own), now)
    }
