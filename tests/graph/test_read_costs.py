"""Ten times the history costs no more statements, and hardly more rows. Nothing is timed."""

import asyncio
import re
from contextlib import asynccontextmanager
from functools import partial

import pytest

from gabo.store.database import Database
from gabo.store.reads import edge_runs
from tests.support.postgres import fetch
from tests.support.server import start_server
from tools.benchmark import read_shapes

SIZES = 40, 400
SHAPES = {
    "ties": read_shapes.runs_with_equal_times,
    "parent": partial(read_shapes.parent_with_many_children, limit=20),
    "history": read_shapes.table_with_long_history,
    "owner": read_shapes.few_tables_of_an_owner,
    "selects": partial(read_shapes.table_with_many_select_patterns, limit=20),
}
HISTORIES = {
    shape: [build(size, f"{shape}{size}") for size in SIZES] for shape, build in SHAPES.items()
}
# An exact total takes some rows for each thing that it counts, but nothing is loaded for them.
ROWS_FOR_EACH = {
    "ties versions": 1,
    "history versions": 1,
    "history v2_versions": 1,
    "history graph_between": 1,  # it looks for runs that went on past the end
    "parent of_job": 1,
    "parent of_run": 3,
    "selects graph": 3,
    "selects pipelines": 3,
    "selects usage": 2,
    "selects impact": 6,
    "selects column_impact": 6,
    "selects v1_graph": 3,
}
ROWS_READ = """
    SELECT sum(pg_stat_get_xact_tuples_returned(oid))::bigint
    FROM pg_class WHERE relnamespace = 'public'::regnamespace
"""
# asyncpg looks up types the first time that each pooled connection meets them.
DRIVERS_OWN = re.compile(r"typeinfo_tree|pg_catalog\.pg_type|'jit'")


@pytest.fixture(scope="module")
def filled(new_database):
    with start_server(new_database()) as server:
        for history in (one for both in HISTORIES.values() for one in both):
            assert server.http.post("/api/v1/lineage/batch", json=history.events).is_success
        # Index entries of replaced rows would count as rows read.
        fetch(server.database_url, "VACUUM ANALYZE")
        yield server


@pytest.fixture
def cost(filled, monkeypatch):
    """Call it with a path for the statements that its GET runs, and the rows that they read."""
    costs, reading = [], Database.reading

    @asynccontextmanager
    async def counting(database, *options):
        statements = []
        async with reading(database, *options) as connection:
            before = await connection.fetchval(ROWS_READ)
            with connection.query_logger(statements.append):
                yield connection
                await asyncio.sleep(0)
            rows = await connection.fetchval(ROWS_READ) - before
        # Only a request's reads have a time limit.
        if database._read_seconds:
            costs.append((sum(not DRIVERS_OWN.search(s.query) for s in statements), rows))

    def measure(path):
        filled.get(path)  # planning reads rows too
        costs.clear()
        filled.get(path)
        return max(costs)

    monkeypatch.setattr(Database, "reading", counting)
    monkeypatch.setattr(edge_runs, "_MOST_WITH_EQUAL_EDGES", 10)
    return measure


@pytest.mark.parametrize(
    ("shape", "read"),
    [(shape, read) for shape, (one, _) in HISTORIES.items() for read in one.reads],
)
def test_ten_times_the_size_costs_about_the_same(cost, shape, read):
    (statements, rows), (more_statements, more_rows) = (
        cost(history.reads[read]) for history in HISTORIES[shape]
    )
    counted = ROWS_FOR_EACH.get(f"{shape} {read}", 0) * (SIZES[1] - SIZES[0])
    assert 0 < more_statements <= statements
    assert 0 < more_rows - counted <= 1.5 * rows


@pytest.mark.parametrize(
    ("shape", "read"),
    [(shape, read) for shape in ("ties", "history", "owner") for read in HISTORIES[shape][0].reads],
)
def test_the_rows_of_unrelated_tables_and_jobs_are_not_read(cost, shape, read):
    _, rows = cost(HISTORIES[shape][0].reads[read])
    assert rows < SIZES[1]
