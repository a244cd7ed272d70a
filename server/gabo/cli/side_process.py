"""The program of the side process, which answers heavy reads or fills a replay's tables."""

import sys
from functools import cache
from importlib.metadata import version
from typing import Any

import uvloop

from gabo.cli.logs import configure_logs
from gabo.cli.startup import pause_collection, resume_collection, return_freed_memory
from gabo.config.rules_file import Config
from gabo.config.settings import Settings
from gabo.ingest.replay import fill_tables
from gabo.store.database import Database
from gabo.store.event_loops import loop_in_thread
from gabo.store.migrate import asyncpg_url
from gabo.store.side_process import Calls, Reply, SideProcess
from gabo.store.statement_hooks import STATEMENT_HOOK, Turns
from gabo.workers.rebuild import FILL_TABLES, progress_logger

_SWITCH_SECONDS = 0.001


def side_process(settings: Settings, config: Config, url: str) -> SideProcess:
    """Return the side process for a server. It starts when it is first needed."""
    return SideProcess("gabo.cli.side_process", (version("gabo-lineage"), settings, config, url))


async def _serve() -> None:
    calls = Calls()
    server_version, settings, config, url = await calls.read_setup()
    if server_version != version("gabo-lineage"):
        sys.exit("Gabo was upgraded while the server ran: restart it")
    configure_logs(settings.log_format, settings.log_level)
    replica = settings.replica_url and asyncpg_url(settings.replica_url.get_secret_value())
    database = await Database.connect(url, size=2, replica_url=replica)
    async with loop_in_thread("requests", database, size=8) as loop:
        sys.setswitchinterval(_SWITCH_SECONDS)
        turns = Turns(loop)

        @cache
        def app() -> Any:
            pause_collection()
            from gabo.app import app_for_reads

            built = app_for_reads(settings, config, database, loop)
            resume_collection()
            return built

        async def handle(request: Any, reply: Reply) -> None:
            if request == FILL_TABLES:
                await fill_tables(database, progress_logger())
            else:  # a `MovedRead`
                STATEMENT_HOOK.set(turns.run)
                await request.answer(app(), reply)

        resume_collection()
        await calls.answer(handle)


if __name__ == "__main__":
    pause_collection()
    return_freed_memory()
    uvloop.run(_serve())
