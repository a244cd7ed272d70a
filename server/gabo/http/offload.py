"""Runs the routes of features on a second event loop, and bounds the time and size of reads.

Only the routes of this package stay on the main loop: events, probes, sign-in and static files.
A read is a GET, or another method that needs only the `read` scope. It is cancelled, with its
query, when its client goes or at `--read-timeout`. An edit always runs to its end.
`heavy_reads.py` moves some reads on to the side process.
"""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from litestar.types import ASGIApp, Receive, Scope, Send

from gabo.config.settings import Settings
from gabo.core import access
from gabo.core.errors import TooLargeError, UnavailableError
from gabo.core.limits import MIB
from gabo.http.auth import needed_scope
from gabo.http.bodies import with_body
from gabo.http.errors import ClientGoneError, send_failure
from gabo.http.heavy_reads import HeavyReads
from gabo.store.event_loops import run_on
from gabo.store.priority import READS
from gabo.store.side_process import NoSideProcessError, SideProcess
from gabo.store.statement_hooks import Turns

MAX_ANSWER_BYTES = 64 * MIB
# All answers that wait for slow clients. One that fits in a single piece never waits here.
MAX_UNSENT_BYTES = 128 * MIB
_PIECE_BYTES = 256 * 1024


class Offloader:
    """Answers one server's requests from the second loop."""

    def __init__(
        self, loop: asyncio.AbstractEventLoop, settings: Settings, side: SideProcess | None = None
    ) -> None:
        self._heavy = side and HeavyReads(side, Turns(loop), settings.read_timeout)
        self._loop, self._settings = loop, settings
        self._unsent = 0

    async def answer(self, app: ASGIApp, scope: Any, receive: Receive, send: Send) -> None:
        opt, method = scope["route_handler"].opt, scope["method"]
        exchange = _Exchange(receive, send)
        if method != "GET" and needed_scope(opt, method) is not access.Scope.READ:
            await run_on(self._loop, exchange.run(app, scope))
            await exchange.flush()
            return
        READS.begun += 1
        try:
            await self._within_limits(self._read(app, scope, exchange), exchange)
            await self._send_within_limits(exchange, send)
        except (ClientGoneError, TooLargeError, UnavailableError) as error:
            if exchange.streaming:
                raise
            # Litestar would not answer, since it takes the answer that was held back as sent.
            await send_failure(error, scope, receive, send)
        finally:
            # The exchange is in a reference cycle, and would keep the answer until a collection.
            exchange.held.clear()

    async def _read(self, app: ASGIApp, scope: Any, exchange: "_Exchange") -> None:
        handler, heavy = scope["route_handler"], self._heavy
        has_data = "data" in handler.parsed_fn_signature.parameters
        # A handler that reads its body by itself cannot be given it a second time.
        if not heavy or not (has_data or scope["method"] == "GET"):
            return await run_on(self._loop, exchange.run(app, scope))
        body = (await exchange.take()).get("body", b"") if has_data else None
        if not heavy.moves_at_once(handler) and await run_on(
            self._loop, exchange.run_unless_heavy(app, scope, body, heavy)
        ):
            return None
        with suppress(NoSideProcessError):
            timeout = self._settings.request_timeout
            return await heavy.answer(scope, body or b"", exchange.send, timeout)
        return await run_on(self._loop, exchange.run(app, scope, body))

    async def _within_limits(self, work: Coroutine[Any, Any, None], exchange: "_Exchange") -> None:
        seconds = self._settings.read_timeout
        running, gone = tasks = (
            asyncio.create_task(work),
            asyncio.create_task(exchange.until_disconnect()),
        )
        try:
            await asyncio.wait(tasks, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
            if running.done() or exchange.streaming:
                # A stream holds a piece at a time, and itself ends when its client goes.
                return await running
            if gone.done():
                raise ClientGoneError("the client closed the connection before the answer")
            raise UnavailableError(
                f"the request took over {seconds:g} s and was stopped: "
                "ask for less, or raise --read-timeout"
            )
        finally:
            for task in tasks:
                task.cancel()

    async def _send_within_limits(self, exchange: "_Exchange", send: Any) -> None:
        body = exchange.held[-1].get("body", b"") if exchange.held else b""
        if len(body) <= _PIECE_BYTES:
            return await exchange.flush()
        if len(body) > MAX_ANSWER_BYTES:
            raise TooLargeError(
                f"the answer would be {len(body):,} bytes, over the limit of {MAX_ANSWER_BYTES:,}: "
                "ask for less, with a lower limit or depth"
            )
        if self._unsent + len(body) > MAX_UNSENT_BYTES:
            raise UnavailableError("the server is sending too many large answers: try again")
        self._unsent += len(body)
        try:
            await send(exchange.held[0])
            for start in range(0, len(body), _PIECE_BYTES):
                end = start + _PIECE_BYTES
                piece = {"body": body[start:end], "more_body": end < len(body)}
                async with asyncio.timeout(self._settings.request_timeout):
                    await send({"type": "http.response.body", **piece})
        except TimeoutError:
            pass  # the client has stopped reading, and Uvicorn closes an unfinished answer
        finally:
            self._unsent -= len(body)


class _Exchange:
    """Carries one request's messages between the loops. It holds back an answer until it is whole.

    So a read that is stopped has sent nothing, and can still be answered with an error.
    """

    def __init__(self, receive: Receive, send: Send) -> None:
        self._main, self._receive, self._send = asyncio.get_running_loop(), receive, send
        self._next_message: Any = receive
        self.held: list[Any] = []
        self.streaming = False

    async def run(self, app: ASGIApp, scope: Scope, body: bytes | None = None) -> None:
        """Run the handler. Give it the `body` if that was already taken."""

        async def receive() -> Any:
            return await run_on(self._main, self.take())

        await app(scope, receive if body is None else with_body(body, receive), self.send)

    async def run_unless_heavy(
        self, app: ASGIApp, scope: Scope, body: bytes | None, heavy: HeavyReads
    ) -> bool:
        """Like `run`, but return False if the read was stopped, to be moved."""
        task, moved = asyncio.current_task(), False
        assert task

        def move() -> bool:
            nonlocal moved
            if moved or self.held or self.streaming:
                return False
            moved = task.cancel()
            return moved

        heavy.watch(scope["route_handler"], move)
        try:
            await self.run(app, scope, body)
        except asyncio.CancelledError:
            if not moved or task.uncancel():
                raise
            return False
        return True

    async def send(self, message: Any) -> None:
        self.held.append(message)
        if self.streaming or message.get("more_body"):
            self.streaming = True
            await run_on(self._main, self.flush())

    async def flush(self) -> None:
        while self.held:
            await self._send(self.held.pop(0))

    def until_disconnect(self) -> Coroutine[Any, Any, None]:
        """Pass the request's messages on to the handler, and return when the client has gone."""
        messages: asyncio.Queue[Any] = asyncio.Queue(1)
        self._next_message = messages.get

        async def pass_on() -> None:
            while (message := await self._receive())["type"] != "http.disconnect":
                await messages.put(message)
            if not messages.full():
                messages.put_nowait(message)
            self._next_message = self._receive

        return pass_on()

    async def take(self) -> Any:
        return await self._next_message()


def offload(app: ASGIApp) -> ASGIApp:
    async def middleware(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["route_handler"].fn.__module__.startswith("gabo.http."):
            await app(scope, receive, send)
        else:
            await scope["litestar_app"].state.offloader.answer(app, scope, receive, send)

    return middleware
