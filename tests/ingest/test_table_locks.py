"""Nothing that replaces tables or maps names again makes events wait for another transaction."""

import asyncio
import threading

import pytest

from gabo.ingest import rules as rule_steps
from gabo.ingest.replay import replay
from gabo.store import locks, priority
from gabo.store.alembic_runner import migrating
from gabo.store.derived import addresses, rules
from gabo.store.event_loops import loop_in_thread, run_on, with_write_lock
from gabo.store.migrate import connected
from gabo.store.priority import URGENT
from tests.support import events as e
from tests.support.names import task_and_query

LOCAL, PROD = "trino://localhost:8080", "trino://prod:8443"


@pytest.fixture
def tries(monkeypatch):
    """A queue that gets an item each time something begins to take the tables."""
    queue, pause_readers = asyncio.Queue(), locks.pause_readers

    async def noted(*arguments):
        queue.put_nowait(None)
        await pause_readers(*arguments)

    monkeypatch.setattr(locks, "pause_readers", noted)
    return queue


async def migrate_again(_lineage, url):
    async with migrating(url) as migration:
        await migration.connection.execute("ALTER TABLE run SET (fillfactor = 90)")


async def replay_all(lineage, _url):
    await replay(lineage.database, lineage.config)


@pytest.mark.parametrize("change", [replay_all, migrate_again])
@pytest.mark.parametrize("table", ["run", "live_edge"])
async def test_events_are_stored_while_a_change_waits_for_an_open_transaction(
    lineage, database_url, tries, change, table
):
    await lineage.send(e.run_event("first"))
    async with asyncio.timeout(60), connected(database_url) as analyst:
        async with analyst.transaction():
            await analyst.fetch(f"SELECT * FROM {table}")
            changing = asyncio.create_task(change(lineage, database_url))
            for number in range(3):
                await tries.get()
                await lineage.send(e.run_event(f"job{number}"))
            assert len(await lineage.jobs()) == 4
            assert not changing.done()
        await changing
    assert len(await lineage.jobs()) == 4


async def test_reads_that_always_overlap_do_not_keep_a_replay_from_ending(lineage):
    await lineage.send(e.run_event("first"))
    seen = set()

    async def read_for_ever(delay):
        await asyncio.sleep(delay)
        while not done.is_set():
            seen.update(await lineage.values("SELECT count(*) FROM run, pg_sleep(0.3)"))

    done = asyncio.Event()
    async with asyncio.timeout(60), asyncio.TaskGroup() as tasks:
        for delay in (0, 0.1, 0.2):
            tasks.create_task(read_for_ever(delay))
        await replay(lineage.database, lineage.config)
        done.set()
    assert seen == {1}


async def test_the_write_lock_is_only_held_from_the_main_loop(database):
    async def which_thread(_connection):
        return threading.current_thread()

    async with loop_in_thread("other", database, size=3) as loop:
        thread = await run_on(loop, with_write_lock(database, which_thread))
    assert thread is threading.current_thread()


async def test_work_under_the_write_lock_waits_out_a_backlog_of_events(database, monkeypatch):
    monkeypatch.setattr(priority, "_BACKLOG_SECONDS", 60)
    order = []

    async def step(_connection):
        order.append("step")

    with URGENT:
        steps = asyncio.gather(*(with_write_lock(database, step) for _ in range(2)))
        await asyncio.sleep(0.2)
        async with database.writing():
            order.append("event")
    await steps
    assert order == ["event", "step", "step"]


async def test_work_under_the_write_lock_is_done_even_if_events_leave_no_gap(database):
    with URGENT:
        step = with_write_lock(database, lambda connection: connection.fetchval("SELECT 7"))
        assert await asyncio.create_task(step) == 7


async def test_work_that_meets_a_locked_row_gives_the_write_lock_back(lineage, database_url):
    await lineage.send(e.run_event("first"))
    tries = asyncio.Queue()

    async def touch_first_event(connection):
        tries.put_nowait(None)
        return await connection.execute("UPDATE log SET author = 'x' WHERE seq = 1")

    async with asyncio.timeout(60), connected(database_url) as purge:
        async with purge.transaction():
            await purge.execute("UPDATE log SET body = body")
            work = asyncio.create_task(with_write_lock(lineage.database, touch_first_event))
            await tries.get()
            await lineage.send(e.run_event("second"))
            assert not work.done()
        assert await work == "UPDATE 1"


async def test_a_proved_address_leaves_many_names_to_short_steps(lineage, monkeypatch):
    tables = [e.dataset(f"c.s.t{n}", namespace=at) for n in range(5) for at in (LOCAL, PROD)]
    events = [e.run_event("use", inputs=tables), *task_and_query(LOCAL, PROD, "c.s.t", 1)]
    await lineage.send(*events)
    at_once = await lineage.state()
    await lineage.clear()

    monkeypatch.setattr(addresses, "_NAMES_AT_ONCE", 4)
    await lineage.send(*events)
    async with lineage.database.reading() as connection:
        assert await rules.pass_under_way(connection)
    await rule_steps.apply_to_names(lineage.database)
    assert await lineage.state() == at_once


def test_steps_of_a_rule_change_are_small_only_while_events_arrive(monkeypatch):
    monkeypatch.setattr(rule_steps, "_QUIET_AFTER_SECONDS", 3600)
    quiet, busy = rule_steps._StepSize(), rule_steps._StepSize()
    for seq in range(10):
        quiet.adjust(quiet.size / 2000, last_seq=7)
        busy.adjust(busy.size / 2000, last_seq=seq)
    assert (quiet.size, busy.size) == (250, 14)
