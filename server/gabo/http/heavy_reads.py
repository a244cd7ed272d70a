"""Moves a read to the side process if it turns out to be heavy while events are arriving.

Every read begins in the server. What it goes on to compute follows the rows that it loads, so one
that has loaded many is cancelled before it computes, and asked again in the side process.
"""

import asyncio
from collections.abc import Callable
from contextlib import aclosing, suppress
from dataclasses import dataclass
from functools import partial
from time import monotonic
from typing import Any

from litestar.types import ASGIApp

from gabo.core.errors import UnavailableError
from gabo.http.bodies import with_body
from gabo.http.errors import REASON
from gabo.http.urls import routing_path
from gabo.store.priority import CPU_METER, URGENT, CpuMeter
from gabo.store.side_process import Reply, SideProcess
from gabo.store.statement_hooks import STATEMENT_HOOK, Statement, Turns

HEAVY_ROWS = 5000
_HEAVY_CPU_SECONDS = 0.1
_QUICK_SECONDS = 0.03
_EVENTS_WITHIN_SECONDS = 1.0
_REMEMBER_ROUTE_SECONDS = 60.0
_TURNS_FOR_SECONDS = 0.5
_SCOPE_KEYS = (
    *("type", "asgi", "http_version", "method", "scheme", "root_path", "raw_path"),
    *("query_string", "headers", "client", "server"),
)


@dataclass(frozen=True, slots=True, repr=False)  # it holds the caller's token
class MovedRead:
    """A request as the side process gets it. That checks the caller's access again."""

    scope: dict[str, Any]
    body: bytes

    async def answer(self, app: ASGIApp, reply: Reply) -> None:
        path = routing_path(self.scope["raw_path"], self.scope["root_path"])
        scope: Any = self.scope | {"path": path, "state": {}}

        async def send(message: Any) -> None:
            await reply((message, scope["state"].get(REASON)))

        await app(scope, with_body(self.body, asyncio.Future), send)


class _Cost:
    """What one read has used so far."""

    def __init__(self) -> None:
        self.cpu, self.rows = CpuMeter(), 0
        self._in_database = 0.0
        self._sent_at: float | None = None

    @property
    def seconds(self) -> float:
        running = monotonic() - self._sent_at if self._sent_at else 0
        return self.cpu.seconds + self._in_database + running

    async def count(self, statement: Statement, on_slow: Callable[[], object]) -> Any:
        self._sent_at = sent_at = monotonic()
        timer = asyncio.get_running_loop().call_later(_QUICK_SECONDS + 0.002, on_slow)
        try:
            result = await statement()
        finally:
            timer.cancel()
            self._in_database, self._sent_at = self._in_database + monotonic() - sent_at, None
        self.rows += len(result) if isinstance(result, list) else 0
        return result


class HeavyReads:
    def __init__(self, side: SideProcess, turns: Turns, read_timeout: float) -> None:
        self._side, self._turns = side, turns
        # A read that is moved starts again, within the same time limit.
        self._movable_seconds = read_timeout / 2
        self._heavy_at: dict[object, float] = {}

    def moves_at_once(self, route: object) -> bool:
        """Tell whether the route was lately heavy, so that loading its rows twice can be spared."""
        at = self._heavy_at.get(route)
        recent = at is not None and monotonic() - at < _REMEMBER_ROUTE_SECONDS
        return recent and self._side.is_running and URGENT.had_events_within(_EVENTS_WITHIN_SECONDS)

    def watch(self, route: object, move: Callable[[], bool]) -> None:
        """Watch the current task. `move` cancels it, or returns False if that is too late."""

        def move_if_heavy() -> bool:
            now = monotonic()
            if heavy := cost.rows > HEAVY_ROWS or cost.cpu.seconds > _HEAVY_CPU_SECONDS:
                self._heavy_at[route] = now
            # While the side process is at work anyway, only quick reads stay.
            if not (heavy or (self._side.is_busy and cost.seconds > _QUICK_SECONDS)):
                return False
            early = now - began < self._movable_seconds and self._side.may_start
            return early and URGENT.had_events_within(_EVENTS_WITHIN_SECONDS) and move()

        async def hook(statement: Statement) -> Any:
            counted = partial(cost.count, statement, move_if_heavy)
            # Several reads that begin at once would take all cores before they prove heavy.
            turn_wait = began + _TURNS_FOR_SECONDS - monotonic()
            if turn_wait > 0 and URGENT.had_events_within(_EVENTS_WITHIN_SECONDS):
                result = await self._turns.run(counted, turn_wait)
            else:
                result = await counted()
            if move_if_heavy():
                await asyncio.sleep(0)  # the cancellation arrives here
            return result

        cost, began = _Cost(), monotonic()
        CPU_METER.set(cost.cpu)
        STATEMENT_HOOK.set(hook)

    async def answer(self, scope: Any, body: bytes, send: Any, send_timeout: float) -> None:
        """Pass on the side process's answer, a piece at a time."""
        read = MovedRead({key: scope[key] for key in _SCOPE_KEYS if key in scope}, body)
        timeout = None
        async with aclosing(self._side.call(read)) as replies:
            async for message, reason in replies:
                if reason:
                    scope["state"][REASON] = reason
                if b"content-length" in dict(message.get("headers", ())):
                    timeout = send_timeout  # a stream has none
                try:
                    async with asyncio.timeout(timeout):
                        await send(message)
                except TimeoutError:
                    return  # the client has stopped reading
                if message["type"] == "http.response.body" and not message.get("more_body"):
                    # The answer is whole. A failure would now close the connection, which may
                    # already carry the client's next request.
                    with suppress(UnavailableError):
                        await anext(replies, None)
                    return
