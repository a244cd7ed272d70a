"""Registers the routes under a path such as `/api/v2/impact` when the first request asks for it.

Litestar works through each handler's signature when it is registered. For all routes, that would be
a quarter of the server's start.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from typing import Any

from litestar import Litestar, Request, Response, route
from litestar.handlers import HTTPRouteHandler
from litestar.plugins import PluginProtocol
from litestar.routes import BaseRoute
from litestar.utils import normalize_path

_AT_START = ""


class App(Litestar):
    def __init__(self, handlers: Iterable[HTTPRouteHandler], **options: Any) -> None:
        super().__init__(**options)
        self._unregistered: dict[str, list[HTTPRouteHandler]] = defaultdict(list)
        for handler in handlers:
            [prefix] = {_prefix(path) for path in handler.paths}
            self._unregistered[prefix].append(handler)
        self._register_under(_AT_START)

    @staticmethod
    def _get_default_plugins(plugins: list[PluginProtocol]) -> list[PluginProtocol]:
        """Routes take and return msgspec types. Pydantic's plugin would import Pydantic 1 too."""
        return plugins

    def all_routes(self) -> Sequence[BaseRoute]:
        """Register the remaining routes, and return all. `routes` has only those asked for."""
        for prefix in list(self._unregistered):
            self._register_under(prefix)
        return self.routes

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        path = scope["path"].removeprefix(scope["root_path"])
        self._register_under(_prefix(normalize_path(path)))
        await super().__call__(scope, receive, send)

    def _register_under(self, prefix: str) -> None:
        if handlers := self._unregistered.pop(prefix, None):
            self.register(_options_handler(handlers))
            for handler in handlers:
                # A handler keeps the settings of the first app that it is given to.
                self.register(copy(handler))


def _prefix(path: str) -> str:
    return "/".join(path.split("/", 4)[:4]) if path.startswith("/api/") else _AT_START


def _options_handler(handlers: Sequence[HTTPRouteHandler]) -> HTTPRouteHandler:
    """Answer OPTIONS on all their paths. Litestar would build a handler for each, which is slow."""
    paths = sorted({path for handler in handlers for path in handler.paths})

    @route(paths, http_method="OPTIONS", include_in_schema=False)
    async def list_methods(request: Request[Any, Any, Any]) -> Response[None]:
        template = request.scope["path_template"]
        methods = next(one.methods for one in request.app.routes if one.path_format == template)
        return Response(None, status_code=204, headers={"Allow": ", ".join(sorted(methods))})

    return list_methods
