"""Wraps the whole app: refuses events under overload, and counts and logs every request."""

import logging
import time
from functools import cache
from typing import Any

import msgspec
import structlog
from litestar import Litestar
from litestar.types import Message
from prometheus_client import Counter, Histogram

from gabo.http.dependencies import Services
from gabo.http.errors import REASON, REFUSED_IN_BATCH, RETRY_AFTER, Failure
from gabo.http.event_routes import ACCELDATA_PATH, EVENT_PATH, without_routing
from gabo.http.urls import routing_path

_stdlib_log = logging.getLogger("gabo.http")
log = structlog.get_logger(_stdlib_log.name)

REQUESTS = Counter("gabo_http_requests", "Requests answered.", ["method", "route", "status"])
DURATION = Histogram("gabo_http_request_seconds", "Time to answer.", ["method", "route"])

_MAX_LOGGED_LENGTH = 1000

_EVENT_ROUTES = (EVENT_PATH, "/api/v1/lineage/batch", ACCELDATA_PATH)
_SHED_REASON = "the server is overloaded: events are waiting too long"
_SHED_BODY = msgspec.json.encode(Failure(503, _SHED_REASON))
_SHED_ANSWER = (
    b"HTTP/1.1 503 Service Unavailable\r\ncontent-type: application/json\r\n"
    b"content-length: %d\r\nretry-after: %s\r\n\r\n%s"
) % (len(_SHED_BODY), RETRY_AFTER.encode(), _SHED_BODY)


class OuterMiddleware:
    """Runs before routing, so that it also sees the requests that match no route."""

    def __init__(self, app: Litestar, services: Services) -> None:
        self.app, self._record_event = app, without_routing(app)
        self._ingest, self._refusals = services.ingest, services.refusals
        self._root_path = services.settings.root_path

    async def __call__(self, received: Any, receive: Any, send: Any) -> None:
        path = routing_path(received["raw_path"], self._root_path)
        route = path.removeprefix(self._root_path)
        # A copy, so that the server still sees HEAD and leaves the body out.
        scope = {**received, "path": path, "root_path": self._root_path, "state": {}}
        if scope["method"] == "HEAD":
            scope["method"] = "GET"
        is_event = route == EVENT_PATH and scope["method"] == "POST" and not scope["query_string"]
        app = self._record_event if is_event else self.app
        status = 500
        started = time.perf_counter()

        async def send_and_note_status(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-content-type-options", b"nosniff")]
            await send(message)

        try:
            await app(scope, receive, send_and_note_status)  # type: ignore[arg-type]
        finally:
            _count_and_log(scope, path, status, time.perf_counter() - started)
            if REASON in scope["state"] and scope["method"] == "POST" and _is_for_events(route):
                self._note_refusal(scope, status)

    def shed(self, url: bytes, unaccepted: int) -> bytes | None:
        """Return the whole answer to a POST that is refused unread, since CPU is short."""
        route = routing_path(url.partition(b"?")[0], self._root_path).removeprefix(self._root_path)
        if route not in _EVENT_ROUTES or self._ingest.lets_in(unaccepted):
            return None
        REQUESTS.labels("POST", route, 503).inc()
        self._refusals.record(503, "any", _SHED_REASON)
        return _SHED_ANSWER

    def _note_refusal(self, scope: dict[str, Any], status: int) -> None:
        caller, client, state = scope.get("user"), scope.get("client"), scope["state"]
        sender = caller.name if caller else client[0] if client else "unknown"
        for reason, events in state.get(REFUSED_IN_BATCH, {state[REASON]: 1}).items():
            self._refusals.record(422 if status == 200 else status, sender, reason, events)


def _is_for_events(path: str) -> bool:
    """True for the event routes, and for the paths that a producer with a wrong URL posts to."""
    return path in ("", "/") or path.endswith(("/v1/lineage", "/v1/lineage/batch"))


@cache
def _series(method: str, route: str, status: int) -> tuple[Counter, Histogram]:
    return REQUESTS.labels(method, route, status), DURATION.labels(method, route)


def _count_and_log(scope: dict[str, Any], path: str, status: int, seconds: float) -> None:
    method = scope["method"]
    # The route's pattern and not the path, so that names cannot multiply the series.
    route = scope.get("path_template") or "unmatched"
    requests, duration = _series(method, route, status)
    requests.inc()
    duration.observe(seconds)

    # A refused write may be an event lost for good, and this line its only trace.
    reason = scope["state"].get(REASON)
    notable = status in (401, 403) or status >= 500 or (method != "GET" and reason)
    level = logging.WARNING if notable else logging.DEBUG
    if not _stdlib_log.isEnabledFor(level):
        return
    caller, client = scope.get("user"), scope.get("client")
    fields = {
        "method": method,
        "path": path[:_MAX_LOGGED_LENGTH],
        "status": status,
        "ms": round(seconds * 1000, 1),
        "client": client and client[0],
        "caller": caller and caller.name,
        "reason": reason and reason[:_MAX_LOGGED_LENGTH],
    }
    event = "request refused" if notable else "request"
    log.log(level, event, **{name: value for name, value in fields.items() if value is not None})
