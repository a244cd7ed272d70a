"""The outermost layer: it hands each request to the router, then counts and logs its answer."""

import logging
import time
from typing import Any

import structlog
from litestar.types import ASGIApp, Message
from prometheus_client import Counter, Histogram

from gabo.http.errors import REASON, REFUSED_IN_BATCH
from gabo.http.paths import routing_path
from gabo.store.refusals import Refusals

_stdlib_log = logging.getLogger("gabo.http")
log = structlog.get_logger(_stdlib_log.name)

REQUESTS = Counter("gabo_http_requests", "Requests answered.", ["method", "route", "status"])
DURATION = Histogram("gabo_http_request_seconds", "Time to answer.", ["method", "route"])

_LONGEST_LOGGED = 1000


class Gateway:
    def __init__(self, app: ASGIApp, root_path: str, refusals: Refusals) -> None:
        self._app = app
        self._refusals = refusals
        self._root_path = root_path

    async def __call__(self, received: Any, receive: Any, send: Any) -> None:
        path = routing_path(received["raw_path"], self._root_path)
        # A copy, so that the server still sees HEAD and leaves the body out.
        scope = {**received, "path": path, "root_path": self._root_path, "state": {}}
        if scope["method"] == "HEAD":
            scope["method"] = "GET"
        status = 500
        started = time.perf_counter()

        async def watch(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-content-type-options", b"nosniff")]
            await send(message)

        try:
            await self._app(scope, receive, watch)  # type: ignore[arg-type]
        finally:
            _record(scope, path, status, time.perf_counter() - started)
            if REASON in scope["state"] and scope["method"] == "POST" and _is_for_events(path):
                self._note_refusal(scope, status)

    def _note_refusal(self, scope: dict[str, Any], status: int) -> None:
        caller, client, state = scope.get("user"), scope.get("client"), scope["state"]
        sender = caller.name if caller else client[0] if client else "unknown"
        for reason, events in state.get(REFUSED_IN_BATCH, {state[REASON]: 1}).items():
            self._refusals.note(422 if status == 200 else status, sender, reason, events)


def _is_for_events(path: str) -> bool:
    """Also true of the paths that a producer with a wrong URL posts to."""
    return path == "/" or path.endswith(("/v1/lineage", "/v1/lineage/batch"))


def _record(scope: dict[str, Any], path: str, status: int, seconds: float) -> None:
    method = scope["method"]
    # The route's pattern and not the path, so that names cannot multiply the series.
    route = scope.get("path_template") or "unmatched"
    REQUESTS.labels(method, route, status).inc()
    DURATION.labels(method, route).observe(seconds)

    # A refused write may be an event lost for good, and this line its only trace.
    reason = scope["state"].get(REASON)
    notable = status in (401, 403) or status >= 500 or (method != "GET" and reason)
    level = logging.WARNING if notable else logging.DEBUG
    if not _stdlib_log.isEnabledFor(level):
        return
    caller, client = scope.get("user"), scope.get("client")
    fields = {
        "method": method,
        "path": path[:_LONGEST_LOGGED],
        "status": status,
        "ms": round(seconds * 1000, 1),
        "client": client and client[0],
        "caller": caller and caller.name,
        "reason": reason and reason[:_LONGEST_LOGGED],
    }
    event = "request refused" if notable else "request"
    log.log(level, event, **{name: value for name, value in fields.items() if value is not None})
