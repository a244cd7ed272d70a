"""Rebuild the derived tables from the log, while servers go on reading and writing."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import asyncpg

from gabo.config.rules_file import Config
from gabo.core.limits import MIB
from gabo.core.rules.stored import RulesInForce
from gabo.ingest.prepare import log_failure, project_entry
from gabo.ingest.rules import apply_to_names, check_rules_are_known, store_file
from gabo.store import log, projection_version
from gabo.store.database import Connection, Database, is_outage, savepoint
from gabo.store.derived import rules, statistics
from gabo.store.derived.apply import Failed, LoggedEntry, apply
from gabo.store.event_loops import run_on
from gabo.store.locks import pause_writers, retry_while_locked
from gabo.store.priority import URGENT
from gabo.store.reads.rules import read_rules
from gabo.store.replay_tables import OtherReplayError, ReplayPosition, ReplayTables

_PAGE_ENTRIES = 1000
_PAGE_PACKED_BYTES = 2 * MIB
# A server's replay gives way to events only between statements, so its pages are short.
_SERVER_PAGE_ENTRIES = 200
_PAGES_BEFORE_LOCK = 2


@dataclass(frozen=True, slots=True)
class ReplayResult:
    entries: int
    failed: int


async def replay(
    database: Database,
    config: Config,
    progress: Callable[[int, int], None] = lambda *_: None,
    *,
    automatic: bool = False,
    fill_elsewhere: Callable[[], Awaitable[None]] | None = None,
) -> ReplayResult:
    """Fill a second set of derived tables from the log, then swap it in for the first.

    Nothing changes until the swap, so an interrupted replay does no harm. `progress` gets the
    number of entries done and the total. An `automatic` replay continues where the last automatic
    one stopped, so `fill_elsewhere` can have another process run `fill_tables` first.
    Raises `OtherReplayError` if another replay takes its place.

    All of history is projected by the rules in force. A command's `config` is stored first, as a
    starting server's is; an `automatic` replay ignores it, since its server's file may be outdated.
    """
    if not automatic:
        async with database.reading() as connection:
            await check_rules_are_known(connection, config)
        await store_file(database, config)
    page_entries = min(_PAGE_ENTRIES, _SERVER_PAGE_ENTRIES) if automatic else _PAGE_ENTRIES
    while True:
        if fill_elsewhere:
            await fill_elsewhere()
        async with database.reading() as connection:
            in_force = await read_rules(connection)
        try:
            tables = await ReplayTables.create(database, automatic=automatic)
            result = await _Replay(tables, in_force, progress, page_entries).run()
        except asyncpg.InvalidSchemaNameError:
            raise OtherReplayError from None
        # The rules may have changed meanwhile.
        await apply_to_names(database)
        async with database.reading() as connection:
            if not await rules.replay_pending(connection):
                return result


async def fill_tables(database: Database, progress: Callable[[int, int], None]) -> None:
    """Do the part of an automatic replay that needs no write lock."""
    async with database.reading() as connection:
        in_force = await read_rules(connection)
    with suppress(OtherReplayError, asyncpg.InvalidSchemaNameError):
        tables = await ReplayTables.create(database, automatic=True)
        await _Replay(tables, in_force, progress, _SERVER_PAGE_ENTRIES).fill()


class _Replay:
    def __init__(
        self,
        tables: ReplayTables,
        in_force: RulesInForce,
        progress: Callable[[int, int], None],
        page_entries: int,
    ) -> None:
        self._tables, self._in_force, self._progress = tables, in_force, progress
        self._config, self._page_entries = in_force.rules, page_entries
        self._position = tables.start

    async def run(self) -> ReplayResult:
        total = await self.fill()
        await self._tables.analyze()
        return await retry_while_locked("the replay", partial(self._finish, total))

    async def fill(self) -> int:
        """Apply the log as it is now, and return its length."""
        async with self._tables.writing() as connection:
            await rules.switch_to(connection, self._in_force)
            await projection_version.mark_current(connection)
        async with self._tables.database.reading() as connection:
            total = await log.count(connection)
        await self._catch_up(total)
        return total

    async def _catch_up(self, total: int) -> None:
        """Apply pages without the write lock, until one is not full."""
        page, full = await self._read(self._position.seq)
        while page:
            # The next page is projected while the database works on this one.
            following = self._read(page[-1].seq) if full else asyncio.sleep(0, ([], False))
            _, (page, full) = await asyncio.gather(self._write(page, total), following)

    async def _finish(self, total: int, tries: int) -> ReplayResult:
        # Again, so that what arrived since the last try is not applied while reads wait.
        await self._catch_up(total)
        # On the main loop, for the reason that `with_write_lock` gives.
        return await run_on(self._tables.database.main_loop, self._swap(tries))

    async def _swap(self, tries: int) -> ReplayResult:
        """Pause reads and then writes, apply the newest entries, and swap the tables."""
        async with self._tables.writing(to_swap=True) as connection:
            live = await self._tables.pause_readers(connection, tries)
            at = self._position
            for _ in range(_PAGES_BEFORE_LOCK):
                at = await self._apply_next_page(connection, at)
            await pause_writers(connection, live)
            with URGENT:
                while (after := await self._apply_next_page(connection, at)) != at:
                    at = after
                await rules.switch_to(connection, await read_rules(connection))
                await self._tables.swap(connection)
        return ReplayResult(at.done, at.failed)

    async def _apply_next_page(self, connection: Connection, at: ReplayPosition) -> ReplayPosition:
        page = await self._project(await self._entries_after(connection, at.seq))
        return await self._apply_page(connection, page, at) if page else at

    async def _read(self, seq: int) -> tuple[list[LoggedEntry], bool]:
        """Read and project a page. Also return whether it was full, so that more may follow."""
        async with self._tables.database.connection() as connection:
            entries = await self._entries_after(connection, seq)
        size = sum(len(entry.body) for entry in entries)
        full = len(entries) == self._page_entries or size >= _PAGE_PACKED_BYTES
        return await self._project(entries), full

    async def _project(self, entries: Sequence[log.Entry]) -> list[LoggedEntry]:
        page = []
        for entry in entries:
            page.append(
                LoggedEntry(entry.seq, entry.received_at, project_entry(entry, self._config))
            )
            await asyncio.sleep(0)  # a server answers its requests in between
        return page

    async def _write(self, page: Sequence[LoggedEntry], total: int) -> None:
        async with self._tables.writing() as connection:
            at = await self._apply_page(connection, page, self._position)
            total = max(total, at.done)
            await self._tables.save_position(connection, at, total)
            await statistics.analyze_grown_tables(connection)
        self._position = at
        self._progress(at.done, total)

    async def _apply_page(
        self, connection: Connection, page: Sequence[LoggedEntry], at: ReplayPosition
    ) -> ReplayPosition:
        failed = await self._apply(connection, page)
        return ReplayPosition(page[-1].seq, at.done + len(page), at.failed + failed)

    async def _apply(self, connection: Connection, page: Sequence[LoggedEntry]) -> int:
        """Apply the entries, and return how many failed. Halve a failing page to find those."""
        try:
            async with savepoint(connection):
                await apply(connection, page, self._config)
        except Exception as error:
            if is_outage(error):
                raise
            if len(page) > 1:
                half = len(page) // 2
                first = await self._apply(connection, page[:half])
                return first + await self._apply(connection, page[half:])
            await apply(connection, [replace(page[0], result=log_failure(error))], self._config)
            return 1
        return sum(isinstance(entry.result, Failed) for entry in page)

    async def _entries_after(self, connection: Connection, seq: int) -> list[log.Entry]:
        return await log.read_bytes_after(connection, seq, self._page_entries, _PAGE_PACKED_BYTES)
