"""The run events of one namespace's jobs."""

import msgspec

from gabo.queries.catalog.namespaces import namespace_id
from gabo.queries.catalog.paging import Window
from gabo.store.database import Connection
from gabo.store.named_sql import beside
from gabo.store.packing import unpack

_SQL = beside(__file__)


async def list_namespace_events(
    connection: Connection, namespace: str, window: Window
) -> list[msgspec.Raw]:
    """Newest first."""
    rows = await connection.fetch(_SQL["page"], namespace_id(namespace), *window)
    return [msgspec.Raw(unpack(body)) for (body,) in rows]
