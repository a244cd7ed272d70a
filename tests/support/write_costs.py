"""Counts the statements and rows that a write costs."""

from collections import Counter

from gabo.core.access import ANYONE
from gabo.ingest.prepare import prepare_entry
from gabo.store import log
from gabo.store.derived.apply import LoggedEntry, apply

_ROWS = """
    SELECT relname, pg_stat_get_xact_tuples_returned(oid) AS read,
           pg_stat_get_xact_tuples_inserted(oid) + pg_stat_get_xact_tuples_updated(oid) AS written
    FROM pg_class WHERE relnamespace = 'public'::regnamespace
"""


class Cost:
    """Wraps the connection, and counts what goes through it."""

    def __init__(self, connection):
        self._connection = connection
        self.statements = self.rows_loaded = self.rows_read = 0
        self.written = Counter()

    def __getattr__(self, name):
        async def run(sql, *arguments):
            result = await getattr(self._connection, name)(sql, *arguments)
            self.statements += 1
            self.rows_loaded += _rows_in(result) if name == "fetch" else 0
            return result

        return run


def _rows_in(result):
    """Count also the rows of reads that were sent together, which come as arrays in one row."""
    together = [rows for row in result for name, rows in row.items() if name.startswith("rows_")]
    return sum(map(len, together)) if together else len(result)


async def cost_of(lineage, events):
    entries = [prepare_entry(event, ANYONE, lineage.config) for event in events]
    async with lineage.database.writing() as connection:
        cost, before = Cost(connection), await connection.fetch(_ROWS)
        added = await log.append(cost, [entry.row for entry in entries])
        logged = [LoggedEntry(added[x.row.digest], x.row.received_at, x.result) for x in entries]
        await apply(cost, logged, lineage.config)
        for sign, counts in ((-1, before), (1, await connection.fetch(_ROWS))):
            for table, read, written in counts:
                cost.rows_read += sign * read
                cost.written[table] += sign * written
    cost.written = +cost.written
    return cost


async def send_many(lineage, events):
    await lineage.send_batches(events[start : start + 100] for start in range(0, len(events), 100))
