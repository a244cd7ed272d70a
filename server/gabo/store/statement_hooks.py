"""Let a task watch or pace the SQL statements that the code it calls sends."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from typing import Any

import asyncpg

from gabo.store.priority import CORES

Statement = Callable[[], Awaitable[Any]]

STATEMENT_HOOK: ContextVar[Callable[[Statement], Awaitable[Any]] | None] = ContextVar(
    "statement_hook", default=None
)
"""Runs each statement of this task, and of the tasks it starts, and returns the result."""

_LONGEST_TURN_SECONDS = 1.0


class HookedConnection(asyncpg.Connection):
    def fetch(self, *arguments: Any, **options: Any) -> Any:
        return _through_hook(super().fetch, arguments, options)

    def fetchrow(self, *arguments: Any, **options: Any) -> Any:
        return _through_hook(super().fetchrow, arguments, options)

    def fetchval(self, *arguments: Any, **options: Any) -> Any:
        return _through_hook(super().fetchval, arguments, options)

    def execute(self, *arguments: Any, **options: Any) -> Any:
        if len(arguments) == 1:  # such as BEGIN, LOCK and ROLLBACK, which nothing may hold up
            return super().execute(*arguments, **options)
        return _through_hook(super().execute, arguments, options)


def _through_hook(method: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    if hook := STATEMENT_HOOK.get():
        return hook(partial(method, *arguments, **options))
    return method(*arguments, **options)


class Turns:
    """Lets the statements of one event loop use half of the cores. A turn ends after 1 s.

    PostgreSQL knows no priorities, so an event gets a core only if other statements leave one.
    """

    def __init__(self, loop: asyncio.AbstractEventLoop, cores: int = CORES) -> None:
        self._free, self._loop = asyncio.Semaphore(max(1, cores // 2)), loop

    async def run(self, statement: Statement, longest_wait: float | None = None) -> Any:
        """Run the statement in its turn, or without one after `longest_wait` seconds."""
        if asyncio.get_running_loop() is not self._loop:
            return await statement()
        has_turn = False
        with suppress(TimeoutError):
            async with asyncio.timeout(longest_wait):
                has_turn = await self._free.acquire()

        def end_turn() -> None:
            nonlocal has_turn
            if has_turn:
                has_turn = False
                self._free.release()

        timer = self._loop.call_later(_LONGEST_TURN_SECONDS, end_turn)
        try:
            return await statement()
        finally:
            timer.cancel()
            end_turn()
