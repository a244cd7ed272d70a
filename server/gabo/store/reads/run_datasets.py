"""Loads the dataset versions that runs read and wrote.

The version that a run read is not stored: it is the one that the read names in its `version`
facet, or else it is worked out from event times.
"""

from collections import defaultdict
from functools import lru_cache
from uuid import UUID, uuid5

from msgspec import Struct

from gabo.core.names import Name
from gabo.core.projection.partitions import Partitions
from gabo.core.projection.run import Role
from gabo.store.database import Connection
from gabo.store.named_sql import load_queries

_SQL = load_queries(__file__)

_ID_SPACE = UUID("6761626f-0000-5000-8000-000000000000")


class RunInputOutput(Struct, frozen=True, gc=False):
    node_id: int
    dataset: Name
    version: UUID
    facet_ids: list[int]
    """The facets that describe this read or write, not the dataset."""
    partitions: Partitions | None
    writer_key: int | None
    """For a read, the run that wrote the version."""
    writer_id: UUID | None


def derived_id(kind: str, key: int) -> UUID:
    """Make a stable UUID for something that is stored under a 64-bit key."""
    return uuid5(_ID_SPACE, f"{kind} {key}")


@lru_cache(maxsize=1024)
def initial_version(node_id: int) -> UUID:
    """Make the id of the version that runs read before any write is known."""
    return derived_id("initial", node_id)


async def load_inputs_and_outputs(
    connection: Connection, run_keys: list[int]
) -> defaultdict[tuple[int, Role], dict[int, RunInputOutput]]:
    """Load reads and writes, keyed by run and role and then by dataset node."""
    uses: defaultdict[tuple[int, Role], dict[int, RunInputOutput]] = defaultdict(dict)
    rows = await connection.fetch(_SQL["of_runs"], run_keys) if run_keys else []
    for key, role, node_id, namespace, name, facet_ids, columns, ids, version, *writer in rows:
        version = version or initial_version(node_id)
        uses[key, role][node_id] = RunInputOutput(
            node_id,
            Name(namespace, name),
            version,
            facet_ids,
            Partitions.stored(columns, ids),
            *writer,
        )
    return uses
