"""Configures Uvicorn, for one process or for several, and runs it in this process."""

import socket
from collections.abc import Callable
from functools import partial
from ssl import SSLContext
from types import FrameType
from typing import TYPE_CHECKING, Any

import uvicorn

from gabo.config.settings import Settings
from gabo.http.listener import BACKLOG, Listener, tls_context
from gabo.http.protocol import SHED, ConnectionLimits, LimitedProtocol

if TYPE_CHECKING:  # the parent of several processes loads no routes
    from gabo.http.middleware import OuterMiddleware

# Java clients never retry on a connection that the server has just closed, and load balancers
# commonly keep theirs for 60 s. This is longer, so that the other side closes first.
_KEEP_ALIVE_SECONDS = 75

# Docker kills a container 10 s after it asks it to stop.
_DRAIN_SECONDS = 7


def uvicorn_config(
    app: Callable[..., Any], settings: Settings, listener: Listener, **options: Any
) -> uvicorn.Config:
    """Build Uvicorn's configuration. It can be pickled for worker processes if `app` can."""
    protocol: Any = partial(
        LimitedProtocol, ConnectionLimits(settings.request_timeout, listener.socket)
    )
    return uvicorn.Config(
        app,
        http=protocol,
        backlog=BACKLOG,
        ws="none",
        interface="asgi3",
        ssl_context_factory=partial(_ssl_context, settings) if settings.tls_cert else None,
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_DRAIN_SECONDS,
        **options,
    )


def _ssl_context(settings: Settings, *_: object) -> SSLContext:
    return tls_context(settings)


class Server(uvicorn.Server):
    """Calls `on_ready` once it answers requests. A signal or `should_exit` makes it drain."""

    def __init__(
        self,
        app: "OuterMiddleware",
        settings: Settings,
        listener: Listener,
        on_ready: Callable[[], None],
    ):
        super().__init__(uvicorn_config(app, settings, listener, lifespan="off", workers=1))
        self._on_ready, self._shed = on_ready, app.shed

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        self.lifespan.state[SHED] = self._shed
        await super().startup(sockets)
        self._on_ready()

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # Uvicorn would raise the signal again when it returns, before queued events are committed.
        self.force_exit = self.should_exit
        self.should_exit = True
