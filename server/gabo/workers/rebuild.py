"""Replay the log in the background when an older Gabo, or older rules, derived the tables."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import aclosing, suppress
from dataclasses import asdict
from functools import partial
from time import monotonic

import structlog

from gabo.ingest.replay import replay
from gabo.store import log
from gabo.store.event_loops import run_on
from gabo.store.named_sql import load_queries
from gabo.store.projection_version import rebuild_due
from gabo.store.replay_tables import OtherReplayError
from gabo.store.side_process import NoSideProcessError, SideProcess
from gabo.workers.lease import Lease
from gabo.workers.retention import NO_CURSOR
from gabo.workers.worker import Worker, WorkerServices

_log = structlog.get_logger()
_SQL = load_queries(__file__)

FILL_TABLES = "fill a replay's tables"
"""The request to the side process."""
LONG_LOG_ENTRIES = 1000

_CHECK_SECONDS = 5.0
_OLDER_WRITER_QUIET_SECONDS = 60.0
_LOG_EVERY_SECONDS = 30.0


def workers(services: WorkerServices) -> Iterator[Worker]:
    async def run(lease: Lease) -> None:
        while True:
            async with services.database.connection() as connection:
                due = await rebuild_due(connection, _OLDER_WRITER_QUIET_SECONDS)
            # Only after a success, so that the pause between failures can grow.
            if not (due and lease.failures):
                await lease.advance(NO_CURSOR)
            if due:
                await _rebuild(services)
            await asyncio.sleep(_CHECK_SECONDS)

    yield Worker("rebuild", run, from_beginning=False)


def progress_logger() -> Callable[[int, int], None]:
    log_at = 0.0

    def log_progress(done: int, total: int) -> None:
        nonlocal log_at
        if monotonic() >= log_at:
            _log.info(
                "rebuilding lineage after an upgrade or a change of rules", done=done, total=total
            )
            log_at = monotonic() + _LOG_EVERY_SECONDS

    return log_progress


async def _fill_in_side_process(services: WorkerServices) -> None:
    """Have a long log applied there. If that cannot start, the server does it itself."""

    async def fill(side: SideProcess) -> None:
        # In one of its own, since beside heavy reads it would hardly outrun new events.
        async with aclosing(side.another()) as own:
            await anext(own.call(FILL_TABLES), None)

    async with services.database.connection() as connection:
        entries = await log.count(connection)
    if services.side and entries > LONG_LOG_ENTRIES:
        with suppress(NoSideProcessError):
            await run_on(services.database.main_loop, fill(services.side))


async def _rebuild(services: WorkerServices) -> None:
    try:
        result = await replay(
            services.database,
            services.config,
            automatic=True,
            progress=progress_logger(),
            fill_elsewhere=partial(_fill_in_side_process, services),
        )
    except OtherReplayError:
        return  # `gabo replay` or a purge is doing the same work
    (_log.warning if result.failed else _log.info)("rebuild done", **asdict(result))
    async with services.database.writing(lock=False) as connection:
        await connection.execute(_SQL["recheck_alerts"])
