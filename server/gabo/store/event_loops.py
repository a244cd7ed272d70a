"""Run work on event loops in other threads, each with database connections of its own.

A server's main loop takes the events. Other requests share a second loop and the workers a third,
so that neither a long computation nor a wait for a connection there holds up an event.
"""

import asyncio
import sys
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from typing import Any, TypeVar

import uvloop

from gabo.store.database import Connection, Database
from gabo.store.locks import SHORT_WAIT, retry_while_locked
from gabo.store.priority import URGENT, LowPriority

T = TypeVar("T")

# How long a busy thread may keep the interpreter lock from one that wants it. Storing an event
# takes the lock about a hundred times, so Python's default of 5 ms would add half a second.
_SWITCH_SECONDS = 0.0001
_SHUTDOWN_SECONDS = 5.0
_GAP_WAIT_SECONDS = 0.05


async def run_on(loop: asyncio.AbstractEventLoop, work: Coroutine[Any, Any, T]) -> T:
    """Run `work` on `loop`, and wait for it. Cancelling the wait cancels the work."""
    if loop is asyncio.get_running_loop():
        return await work
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, loop))


async def with_write_lock(database: Database, work: Callable[[Connection], Awaitable[T]]) -> T:
    """Do short `work` in a transaction that holds the write lock, on the main loop.

    On another loop, a long computation of some other task would keep the lock from the events.
    It begins between two events if it can, so an event waits for one such transaction at most.
    If a row or table is locked, as by a purge, it is rolled back and `work` is called again.
    """

    async def locked(_tries: int) -> T:
        async with URGENT.in_a_gap(_GAP_WAIT_SECONDS), database.writing() as connection:
            await connection.execute(SHORT_WAIT)
            return await work(connection)

    return await run_on(database.main_loop, retry_while_locked("background work", locked))


@asynccontextmanager
async def entered_on(
    loop: asyncio.AbstractEventLoop, context: AbstractAsyncContextManager[object]
) -> AsyncIterator[None]:
    """Enter and leave a context on another loop."""
    await run_on(loop, context.__aenter__())
    try:
        yield
    finally:
        with suppress(TimeoutError):  # a loop that is busy must not keep the server from ending
            async with asyncio.timeout(_SHUTDOWN_SECONDS):
                await run_on(loop, context.__aexit__(None, None, None))


@asynccontextmanager
async def loop_in_thread(
    name: str, database: Database, *, size: int
) -> AsyncIterator[asyncio.AbstractEventLoop]:
    """Yield a running loop, on which `database` lends from a separate pool of this size."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    started: Future[asyncio.AbstractEventLoop] = Future()
    stop = asyncio.Event()

    async def run() -> None:
        asyncio.get_running_loop().set_task_factory(LowPriority())
        started.set_result(asyncio.get_running_loop())
        await stop.wait()

    threading.Thread(target=lambda: uvloop.run(run()), name=name, daemon=True).start()
    loop = await asyncio.wrap_future(started)
    try:
        async with entered_on(loop, database.pools_for_this_loop(size)):
            yield loop
    finally:
        loop.call_soon_threadsafe(stop.set)
