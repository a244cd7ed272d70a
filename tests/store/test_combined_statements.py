from datetime import UTC, datetime

from gabo.store.combined_statements import Read, fetch_together
from tests.support.write_costs import Cost

NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)
NUMBERS = "SELECT n, n * $2::int FROM generate_series(1, $1::int) n"
ARRAYS = "SELECT ARRAY[$1::timestamptz], ARRAY[2::bigint], ARRAY['x'::bytea], NULL::text"


async def test_reads_sent_together_give_their_own_rows_in_one_statement(database):
    async with database.connection() as connection:
        counted = Cost(connection)
        found = await fetch_together(
            counted, Read(NUMBERS, (2, 10)), None, Read(NUMBERS, (0, 1)), Read(ARRAYS, (NOON,))
        )
    assert [list(rows) for rows in found] == [
        [(1, 10), (2, 20)],
        [],
        [],
        [([NOON], [2], [b"x"], None)],
    ]
    assert (counted.statements, counted.rows_loaded) == (1, 3)


async def test_no_read_sends_no_statement(database):
    async with database.connection() as connection:
        counted = Cost(connection)
        assert await fetch_together(counted, None, None) == [(), ()]
    assert counted.statements == 0
