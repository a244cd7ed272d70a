"""Reads run beside ingest, within limits on time and size, and stop when their client goes."""

import asyncio
import gc
import socket
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import asyncpg
import pytest

from gabo.features.admin import routes as admin
from gabo.http import heavy_reads, offload
from gabo.store import watchdog
from tests.support.events import dataset, run_event
from tests.support.postgres import fetch
from tests.support.raw_http import LINEAGE, answer, ask, body, connection, stored
from tests.support.server import eventually, start_server

OVERVIEW = "/api/v2/overview"
WAITING = """SELECT count(*) FROM pg_stat_activity
             WHERE wait_event_type = 'Lock' AND datname = current_database()"""


@pytest.fixture
def endless_overview(monkeypatch):
    """Make the overview hold its event loop, as a long computation does."""
    began, may_end = threading.Event(), threading.Event()

    async def compute(*_):
        began.set()
        may_end.wait(60)

    monkeypatch.setattr(admin, "overview", compute)
    yield began, may_end
    may_end.set()


def test_events_and_probes_are_answered_while_a_read_computes(server, endless_overview):
    began, may_end = endless_overview
    with ThreadPoolExecutor(1) as pool:
        read = pool.submit(server.http.get, OVERVIEW)
        assert began.wait(60)
        server.post(body())
        assert server.http.get("/readyz").status_code == 200
        assert not read.done()
        may_end.set()
    assert stored(server) == 1


def test_a_read_that_computes_too_long_is_answered_at_the_limit(database_url, endless_overview):
    with start_server(database_url, read_timeout=0.2) as server:
        response = server.http.get(OVERVIEW)
        endless_overview[1].set()
    assert (response.status_code, "--read-timeout" in response.text) == (503, True)


def test_a_read_that_sends_no_query_for_a_while_keeps_its_connection(server, monkeypatch):
    overview = admin.overview

    async def after_a_while(connection):
        await asyncio.sleep(1.5)
        return await overview(connection)

    monkeypatch.setattr(watchdog, "CHECK_EVERY_SECONDS", 0.2)
    monkeypatch.setattr(admin, "overview", after_a_while)
    assert server.http.get(OVERVIEW).status_code == 200


async def test_the_query_of_a_read_is_cancelled_when_its_client_goes(database_url):
    blocker = await asyncpg.connect(database_url)
    with start_server(database_url, read_timeout=3600) as server:
        async with blocker.transaction():
            await blocker.execute("LOCK TABLE refusal")  # which the overview reads
            # More often than there are connections, so each one must have come back.
            for _ in range(10):
                with connection(server) as opened:
                    ask(opened, server, OVERVIEW)
                    eventually(lambda: fetch(database_url, WAITING)[0][0] == 1)
                eventually(lambda: fetch(database_url, WAITING)[0][0] == 0)
        assert server.get(OVERVIEW)["totals"]["events"] == 0
        assert f'route="{OVERVIEW}",status="499"' in server.http.get("/metrics").text
    await blocker.close()


def test_a_large_answer_arrives_whole_and_one_over_the_limit_is_refused(server, monkeypatch):
    notes = {"notes": {"_producer": "test", "_schemaURL": "test", "text": "é" * 400_000}}
    server.post(run_event("load", outputs=[dataset("orders") | {"facets": notes}]))
    [event] = server.get("/api/v1/events/lineage")["events"]
    assert event["outputs"][0]["facets"]["notes"]["text"] == "é" * 400_000

    monkeypatch.setattr(offload, "MAX_ANSWER_BYTES", 500_000)
    response = server.http.get("/api/v1/events/lineage")
    assert (response.status_code, "over the limit of 500,000" in response.text) == (413, True)
    assert len(server.http.get("/api/v2/export").content) > 500_000


@pytest.fixture
def server_with_side_process(database_url):
    with start_server(database_url, side=True) as running:
        yield running


def test_an_answer_is_freed_once_it_is_sent(server_with_side_process, monkeypatch):
    monkeypatch.setattr(heavy_reads, "_EVENTS_WITHIN_SECONDS", 0)
    server, size = server_with_side_process, 5_000_000
    notes = {"notes": {"_producer": "test", "_schemaURL": "test", "text": "x" * size}}
    server.post(run_event("load", outputs=[dataset("orders") | {"facets": notes}]))
    gc.disable()
    tracemalloc.start()
    try:
        for _ in range(6):
            with server.http.stream("GET", "/api/v1/events/lineage") as response:
                assert sum(map(len, response.iter_bytes())) > size
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
        gc.enable()
    assert held < 3 * size


def test_clients_that_do_not_take_their_answers_hold_limited_memory(server, monkeypatch):
    path = "/api/v1/events/lineage"
    monkeypatch.setattr(offload, "MAX_UNSENT_BYTES", 30_000_000)
    notes = {"notes": {"_producer": "test", "_schemaURL": "test", "text": "x" * 20_000_000}}
    server.post(run_event("load", outputs=[dataset("orders") | {"facets": notes}]))
    with connection(server) as stalled:
        ask(stalled, server, path)
        assert stalled.recv(1, socket.MSG_PEEK) == b"H"
        assert server.http.get(path).status_code == 503
        assert server.http.get(OVERVIEW).status_code == 200
        assert server.http.post(LINEAGE, content=body()).status_code == 201
        assert answer(stalled)[0] == 200
    eventually(lambda: server.http.get(path).status_code == 200)
