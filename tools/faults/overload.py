"""Sends ten times the load that a server can take, without waiting for its answers."""

import asyncio
import gc
import json
import resource
import time
from collections import Counter, defaultdict
from statistics import median

import uvloop

from tools.faults.servers import TOKEN, peak_megabytes, servers

_SECONDS = 10
_MIN_RATE = 3000
_MAX_CONNECTIONS = 8000
_PRODUCER_TIMEOUT_SECONDS = 5
_GIVE_UP_SECONDS = 30
_MAX_MEGABYTES = 600


def overloaded_by_events(setup, rounds):
    return _overload(setup, 1)


def overloaded_by_batches(setup, rounds):
    return _overload(setup, 50)


def _overload(setup, size):
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    with servers(setup.folder, setup.url) as [server]:
        figures = uvloop.run(_LoadGenerator(setup.producers, server.port, size).run())
        figures["peak MB"] = peak_megabytes(server.process)
        with setup.producers.running(server):
            assert figures["peak MB"] < _MAX_MEGABYTES, figures
        server.process.terminate()
        assert server.process.wait() == 0
    return figures


class _LoadGenerator:
    def __init__(self, producers, port, size):
        self._producers, self._port, self._size = producers, port, size
        self._free, self._busy, self._events = [], 0, []
        self._seconds = defaultdict(list)
        self._connecting, self._own_delays = [], []

    async def run(self):
        await self._capacity()  # a cold server is slow
        capacity = await self._capacity()
        due = int(max(10 * capacity, _MIN_RATE) * _SECONDS / self._size)
        requests = [self._request() for _ in range(min(due, 200_000 // self._size))]
        self._seconds.clear()
        self._connecting.clear()
        probes = {path: [] for path in ("/healthz", "/api/v1/namespaces")}
        gc.disable()  # a collection would stop this program for up to 0.4 s
        began = time.monotonic()
        async with asyncio.TaskGroup() as tasks:
            for path, answers in probes.items():
                tasks.create_task(self._probe(path, answers, began + _SECONDS))
            tasks.create_task(self._time_own_loop(began + _SECONDS))
            sent = 0
            for number, request in enumerate(requests):
                if (early := began + number * _SECONDS / due - time.monotonic()) > 0:
                    await asyncio.sleep(early)
                elif number % 200 == 0:
                    await asyncio.sleep(0)
                if self._busy < _MAX_CONNECTIONS:
                    tasks.create_task(self._post(*request))
                    sent += self._size
            offered = sent / (time.monotonic() - began)
        gc.enable()
        for _, writer in self._free:
            writer.close()
        figures = {"capacity a second": round(capacity), "offered a second": round(offered)}
        figures["new connections"] = _summary(self._connecting or [0])
        figures["the generator's own delays"] = _summary(self._own_delays)
        for status, seconds in self._seconds.items():
            figures[f"answered {status}"] = _summary(seconds)
        for path, answers in probes.items():
            figures[path] = (
                f"{_summary([s for _, s in answers])} {dict(Counter(a for a, _ in answers))}"
            )
        assert all(status == 200 for answers in probes.values() for status, _ in answers), figures
        late = sum(s > _PRODUCER_TIMEOUT_SECONDS for some in self._seconds.values() for s in some)
        slow_refusals = sum(seconds > 1 for seconds in self._seconds[503])
        return figures | {"answered after 5 s": late, "refused after 1 s": slow_refusals}

    async def _capacity(self):
        """Measure the events a second that the server takes from clients that wait for answers."""

        async def steady():
            while time.monotonic() < began + _SECONDS / 2:
                await self._post(*self._request())

        began, before = time.monotonic(), len(self._producers.acknowledged)
        await asyncio.gather(*(steady() for _ in range(max(4, 64 // self._size))))
        return (len(self._producers.acknowledged) - before) / (time.monotonic() - began)

    def _request(self):
        while len(self._events) < self._size:
            self._events += self._producers.new_run()
        events, self._events = self._events[: self._size], self._events[self._size :]
        path, body = ("/batch", events) if self._size > 1 else ("", events[0])
        names = [{"run": {"runId": e["run"]["runId"]}, "eventTime": e["eventTime"]} for e in events]
        return names, _raw_request("POST", f"/api/v1/lineage{path}", json.dumps(body).encode())

    async def _post(self, events, request):
        self._busy += 1
        status, seconds = await self._exchange(request)
        self._busy -= 1
        self._seconds[status].append(seconds)
        self._producers.record_answer(self._port, events, status)

    async def _probe(self, path, answers, until):
        while time.monotonic() < until:
            answers.append(await self._exchange(_raw_request("GET", path, b"")))
            await asyncio.sleep(0.25)

    async def _time_own_loop(self, until):
        while (began := time.monotonic()) < until:
            await asyncio.sleep(0.01)
            self._own_delays.append(time.monotonic() - began - 0.01)

    async def _connect(self):
        began = time.monotonic()
        ends = await asyncio.open_connection("127.0.0.1", self._port)
        self._connecting.append(time.monotonic() - began)
        return ends

    async def _exchange(self, request):
        began = time.monotonic()
        try:
            async with asyncio.timeout(_GIVE_UP_SECONDS):
                ends = self._free.pop() if self._free else None
                reader, writer = ends or await self._connect()
                writer.write(request)
                head = (await reader.readuntil(b"\r\n\r\n")).lower()
                await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
        except (OSError, EOFError):
            return None, time.monotonic() - began
        self._free.append((reader, writer))
        status = int(head.split()[1])
        assert status != 503 or b"retry-after:" in head
        return status, time.monotonic() - began


def _raw_request(method, path, body):
    head = f"{method} {path} HTTP/1.1\r\nHost: gabo\r\nAuthorization: Bearer {TOKEN}\r\n"
    return f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body


def _summary(seconds):
    return f"{len(seconds)} (median {median(seconds):.2f} s, longest {max(seconds):.2f} s)"
