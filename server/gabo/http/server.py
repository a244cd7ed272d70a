"""One running server: its database, ingest, workers and HTTP, opened and drained in order."""

import socket
from collections.abc import Callable
from contextlib import aclosing
from types import FrameType

import uvicorn

from gabo.core.config import Config
from gabo.core.settings import Settings
from gabo.http.app import create_app
from gabo.http.bodies import Bodies
from gabo.http.credentials import ApiKeys, Credentials
from gabo.http.gateway import Gateway
from gabo.http.listener import Listener
from gabo.http.protocol import BoundedProtocol
from gabo.http.services import Services
from gabo.ingest.service import Ingest
from gabo.store.database import Database
from gabo.store.refusals import Refusals
from gabo.workers import running

# Java clients never retry on a connection that was closed under them, and load balancers
# commonly keep theirs for 60 s. So the other side must be the one to close.
_KEEP_ALIVE_SECONDS = 75

# Within the 10 s that Docker waits before it kills.
_DRAIN_SECONDS = 7

# libuv accepts one connection per descriptor in each turn of the loop. Under overload a turn is
# long, and with one descriptor new connections, probes among them, would wait for many seconds.
_ACCEPTS = 32


class Server(uvicorn.Server):
    """`on_ready` is called once requests are answered. Set `should_exit`, or signal, to drain."""

    def __init__(self, services: Services, listener: Listener, on_ready: Callable[[], None]):
        class Protocol(BoundedProtocol):
            head_seconds = services.settings.request_timeout

        self.app = create_app(services)
        config = uvicorn.Config(
            Gateway(self.app, services),
            http=Protocol,
            ws="none",
            lifespan="off",
            interface="asgi3",
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=_DRAIN_SECONDS,
        )
        config.load()
        config.ssl = listener.tls
        super().__init__(config)
        self._on_ready = on_ready
        self.on_stopping: Callable[[], None] = lambda: None

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._on_ready()

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # Uvicorn would raise the signal again when it returns, before ingest has drained.
        self.force_exit = self.should_exit
        self.should_exit = True
        self.on_stopping()


async def serve(
    settings: Settings,
    config: Config,
    keys: ApiKeys,
    listener: Listener,
    database: Database,
    on_ready: Callable[[Server], None],
) -> None:
    async with (
        Ingest(database, config, settings.limits) as ingest,
        running(database, ingest, config),
        aclosing(Refusals(database)) as refusals,
    ):
        credentials = Credentials(settings, keys, database)
        answering = database.with_read_timeout(settings.read_timeout)
        services = Services(
            settings, config, answering, ingest, Bodies(settings), credentials, refusals
        )
        server: Server = Server(services, listener, lambda: on_ready(server))
        await server.serve([listener.socket, *(listener.socket.dup() for _ in range(_ACCEPTS - 1))])
