"""An overloaded server refuses new events at once, and still stores those that are queued."""

import re
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import asyncpg
import pytest

from gabo.http.listener import count_unaccepted
from gabo.ingest import service, stalls, writer
from gabo.store.database import WRITE_LOCK
from tests.support.postgres import fetch
from tests.support.raw_http import LINEAGE, body, connection, stored
from tests.support.server import eventually, start_server


@pytest.fixture(params=["", "/gabo"], ids=["no root path", "root path"])
def server(database_url, request):
    with start_server(database_url, root_path=request.param) as running:
        yield running


def test_new_events_get_503_under_overload_and_health_still_answers(server, monkeypatch):
    monkeypatch.setattr(writer, "_OVERLOAD_REQUESTS", 2)
    monkeypatch.setattr(writer, "_OVERLOAD_SECONDS", 0)
    monkeypatch.setattr(stalls, "_STALL_SECONDS", 600)
    monkeypatch.setattr(service, "_TIMEOUT_SECONDS", 20)
    url, hold = server.database_url, f"SELECT pg_advisory_lock({WRITE_LOCK}), pg_sleep(60)"
    holder = f"FROM pg_stat_activity WHERE query = '{hold}' AND wait_event = 'PgSleep'"

    with ThreadPoolExecutor(3) as pool:
        pool.submit(fetch, url, hold)
        eventually(lambda: fetch(url, f"SELECT {holder}"))
        waiting = [pool.submit(server.post, body()) for _ in range(2)]
        eventually(lambda: server.app.state.services.ingest._writer.is_overloaded)
        shed = server.http.post(LINEAGE, content=body(size=100_000))
        assert server.http.get("/healthz").status_code == 200
        fetch(url, f"SELECT pg_cancel_backend(pid) {holder}")
        for post in waiting:
            post.result()

    assert (shed.status_code, shed.headers["retry-after"], shed.json()["code"]) == (503, "2", 503)
    assert "overloaded" in shed.json()["message"]
    server.post(body())
    assert stored(server) == 3


def test_a_connection_goes_on_after_a_refusal_and_keeps_its_answers_in_order(server, monkeypatch):
    def post(headers=""):
        head = f"POST {LINEAGE}?a=b HTTP/1.1\r\nAuthorization: Bearer {server.token}\r\n{headers}"
        return f"{head}Content-Length: {len(event := body())}\r\n\r\n".encode() + event

    def statuses(*requests):
        with connection(server) as opened:
            opened.sendall(b"".join(requests))
            return re.findall(r"HTTP/1.1 (\d+)", opened.makefile().read())

    let_in = iter([False, False, True, False])
    monkeypatch.setattr(service.Ingest, "lets_in", lambda *_: next(let_in))
    close = "Connection: close\r\n"
    assert statuses(post(), post(), post(), post(close)) == ["503", "503", "201", "201"]
    assert statuses(post(close)) == ["503"]
    assert stored(server) == 2


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells")
def test_connections_that_wait_to_be_accepted_are_counted():
    with socket.create_server(("127.0.0.1", 0)) as listening, ExitStack() as stack:
        for _ in range(3):
            stack.enter_context(socket.create_connection(listening.getsockname()))
        eventually(lambda: count_unaccepted(listening) == 3)
    assert count_unaccepted(listening) == 0


async def test_a_timed_out_event_is_still_stored_but_an_edit_is_not(database_url, monkeypatch):
    monkeypatch.setattr(service, "_TIMEOUT_SECONDS", 60)
    holder, late = await asyncpg.connect(database_url), body()
    blocked = """SELECT FROM pg_stat_activity
                 WHERE wait_event = 'advisory' AND datname = current_database()"""
    with start_server(database_url) as server, ThreadPoolExecutor(1) as pool:
        async with holder.transaction():
            await holder.execute(f"SELECT pg_advisory_xact_lock({WRITE_LOCK})")
            first = pool.submit(server.post, body())
            eventually(lambda: fetch(database_url, blocked))
            monkeypatch.setattr(service, "_TIMEOUT_SECONDS", 0.05)
            monkeypatch.setattr(service, "_BULK_TIMEOUT_SECONDS", 0.05)
            assert server.http.post(LINEAGE, content=late).status_code == 503
            assert server.http.put("/api/v1/tags/late", json={}).status_code == 503
        monkeypatch.setattr(service, "_TIMEOUT_SECONDS", 60)
        first.result()
        eventually(lambda: stored(server) == 2)
        server.post(late)
        assert fetch(database_url, "SELECT count(*) FROM log")[0][0] == 2
    await holder.close()


async def test_events_behind_a_stall_are_kept_up_to_the_queue_limit(database_url, monkeypatch):
    monkeypatch.setattr(service, "_TIMEOUT_SECONDS", 0)
    holder = await asyncpg.connect(database_url)
    with start_server(database_url, max_queued_events=500) as server:
        async with holder.transaction():
            await holder.execute(f"SELECT pg_advisory_xact_lock({WRITE_LOCK})")
            server.http.post(LINEAGE, content=body())
            eventually(server.app.state.services.ingest._writer.room_in_stall)
            answers = [server.http.post(LINEAGE, content=body()).text for _ in range(510)]
        eventually(lambda: stored(server) == 500)
    await holder.close()
    assert ["overloaded" in answer for answer in answers] == [False] * 499 + [True] * 11


def test_an_event_posted_to_the_bare_address_is_counted_as_refused(server):
    assert server.http.post(server.url, content=body()).status_code == 405
    assert eventually(lambda: fetch(server.database_url, "SELECT FROM refusal"))


def test_an_event_gets_more_time_for_each_of_its_datasets(server, monkeypatch):
    monkeypatch.setattr(service, "_TIMEOUT_SECONDS", -1)
    monkeypatch.setattr(service, "_SECONDS_PER_DATASET", 30)
    assert server.http.post(LINEAGE, content=body()).status_code == 503
    server.post(body(inputs=["read"], outputs=["written"]))
