"""Runs `gabo serve --workers N`: Uvicorn starts N worker processes and replaces those that die.

The parent process answers no requests. It binds the port, and runs the embedded PostgreSQL.
"""

import math
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from functools import partial
from tempfile import TemporaryDirectory
from typing import Any

import structlog
from uvicorn.supervisors import Multiprocess

from gabo.cli.database import open_database
from gabo.cli.logs import configure_logs
from gabo.cli.startup import pause_collection, resume_collection, return_freed_memory
from gabo.config.rules_file import Config
from gabo.config.settings import Settings
from gabo.core.errors import GaboError
from gabo.http.listener import Listener, accepting_sockets
from gabo.http.protocol import SHED
from gabo.http.server import uvicorn_config

log = structlog.get_logger("gabo")

# Uvicorn kills a worker that ignores its ping for this long. Its default of 5 s is too short for
# a worker that is still importing on a busy machine.
_PING_TIMEOUT_SECONDS = 30


def serve_in_workers(
    settings: Settings, config: Config, url: str, listener: Listener, on_ready: Callable[[], None]
) -> None:
    """Serve the database at `url` until a signal comes. Call `on_ready` once all workers answer."""
    options = uvicorn_config(
        partial(_WorkerApp, settings, config, url, listener.url),
        settings,
        listener,
        factory=True,
        workers=settings.workers,
        loop="uvloop",
        lifespan="on",
        timeout_worker_healthcheck=_PING_TIMEOUT_SECONDS,
    )
    with TemporaryDirectory(prefix="gabo-metrics-") as folder:
        # The workers inherit this, and write their metrics there for /metrics to add up.
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        supervisor = _Supervisor(options, accepting_sockets(listener))
        supervisor.on_ready = on_ready
        supervisor.run()
    if supervisor.start_failed:
        raise GaboError("a worker process could not start: see the log above")


class _Supervisor(Multiprocess):
    on_ready: Callable[[], None]
    start_failed = False

    def init_processes(self) -> None:
        super().init_processes()
        if all(process.wait_until_ready(math.inf) for process in self.processes):
            self.on_ready()
        else:
            self.start_failed = not self.signal_queue  # Ctrl-C ends the workers too
            self.should_exit.set()

    def keep_subprocess_alive(self) -> None:
        from prometheus_client.multiprocess import mark_process_dead

        before = set(self.processes)
        super().keep_subprocess_alive()
        for ended in before.difference(self.processes):
            log.warning("worker process ended", status=ended.exitcode)
            mark_process_dead(ended.pid)  # type: ignore[no-untyped-call]

    def terminate_all(self) -> None:
        # While the parent holds the port, new connections would wait instead of being refused.
        for listening in self.sockets:
            listening.close()
        super().terminate_all()

    def handle_hup(self) -> None:
        """Stop when the terminal closes. Uvicorn would restart the workers and run on unseen."""
        self.should_exit.set()


class _WorkerApp:
    """The ASGI app of one worker process. Its lifespan opens the database and starts ingest."""

    def __init__(self, settings: Settings, config: Config, url: str, own_url: str) -> None:
        pause_collection()
        return_freed_memory()
        configure_logs(settings.log_format, settings.log_level)
        threading.Thread(target=_stop_when_parent_dies, daemon=True).start()
        self._settings, self._config, self._url = settings, config, url
        self._own_url = own_url

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] != "lifespan":
            await self._app(scope, receive, send)
            return
        try:
            await self._lifespan(scope["state"], receive, send)
        except Exception as error:
            log.error(f"worker process failed: {error}", exc_info=not isinstance(error, GaboError))
            # On a failed lifespan Uvicorn stops all workers, but PostgreSQL may be back in a
            # second. After this exit it starts another worker instead.
            os._exit(1)

    async def _lifespan(self, state: dict[str, Any], receive: Any, send: Any) -> None:
        # Imported here so that the parent process does not load the routes.
        from gabo.app import running_app
        from gabo.cli.side_process import side_process
        from gabo.http.credentials import ApiKeys

        settings = self._settings
        side = side_process(settings, self._config, self._url)
        await receive()  # lifespan.startup
        async with (
            open_database(self._url, settings.replica_url) as database,
            running_app(
                settings, self._config, ApiKeys(settings), database, self._own_url, side
            ) as self._app,
        ):
            state[SHED] = self._app.shed
            resume_collection()
            await send({"type": "lifespan.startup.complete"})
            await receive()  # lifespan.shutdown, once the open requests are answered
        await send({"type": "lifespan.shutdown.complete"})


def _stop_when_parent_dies() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
