"""Delete the facets that only expired runs had, such as each query's own SQL."""

import asyncio
from collections.abc import Iterable
from itertools import islice

from asyncpg import Record

from gabo.core.projection.run import RunFacts
from gabo.core.retention import blobs_of
from gabo.store.database import Connection, Database
from gabo.store.event_loops import with_write_lock
from gabo.store.named_sql import load_queries
from gabo.store.packing import unpack_facts

_SQL = load_queries(__file__)
_PAGE = 500


async def delete_unreferenced(database: Database, candidates: set[int]) -> int:
    """Delete the candidates that no run refers to, empty the set, and return the count.

    No index lists the references, so every run is read once.
    """
    async with database.connection() as connection:
        seq = await connection.fetchval(_SQL["last_seq"])
    key = 0
    while candidates:
        async with database.connection() as connection:
            runs = await connection.fetch(_SQL["runs"], key, _PAGE)
        if not runs:
            break
        _discard_referenced(candidates, runs)
        key = runs[-1]["key"]
        await asyncio.sleep(0)

    async def delete_page(connection: Connection) -> int:
        nonlocal seq
        # Runs that have changed since they were read, a page at a time until none is left.
        changed = await connection.fetch(_SQL["changed"], seq, _PAGE)
        _discard_referenced(candidates, (run for run in changed if run["facts"]))
        seq = max((run["seq"] for run in changed), default=seq)
        if len(changed) == _PAGE:
            return 0
        page = list(islice(candidates, _PAGE))
        gone = await connection.fetch(_SQL["delete"], page)
        candidates.difference_update(page)  # only now, since a locked row means another try
        return len(gone)

    deleted = 0
    while candidates:
        deleted += await with_write_lock(database, delete_page)
    return deleted


def _discard_referenced(candidates: set[int], runs: Iterable[Record]) -> None:
    for run in runs:
        candidates.difference_update(blobs_of(unpack_facts(run["facts"], RunFacts)))
