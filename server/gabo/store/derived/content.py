"""Facets, columns and column mappings: stored once, so that a repeat writes nothing."""

from collections.abc import Iterable

import msgspec

from gabo.core.names import Name, hash_id
from gabo.core.projection.columns import columns_of, edges_of
from gabo.core.projection.project import Blob, Expansion, Projection
from gabo.store.database import Connection
from gabo.store.named_sql import beside, write_rows

_SQL = beside(__file__)


async def store(
    connection: Connection, projections: Iterable[Projection]
) -> tuple[set[Name], dict[int, set[str]]]:
    """Stores what is new. Returns the datasets that new column mappings cite, and the column
    descriptions of each dataset that has a new schema."""
    blobs: dict[int, Blob] = {}
    expansions: dict[int, Expansion] = {}
    for projection in projections:
        blobs |= projection.blobs
        expansions |= projection.expansions
    if not blobs:
        return set(), {}
    fresh_blobs, fresh_expansions = (
        await connection.fetch(_SQL["missing"], list(blobs), list(expansions))
    )[0]
    await write_rows(connection, _SQL["add_blobs"], [(id_, *blobs[id_]) for id_ in fresh_blobs])

    columns: list[tuple[object, ...]] = []
    edges: list[tuple[object, ...]] = []
    cited = set()
    described: dict[int, set[str]] = {}
    for id_ in fresh_expansions:
        dataset_id, blob_id = expansions[id_]
        name, facet = blobs[blob_id].name, msgspec.json.decode(blobs[blob_id].content)
        if name == "schema":
            for position, column in enumerate(columns_of(facet)):
                described.setdefault(dataset_id, set()).add(column.description or "")
                columns.append(
                    (dataset_id, hash_id(column.name), position, column.name, column.type)
                )
        else:
            for position, edge in enumerate(edges_of(name, facet)):
                edges.append((id_, position, dataset_id, edge.source.id, *edge[1:]))
                cited.add(edge.source)
    await write_rows(connection, _SQL["add_expansions"], [(id_,) for id_ in fresh_expansions])
    await write_rows(connection, _SQL["add_columns"], columns)
    await write_rows(connection, _SQL["add_column_edges"], edges)
    return cited, described
