"""Defines `gabo serve`, which runs the server in one process or in several."""

import asyncio
import signal
from contextlib import ExitStack

import click

from gabo.cli.address import Address, publish_address
from gabo.cli.options import setting_options
from gabo.cli.startup import (
    import_structlog_alone,
    pause_collection,
    resume_collection,
    return_freed_memory,
)
from gabo.config.settings import Settings


@click.command("serve")
@setting_options(*Settings.model_fields)
def command(settings: Settings) -> None:
    """Run the server.

    With no database URL it runs an embedded PostgreSQL in the data folder. With no token, the
    first start makes one and prints it.
    """
    pause_collection()
    return_freed_memory()
    import_structlog_alone()
    # Imported here so that `gabo --help` does not load the server.
    import structlog
    import uvloop

    from gabo.cli.database import database_url, load_rules, open_database
    from gabo.cli.first_token import local_token
    from gabo.cli.logs import configure_logs
    from gabo.http.credentials import ApiKeys
    from gabo.http.listener import bind

    configure_logs(settings.log_format, settings.log_level)
    log = structlog.get_logger("gabo")
    config, keys, listener = load_rules(settings), ApiKeys(settings), bind(settings)

    def announce() -> None:
        resume_collection()
        if settings.no_auth:
            log.warning("authentication is off: anyone who reaches the port can read and write")
        click.echo(f"Gabo is ready at {listener.url}")

    async def migrate_and_serve(url: str) -> None:
        """Prepare the database and the first token. With one worker, also be that worker."""
        async with open_database(url, settings.replica_url) as database:
            token = await local_token(settings, database, listener.url)
            stack.enter_context(publish_address(settings.data_dir, Address(listener.url, token)))
            if settings.workers == 1:
                from gabo.app import serve
                from gabo.cli.side_process import side_process

                side = side_process(settings, config, url)
                await serve(settings, config, keys, listener, database, lambda _: announce(), side)

    # Until Uvicorn takes over the signals, SIGTERM cancels the start as Ctrl-C does.
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with ExitStack() as stack:
        stack.enter_context(listener.socket)
        url = stack.enter_context(database_url(settings, for_server=True))
        with asyncio.Runner(loop_factory=uvloop.new_event_loop) as runner:
            runner.run(migrate_and_serve(url))
        if settings.workers > 1:
            from gabo.cli.processes import serve_in_workers

            serve_in_workers(settings, config, url, listener, announce)
    log.info("stopped")
