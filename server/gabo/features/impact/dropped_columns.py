"""Finds the jobs whose `*` may have taken a column that its table no longer has.

SQL is read by today's schemas, so nothing else shows what the loss of such a column broke.
"""

from collections.abc import Collection

from gabo.core.answers.unknowns import UnknownKind
from gabo.graph.column_edges import ColumnEdgeLoader
from gabo.graph.evidence import Gap, overlap
from gabo.graph.vertex import Vertex
from gabo.store.reads.schemas import current_columns

_DETAIL = "the table no longer has the column, which a `*` may have taken before"


async def stars_over_dropped(lineage: ColumnEdgeLoader, changed: Collection[Vertex]) -> list[Gap]:
    columns = [(vertex.id, vertex.column) for vertex in changed if vertex.column]
    uses = await lineage.out_of({node for node, _ in columns})
    stars = {(r.job, r.column.id) for r in uses.references if r.by_position or not r.required}
    if not stars:
        return []
    schemas = await current_columns(lineage.tables.connection, {node for _, node in stars})
    shrunk = {
        node
        for node, name in columns
        if schemas.get(node) and not any(overlap(name, one.name.lower()) for one in schemas[node])
    }
    return [
        Gap(job, node, None, UnknownKind.MISSING_SCHEMA, _DETAIL)
        for job, node in sorted(stars)
        if node in shrunk
    ]
