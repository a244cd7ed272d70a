"""Check that a heavy reader, a rule change and a replay neither refuse nor delay steady ingest."""

import asyncio
import json
import signal
import tempfile
import time
import uuid
from collections import Counter, deque
from contextlib import ExitStack, suppress
from functools import partial
from itertools import count, islice
from pathlib import Path
from urllib.parse import quote

import click
import uvloop

from gabo.store import log
from gabo.store.database import READ_GATE
from gabo.store.embedded_postgres import embedded_postgres
from gabo.store.migrate import connected
from tests.support.events import TRINO, dataset, query, run_event
from tools.benchmark.costs import peak_memory, stolen_seconds
from tools.benchmark.http_client import Connection, Target
from tools.benchmark.workload import team_day
from tools.faults.servers import TOKEN, servers

_TARGET = 3
_PRODUCER_TIMEOUT_SECONDS = 5
_SETTLE_SECONDS = 5
_READERS = 4
_WIDE = 11_000
_WIDE_SECONDS = 20
_OPEN_TRANSACTION_SECONDS = 15
_REPLICA = "postgres://replica:5432"
_RULE = {"rule": {"aliases": {_REPLICA: "postgres://primary:5432"}}}
_TABLE = quote(f"dataset:{TRINO}:lake.mart.popular")
_COLUMN = quote(f"datasetField:{TRINO}:lake.mart.popular:c1")
_READS = (
    ("GET", f"/api/v2/impact?node={_COLUMN}", None),
    ("GET", f"/api/v2/usage?node={_TABLE}", None),
    ("GET", f"/api/v1/lineage?nodeId={_TABLE}&depth=20", None),
    ("GET", f"/api/v2/impact?node={_TABLE}", None),
    ("POST", "/api/v2/names/preview", {"rule": {"collapse": [{"match": "bank.*", "name": "all"}]}}),
    ("GET", "/api/v1/events/lineage?limit=10000", None),
)
_ASK_FOR_REPLAY = "INSERT INTO marker VALUES ('rules_rebuild', 'due') ON CONFLICT DO NOTHING"
_SWAP_HAS_BEGUN = f"""
    SELECT FROM pg_locks JOIN pg_database ON pg_database.oid = database
    WHERE relation = '{READ_GATE}'::regclass AND mode = 'AccessExclusiveLock'
      AND datname = current_database()
"""


def _encoded(body):
    return body if isinstance(body, bytes) else json.dumps(body).encode() if body else b""


class _Reader(Connection):
    """Drops answers as they arrive. Joining a large one would delay the events of this program."""

    def on_body(self, part):
        pass


class _Run:
    def __init__(self, port, database_url, rate):
        self._target, self._database_url = Target(f"http://127.0.0.1:{port}", TOKEN), database_url
        self._rate, self._idle, self._unsent = rate, [], deque()
        self._bodies = (body for day in count() for body in team_day(day).bodies)
        self.reads = Counter()

    async def ask(self, method, path, body=None):
        connection = self._idle.pop() if self._idle else Connection(self._target)
        try:
            answer = await connection.request(method, path, _encoded(body))
        except BaseException:
            connection.close()
            raise
        self._idle.append(connection)
        return answer

    async def expect(self, method, path, body=None):
        status, content = await self.ask(method, path, body)
        if status >= 300:
            raise click.ClickException(f"{method} {path} answered {status}: {content[:200]!r}")
        return json.loads(content or "null")

    async def fill(self, size):
        """Store that many SELECT patterns on one table, and that many names for the rule to map."""
        table = dataset("lake.mart.popular", "c0 int, c1 int, c2 int", namespace=TRINO)
        events = [
            query(f"SELECT c{n % 3} AS a{n:b}x FROM lake.mart.popular", at=n, inputs=[table])[1]
            for n in range(size)
        ]
        for first in range(0, size, 50):
            names = [dataset(f"bank.raw.t{first + n}x", namespace=_REPLICA) for n in range(50)]
            events.append(run_event(f"job {first}", run=uuid.uuid4(), inputs=names))
        for first in range(0, len(events), 2000):
            batches = (events[at : at + 500] for at in range(first, first + 2000, 500))
            post = partial(self.expect, "POST", "/api/v1/lineage/batch")
            await asyncio.gather(*(post(batch) for batch in batches if batch))

    async def measure(self, seconds, longest, work=(), *, reading=False):
        """Post at a fixed rate for `seconds`, and on until `work` ends or `longest` have passed."""
        most, bodies = int(self._rate * longest), self._unsent
        bodies.extend(islice(self._bodies, max(0, most - len(bodies))))
        waits, refused, began = [], Counter(), time.monotonic()

        async def post(body, due):
            status = "no answer"
            with suppress(TimeoutError, OSError):
                async with asyncio.timeout(_PRODUCER_TIMEOUT_SECONDS):
                    status, _ = await self.ask("POST", "/api/v1/lineage", body)
            waits.append(time.monotonic() - due)
            refused.update([status] if status != 201 else [])

        async with asyncio.TaskGroup() as tasks:
            working = [tasks.create_task(one) for one in work]
            readers = [tasks.create_task(self._read(n)) for n in range(_READERS * reading)]
            for number in range(most):
                due = began + number / self._rate
                if due - began > seconds and all(task.done() for task in working):
                    break
                await asyncio.sleep(due - time.monotonic())
                tasks.create_task(post(bodies.popleft(), due))
            finished = all(task.done() for task in working)
            for task in (*working, *readers):
                task.cancel()
        return sorted(waits), refused, finished

    async def _read(self, first):
        async with _Reader(self._target) as connection:
            for number in count(first):
                method, path, body = _READS[number % len(_READS)]
                status, _ = await connection.request(method, path, _encoded(body))
                self.reads[status if status == 200 else f"{status} {path.partition('?')[0]}"] += 1

    async def change_rule(self, rule=_RULE):
        await self.expect("POST", "/api/v2/names/rules", rule)
        while (await self.expect("GET", "/api/v2/names/rules"))["applying"]:
            await asyncio.sleep(0.5)

    async def post_wide_event(self):
        """Post one event that reads thousands of new files. It holds the write lock for seconds."""
        await asyncio.sleep(1)
        files = [dataset(f"/raw/part-{n}.parquet", namespace="s3://lake") for n in range(_WIDE)]
        await self.expect("POST", "/api/v1/lineage", run_event("wide", inputs=files))

    async def replay(self):
        """Have the server replay by itself, and keep a transaction open as the swap begins."""
        async with connected(self._database_url) as analyst:
            await analyst.execute(_ASK_FOR_REPLAY)
            async with analyst.transaction():
                await analyst.execute("SELECT FROM run LIMIT 1")
                while not await analyst.fetch(_SWAP_HAS_BEGUN):
                    await asyncio.sleep(0.25)
                await asyncio.sleep(_OPEN_TRANSACTION_SECONDS)
        while "rebuild" in await self.expect("GET", "/readyz"):
            await asyncio.sleep(0.25)


async def _run(server, database_url, size, rate, seconds, longest):
    run = _Run(server.port, database_url, rate)
    await run.measure(_SETTLE_SECONDS, _SETTLE_SECONDS)  # a cold server is slow
    second_rule = {"rule": {"aliases": {"postgres://primary:5432": "postgres://main:5432"}}}
    phases = {
        "quiet": lambda: run.measure(seconds, seconds),
        "reader": lambda: run.measure(seconds, seconds, reading=True),
        "rule change": lambda: run.measure(0, longest, [run.change_rule()]),
        "reader, replay and rule change": lambda: run.measure(
            seconds, longest, [run.replay(), run.change_rule(second_rule)], reading=True
        ),
    }
    quiet, passed = None, True
    for name, phase in phases.items():
        if name == "reader":  # only now, since the server then parses the SQL in the background
            await run.fill(size)
            await run.measure(_SETTLE_SECONDS, _SETTLE_SECONDS)  # until its ANALYZE has ended
        stolen = stolen_seconds()
        waits, refused, finished = await phase()
        median, p99 = (1000 * waits[int(len(waits) * share)] for share in (0.5, 0.99))
        quiet = quiet or p99
        passed &= finished and not refused and p99 <= _TARGET * quiet
        click.echo(
            f"{name}: {len(waits) / rate:.0f} s, {len(waits)} events"
            f", {refused.total()} refused {dict(refused) or ''}"
            f"; median {median:.0f} ms, p99 {p99:.0f} ms ({p99 / quiet:.1f} times quiet)"
            f", longest {1000 * waits[-1]:.0f} ms{'' if finished else '; work still under way'}"
            f"; CPU steal {stolen_seconds() - stolen:.1f} s"
        )
    click.echo(f"reads by status: {dict(run.reads)}")
    click.echo(f"peak MB, with the side process: {peak_memory(server.process.pid) // 10**6}")
    return passed


async def _run_wide_event(server, database_url, rate):
    run = _Run(server.port, database_url, rate)
    waits, failed, _ = await run.measure(_WIDE_SECONDS, 3 * _WIDE_SECONDS, [run.post_wide_event()])
    await asyncio.sleep(_SETTLE_SECONDS)
    async with connected(database_url) as connection:
        lost = len(waits) + 1 - await log.count(connection)
    click.echo(
        f"an event with {_WIDE} new datasets: {len(waits)} other events"
        f", {failed.total()} not acknowledged {dict(failed) or ''}, {lost} not stored"
    )
    return not lost


@click.command(help=__doc__)
@click.option("--database-url", help="An empty database. By default it starts a PostgreSQL.")
@click.option("--size", default=20_000, show_default=True, help="SELECT patterns, and names.")
@click.option("--rate", default=40, show_default=True, help="Events a second.")
@click.option("--seconds", default=60, show_default=True, help="Of the quiet and reader phases.")
@click.option("--longest", default=480, show_default=True, help="Seconds for a phase's work.")
@click.option("--wide-event", is_flag=True, help="Only post one event with very many datasets.")
def main(database_url, size, rate, seconds, longest, wide_event):
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the server is stopped
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="gabo-stalls-")))
        url = database_url or stack.enter_context(embedded_postgres(folder / "db", lambda _: None))
        [server] = stack.enter_context(servers(folder, url))
        if wide_event:
            if not uvloop.run(_run_wide_event(server, url, rate)):
                raise click.ClickException("events were lost")
        elif not uvloop.run(_run(server, url, size, rate, seconds, longest)):
            raise click.ClickException(
                f"events were refused, work did not end, or p99 is over {_TARGET} times quiet"
            )


if __name__ == "__main__":
    main()
