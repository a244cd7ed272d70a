"""Columns and column lineage, read from their facets."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec import Struct

from gabo.core.names import Name, hash_id
from gabo.core.projection.facets import mapping, member, name_in, objects, text


class Column(Struct, frozen=True):
    name: str
    type: str | None = None
    description: str | None = None


class ColumnEdge(NamedTuple):
    source: Name
    source_field: str | None
    target_field: str | None
    type: str | None = None
    subtype: str | None = None
    description: str | None = None
    masking: bool = False
    legacy_type: str | None = None
    legacy_description: str | None = None


def expansion_id(dataset_id: int, blob: int) -> int:
    """Key of the rows that one facet of one dataset is spread into."""
    return hash_id(str(dataset_id), str(blob))


def columns_of(schema: Any) -> list[Column]:
    """The top-level columns of a `schema` facet, each name once."""
    columns: dict[str, Column] = {}
    for field in objects(schema, "fields"):
        if name := text(field, "name"):
            columns.setdefault(name, Column(name, text(field, "type"), text(field, "description")))
    return list(columns.values())


def edges_of(facet_name: str, facet: Any) -> list[ColumnEdge]:
    """The edges of a `columnLineage` facet or a dataset's `lineage` facet, each once."""
    exact = facet_name == "lineage"
    edges = list(_edges(objects(facet, "inputs" if exact else "dataset"), None, None, exact))
    for column, entry in sorted(mapping(facet, "fields").items()):
        sources = objects(entry, "inputs" if exact else "inputFields")
        edges.extend(_edges(sources, column, entry, exact))
    return list(dict.fromkeys(edges))


def _edges(
    sources: list[dict[str, Any]], column: str | None, entry: Any, exact: bool
) -> Iterator[ColumnEdge]:
    for source in sources:
        name, field = name_in(source), text(source, "field")
        if name is None or source.get("type") == "JOB":
            continue
        if exact:
            yield ColumnEdge(name, None, None)
        if field is None:
            continue
        legacy_type = _any_text(source, entry, "transformationType")
        for step in objects(source, "transformations") or [{}]:
            kind, subtype = ((text(step, key) or "").upper() or None for key in ("type", "subtype"))
            # Spark calls a filter's columns DIRECT, but what bears on every row gives no value.
            if column is None and not exact and kind == "DIRECT":
                kind, subtype = "INDIRECT", None
            yield ColumnEdge(
                name,
                field,
                column,
                kind,
                subtype,
                text(step, "description"),
                step.get("masking") is True or legacy_type == "MASKED",
                legacy_type,
                _any_text(source, entry, "transformationDescription"),
            )


def _any_text(source: Any, entry: Any, key: str) -> str | None:
    found = member(entry, key)
    return found if isinstance(found, str) else text(source, key)
