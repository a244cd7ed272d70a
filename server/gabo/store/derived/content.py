"""Store facets, columns and column lineage by content hash, so that a repeat writes nothing."""

import asyncio
from array import array
from collections.abc import Iterable, Mapping
from dataclasses import replace

import msgspec

from gabo.core.limits import MIB
from gabo.core.names import Name, hash_id
from gabo.core.projection.columns import ColumnEdge, columns_of, edges_in_pieces, edges_of
from gabo.core.projection.facets import value_at
from gabo.core.projection.project import Blob, FacetRows, Projection
from gabo.store.combined_statements import Read, Rows
from gabo.store.database import Connection
from gabo.store.named_sql import load_queries, write_rows
from gabo.store.packing import pack_facet

_SQL = load_queries(__file__)

_SMALL_BYTES = 64 * 1024
_ROWS_AT_A_TIME = 2000

# 1 MiB of ids. A set of as many would take ten times that.
_REMEMBERED_FACETS = 128 * 1024

_Rows = list[tuple[object, ...]]


class FacetCompressor:
    """Compresses an event's new facets before the write lock is taken.

    Most facets repeat and are already stored, so it skips those that it has compressed before.
    That is only a guess at what the database holds: `Facets` compresses any that it still lacks.
    """

    def __init__(self) -> None:
        self._seen = array("q", [0]) * _REMEMBERED_FACETS
        """Each id has one place, where it replaces the last."""

    def compress_new(self, projection: Projection) -> dict[int, bytes]:
        packed = {}
        for id_, blob in projection.blobs.items():
            if self._seen[id_ % _REMEMBERED_FACETS] != id_:
                self._seen[id_ % _REMEMBERED_FACETS] = id_
                packed[id_] = pack_facet(*blob)
        return packed


class Facets:
    """The facets of a batch, and the column and column-lineage rows that are made from them."""

    def __init__(self, projections: Iterable[Projection]) -> None:
        self._blobs: dict[int, Blob] = {}
        self._expansions: dict[int, FacetRows] = {}
        for projection in projections:
            self._blobs |= projection.blobs
            self._expansions |= projection.facet_rows

    def find_missing(self) -> Read | None:
        ids = list(self._blobs), list(self._expansions)
        return Read(_SQL["missing"], ids) if self._blobs else None

    async def store(
        self, connection: Connection, missing: Rows, packed: Mapping[int, bytes]
    ) -> tuple[set[Name], dict[int, set[str]]]:
        """Store what `find_missing` found. `packed` holds the facets that are already compressed.

        Return the source datasets of new column lineage, and the column descriptions of each
        dataset that has a new schema.
        """
        blobs, expansions = self._blobs, self._expansions
        fresh_blobs, fresh_expansions = missing[0] if missing else ((), ())
        if not (fresh_blobs or fresh_expansions):
            return set(), {}
        await _store_blobs(connection, {id_: blobs[id_] for id_ in fresh_blobs}, packed)

        columns: _Rows = []
        edges: _Rows = []
        source_datasets: set[Name] = set()
        described: dict[int, set[str]] = {}
        for id_ in fresh_expansions:
            dataset_id, blob_id, prewritten_sources = expansions[id_]
            blob = blobs[blob_id]
            if blob.name == "schema":
                for position, column in enumerate(columns_of(msgspec.json.decode(blob.content))):
                    described.setdefault(dataset_id, set()).add(column.description or "")
                    columns.append(
                        (dataset_id, hash_id(column.name), position, column.name, column.type)
                    )
            # A replay may have replaced the table since the rows were written, before the lock.
            elif prewritten_sources and await connection.fetchval(_SQL["has_column_edges"], id_):
                source_datasets |= prewritten_sources
            else:
                rows, sources = _column_edges(id_, dataset_id, blob)
                edges += rows
                source_datasets |= sources
        await write_rows(connection, _SQL["add_expansions"], [(id_,) for id_ in fresh_expansions])
        await write_rows(connection, _SQL["add_columns"], columns)
        await write_rows(connection, _SQL["add_column_edges"], edges)
        return source_datasets, described


async def store_large_facets(
    connection: Connection, projection: Projection, packed: Mapping[int, bytes]
) -> Projection:
    """Write an event's facets over 64 KiB and their column lineage before the write lock is taken.

    This needs no lock: the rows are keyed by their content, and nothing refers to them yet. Small
    facets are left out, since another event with the same one would wait for this transaction.
    """
    blobs = {id_: b for id_, b in sorted(projection.blobs.items()) if len(b.content) > _SMALL_BYTES}
    expansions = dict(projection.facet_rows)
    wanted = sorted(id_ for id_, expansion in expansions.items() if expansion.blob in blobs)
    [(fresh_blobs, fresh_expansions)] = await connection.fetch(_SQL["missing"], list(blobs), wanted)
    await _store_blobs(connection, {id_: blobs[id_] for id_ in fresh_blobs}, packed)
    for id_ in fresh_expansions:
        dataset_id, blob_id, _ = expansions[id_]
        blob = blobs[blob_id]
        if blob.name != "schema":
            rows, sources = await asyncio.to_thread(_column_edges, id_, dataset_id, blob)
            for start in range(0, len(rows), _ROWS_AT_A_TIME):
                some = rows[start : start + _ROWS_AT_A_TIME]
                await write_rows(connection, _SQL["add_column_edges"], some)
            expansions[id_] = FacetRows(dataset_id, blob_id, frozenset(sources))
    return replace(projection, facet_rows=expansions)


async def _store_blobs(
    connection: Connection, blobs: dict[int, Blob], packed: Mapping[int, bytes]
) -> None:
    fresh = {id_: blob for id_, blob in blobs.items() if id_ not in packed}
    large = sum(len(blob.content) for blob in fresh.values()) > MIB
    rows = await asyncio.to_thread(_blob_rows, fresh) if large else _blob_rows(fresh)
    rows += [(id_, blobs[id_].name, packed[id_]) for id_ in blobs if id_ in packed]
    # One order for every transaction, so that two that write the same facets cannot deadlock.
    await write_rows(connection, _SQL["add_blobs"], sorted(rows))


def _blob_rows(blobs: dict[int, Blob]) -> _Rows:
    return [(id_, blob.name, pack_facet(*blob)) for id_, blob in blobs.items()]


def _column_edges(mapping_id: int, dataset_id: int, blob: Blob) -> tuple[_Rows, set[Name]]:
    large = len(blob.content) > MIB
    edges = edges_in_pieces(blob.name, blob.content) if large else []
    if not edges:
        facet = msgspec.json.decode(blob.content)
        edges = edges_of(blob.name, facet)
    if not edges and blob.name == "lineage" and value_at(facet, "inputs") == []:
        # Without a row, "nothing feeds it" would read as "every input does". No dataset has id 0.
        return [(mapping_id, 0, dataset_id, 0, *ColumnEdge(Name("", ""), None, None)[1:])], set()
    rows: _Rows = [
        (mapping_id, position, dataset_id, edge.source.id, *edge[1:])
        for position, edge in enumerate(edges)
    ]
    return rows, {edge.source for edge in edges}
