"""Beside events, a heavy read is answered by the side process, just as the server would."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import asyncpg
import pytest

from gabo.core.errors import UnavailableError
from gabo.http import heavy_reads
from gabo.store import side_process
from gabo.workers import rebuild
from tests.support.events import dataset, run_event
from tests.support.postgres import fetch
from tests.support.raw_http import answer, ask, bearer, body, connection, make_token
from tests.support.server import eventually, start_server, start_server_process

JOBS, SPACES = "/api/v1/jobs", "/api/v1/namespaces"
PREVIEW = "/api/v2/names/preview", {"rule": {"collapse": [{"match": "t*", "name": "all"}]}}
WAITING = """SELECT count(*) FROM pg_stat_activity
             WHERE wait_event_type = 'Lock' AND datname = current_database()"""


@pytest.fixture
def server(database_url):
    with start_server(database_url, side=True, root_path="/gabo") as running:
        notes = {"documentation": {"description": "long " * 30_000}}
        running.post(
            *(run_event(f"a/b {n}", outputs=[dataset(f"t{n}")], job_facets=notes) for n in range(3))
        )
        yield running


@pytest.fixture
def make_heavy(monkeypatch):
    def make(events_within=3600, rows=0):
        monkeypatch.setattr(heavy_reads, "HEAVY_ROWS", rows)
        monkeypatch.setattr(heavy_reads, "_EVENTS_WITHIN_SECONDS", events_within)

    monkeypatch.setattr(heavy_reads, "_HEAVY_CPU_SECONDS", 3600)
    return make


@pytest.fixture
def calls(monkeypatch):
    """The requests that went to the side process."""
    made, call = [], side_process.SideProcess.call
    monkeypatch.setattr(
        side_process.SideProcess, "call", lambda side, it: made.append(it) or call(side, it)
    )
    return made


def child_id(server):
    return server.side._child.process.pid


def test_a_moved_read_gets_the_same_answer(server, make_heavy, calls):
    def answers():
        [job, *_] = server.get(JOBS)["jobs"]
        one = f"/api/v1/namespaces/{job['namespace']}/jobs/a%2Fb%201"
        responses = (
            server.http.get(JOBS),
            server.http.head(JOBS),
            server.http.get(one),
            server.http.get(one + "x"),
            server.http.post(PREVIEW[0], json=PREVIEW[1]),
        )
        return [(it.status_code, it.headers["content-length"], it.content) for it in responses]

    in_server = answers()
    assert (calls, server.side.is_running) == ([], False)
    make_heavy()
    assert answers() == in_server
    assert [status for status, *_ in in_server] == [200, 200, 200, 404, 200]
    assert (len(calls), len(in_server[0][2]) > 400_000) == (6, True)


def test_a_heavy_read_stays_in_the_server_while_no_events_arrive(server, make_heavy, calls):
    make_heavy(events_within=0)
    assert (len(server.get(JOBS)["jobs"]), calls) == (3, [])


def test_a_moved_read_needs_its_scope_and_sees_the_newest_event(server, make_heavy, calls):
    make_heavy()
    for scope, status in (("read", 200), ("ingest", 403)):
        _, token = make_token(server, scope, name=scope)
        assert server.http.get(JOBS, headers=bearer(token)).status_code == status
    server.post(body())
    assert (len(server.get(JOBS)["jobs"]), len(calls)) == (4, 2)


async def test_a_moved_read_stops_when_its_client_goes_or_its_process_dies(server, make_heavy):
    make_heavy()
    server.get(JOBS)
    holder, url = await asyncpg.connect(server.database_url), server.database_url
    with ThreadPoolExecutor(1) as pool:
        async with holder.transaction():
            await holder.execute("LOCK TABLE gabo_schema_version")
            with connection(server) as opened:
                ask(opened, server, JOBS)
                eventually(lambda: fetch(url, WAITING)[0][0])
            eventually(lambda: not fetch(url, WAITING)[0][0], 20)

            read = pool.submit(server.http.get, JOBS)
            eventually(lambda: fetch(url, WAITING)[0][0])
            os.kill(child_id(server), signal.SIGKILL)
            assert (read.result().status_code, read.result().headers["retry-after"]) == (503, "2")
    await holder.close()
    assert len(server.get(JOBS)["jobs"]) == 3


def test_a_read_is_not_lost_to_a_process_that_is_just_dying(server, make_heavy, monkeypatch):
    make_heavy()
    server.get(JOBS)
    # A dying process closes its sockets some time before the system reports its end.
    monkeypatch.setattr(side_process._Child, "has_ended", False)
    process = server.side._child.process
    process.kill()
    process.wait()
    assert len(server.get(JOBS)["jobs"]) == 3
    assert child_id(server) != process.pid


@pytest.mark.parametrize("path", [JOBS, SPACES], ids=["in pieces", "at once"])
def test_a_process_that_dies_after_a_whole_answer_harms_no_request(
    server, make_heavy, monkeypatch, path
):
    expected, call, deaths = server.http.get(path).text, side_process.SideProcess.call, []

    async def call_and_die(side, request):
        async for reply in call(side, request):
            yield reply
        deaths.append(request)
        raise UnavailableError("the process ended")

    monkeypatch.setattr(side_process.SideProcess, "call", call_and_die)
    make_heavy()
    with connection(server) as opened:
        for count in (1, 2):
            ask(opened, server, path)
            assert answer(opened) == (200, expected)
            eventually(lambda count=count: len(deaths) == count)


async def test_a_slow_read_follows_a_heavy_one_to_the_side_process(server, make_heavy, calls):
    make_heavy()
    server.get(JOBS)
    holder, url = await asyncpg.connect(server.database_url), server.database_url
    with ThreadPoolExecutor(2) as pool:
        async with holder.transaction():
            await holder.execute("LOCK TABLE job, namespace")
            reads = [pool.submit(server.get, JOBS)]
            eventually(lambda: fetch(url, WAITING)[0][0])
            make_heavy(rows=5000)
            reads.append(pool.submit(server.get, SPACES))
            eventually(lambda: len(calls) == 3)
        assert [read.result() for read in reads] == [server.get(JOBS), server.get(SPACES)]
    await holder.close()


def test_the_side_process_ends_when_it_has_no_work(server, make_heavy, monkeypatch):
    make_heavy()
    server.get(JOBS)
    process = server.side._child.process
    monkeypatch.setattr(side_process, "IDLE_SECONDS", 0)
    server.get(JOBS)
    eventually(lambda: process.returncode is not None)


def test_the_server_answers_by_itself_if_the_side_process_cannot_start(server, make_heavy, calls):
    expected = server.http.post(PREVIEW[0], json=PREVIEW[1]).json()
    server.side._setup = ("another version", *server.side._setup[1:])
    make_heavy()
    for _ in range(2):
        assert server.http.post(PREVIEW[0], json=PREVIEW[1]).json() == expected
    assert (len(calls), server.side.is_running) == (1, False)


def test_the_side_process_fills_the_tables_of_a_long_replay(server, calls, monkeypatch):
    before, projected = server.get(JOBS), []
    monkeypatch.setattr(rebuild, "LONG_LOG_ENTRIES", 2)
    monkeypatch.setattr("gabo.ingest.replay.project_entry", projected.append)
    fetch(server.database_url, "DELETE FROM job")
    fetch(server.database_url, "INSERT INTO marker VALUES ('rules_rebuild', 'due')")
    eventually(lambda: "rebuild" not in server.get("/readyz"), 120)
    assert (server.get(JOBS), calls, projected) == (before, [rebuild.FILL_TABLES], [])


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="needs Linux")
def test_a_killed_server_leaves_no_side_process(database_url):
    with start_server_process(database_url) as server:
        pid, size = server.process.pid, rebuild.LONG_LOG_ENTRIES + 1

        def children():
            return "".join(f.read_text() for f in Path(f"/proc/{pid}").glob("task/*/children"))

        events = [run_event("job", at=n) for n in range(size)]
        assert server.http.post("/api/v1/lineage/batch", json=events).status_code == 200
        assert not children()
        fetch(database_url, "INSERT INTO marker VALUES ('rules_rebuild', 'due')")
        child = int(eventually(children))
        server.process.kill()

    def has_ended():
        try:
            return "(zombie)" in Path(f"/proc/{child}/status").read_text()
        except OSError:
            return True

    eventually(has_ended)
