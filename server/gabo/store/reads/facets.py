"""Loads job and dataset facets as raw JSON, so that an answer can hold them without parsing."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import msgspec

from gabo.core.projection.producers import dbt
from gabo.store.database import Connection
from gabo.store.named_sql import load_queries
from gabo.store.packing import plain

_SQL = load_queries(__file__)

Facets: TypeAlias = dict[str, msgspec.Raw]


class Blobs:
    """Facets loaded from the `blob` table, by id."""

    def __init__(self, facets: dict[int, tuple[str, msgspec.Raw]]) -> None:
        self._facets = facets

    def named(self, ids: Iterable[int | None]) -> Facets:
        """Give these facets by facet name. Of two with the same name, the later in `ids` wins."""
        facets = dict(self._facets[id_] for id_ in ids if id_ and id_ in self._facets)
        facets.pop(dbt.TAGS_FACET, None)  # Gabo made it from a run's tags, and shows it as tags
        return facets

    def parsed(self, id_: int | None) -> Any:
        found = self._facets.get(id_) if id_ else None
        return msgspec.json.decode(found[1]) if found else None


async def load_blobs(connection: Connection, ids: Iterable[int | None]) -> Blobs:
    wanted = list({id_ for id_ in ids if id_})
    rows = await connection.fetch(_SQL["blobs"], wanted) if wanted else []
    return Blobs({id_: (name, msgspec.Raw(plain(content))) for id_, name, content in rows})


def content_of(facets: Facets, name: str) -> Any:
    """Parse one facet. Return None if it is absent."""
    return msgspec.json.decode(facets[name]) if name in facets else None
