"""Heavy work takes turns in the database, so that events find a free core."""

import asyncio

from gabo.store import statement_hooks
from gabo.store.statement_hooks import STATEMENT_HOOK, Turns

RUNNING = """SELECT count(*) FROM pg_stat_activity
             WHERE wait_event = 'PgSleep' AND datname = current_database()"""


async def test_statements_that_take_turns_use_half_of_the_cores(database, monkeypatch):
    monkeypatch.setattr(statement_hooks, "_LONGEST_TURN_SECONDS", 60)
    turns, most = Turns(asyncio.get_running_loop(), cores=4), 0

    async def read():
        STATEMENT_HOOK.set(turns.run)
        async with database.reading() as connection:
            await connection.fetch("SELECT pg_sleep(0.5)")

    reads = asyncio.gather(*(read() for _ in range(5)))
    async with database.connection() as connection:
        while not reads.done():
            most = max(most, await connection.fetchval(RUNNING))
    await reads
    assert most == 2


async def test_a_statement_that_never_ends_does_not_keep_the_others_waiting(monkeypatch):
    monkeypatch.setattr(statement_hooks, "_LONGEST_TURN_SECONDS", 0.01)
    turns = Turns(asyncio.get_running_loop(), cores=1)
    endless = asyncio.create_task(turns.run(asyncio.Future))
    await asyncio.sleep(0)
    async with asyncio.timeout(60):
        assert await turns.run(lambda: asyncio.sleep(0, "done")) == "done"
    endless.cancel()
