"""The log as an outbox: hands each event to a worker in order, at least once."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic
from typing import NoReturn

from gabo.core.errors import GaboError, UnavailableError
from gabo.store import log
from gabo.workers.lease import Lease

_BATCH = 50
_IDLE_SECONDS = 0.25
# After a crash, what was done since the cursor was last saved is done again.
_SAVE_EVERY_SECONDS = 1.0


class SetAsideError(GaboError):
    """This event can never succeed, and must not hold up the ones behind it."""


@dataclass(frozen=True, slots=True)
class LoggedEvent:
    seq: int
    json: bytes
    read_at: float
    """On the monotonic clock: a moment at which the event was already in the log."""


async def follow(lease: Lease, handle: Callable[[LoggedEvent], Awaitable[bool]]) -> NoReturn:
    """Call `handle` for each event after the cursor. It answers whether it counts as done.

    Any error but `SetAsideError` ends this with the cursor just before the event that failed.
    """
    progress = _Progress(lease, await lease.cursor())
    just_started = True
    try:
        while True:
            async with lease.database.connection() as connection:
                entries = await log.read_after(connection, progress.seq, _BATCH)
            read_at = monotonic()
            if just_started and not entries:
                await lease.advance(
                    progress.seq
                )  # Nothing is left for an earlier error to be about.
            just_started = False
            for entry in entries:
                try:
                    done = entry.kind != log.STATEMENT and await handle(
                        LoggedEvent(entry.seq, entry.json, read_at)
                    )
                except SetAsideError as error:
                    await progress.save()
                    await lease.set_aside(entry.seq, str(error))
                    progress = _Progress(lease, entry.seq)
                else:
                    await progress.pass_over(entry.seq, done)
            await progress.save()
            if len(entries) < _BATCH:
                await asyncio.sleep(_IDLE_SECONDS)
    finally:
        with suppress(UnavailableError):
            await progress.save()


class _Progress:
    def __init__(self, lease: Lease, seq: int) -> None:
        self._lease = lease
        self.seq = self._saved_seq = seq
        self._saved_at = monotonic()
        self._done = 0

    async def pass_over(self, seq: int, done: bool) -> None:
        self.seq = seq
        self._done += done
        if monotonic() - self._saved_at > _SAVE_EVERY_SECONDS:
            await self.save()
        else:
            # Events that need no request would otherwise keep the loop from serving producers.
            await asyncio.sleep(0)

    async def save(self) -> None:
        if self.seq != self._saved_seq:
            await self._lease.advance(self.seq, done=self._done)
            self._saved_seq, self._saved_at, self._done = self.seq, monotonic(), 0
