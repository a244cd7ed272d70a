"""Receives the events that producers post. The handlers skip dependency injection, for speed."""

from collections import Counter
from typing import Any, Literal

import msgspec
from litestar import Litestar, Request, post
from litestar.types import ASGIApp

from gabo.core.access import Caller, Scope
from gabo.http.auth import authenticate, needs
from gabo.http.dependencies import Services
from gabo.http.errors import REASON, REFUSED_IN_BATCH, send_failure

EVENT_PATH = "/api/v1/lineage"
ACCELDATA_PATH = "/torch-pipeline/api/v1/lineage"
"""Where a producer that was set up for Acceldata posts."""


class BatchSummary(msgspec.Struct):
    received: int
    successful: int
    failed: int
    retriable: int
    non_retriable: int


class FailedEvent(msgspec.Struct):
    index: int
    reason: str
    retriable: bool


class BatchAnswer(msgspec.Struct):
    status: Literal["success", "partial_success"]
    summary: BatchSummary
    failed_events: list[FailedEvent]


_EVENT = {
    "type": "object",
    "description": "An OpenLineage run, job or dataset event.",
    "externalDocs": {"url": "https://openlineage.io/spec/2-0-2/OpenLineage.json"},
}


@post(
    EVENT_PATH,
    opt=needs(Scope.INGEST) | {"body": _EVENT},
    media_type="text/plain",
    response_description="The event is stored.",
    tags=["Events"],
)
async def record_event(request: Request[Caller, Any, Any]) -> None:
    """Record one OpenLineage event, plain or gzip. 201 means committed and visible."""
    await _record(request)


@post(ACCELDATA_PATH, opt=needs(Scope.INGEST), media_type="text/plain", include_in_schema=False)
async def record_acceldata_event(request: Request[Caller, Any, Any]) -> None:
    await _record(request)


async def _record(request: Request[Caller, Any, Any]) -> None:
    services: Services = request.app.state.services
    async with services.bodies.read(request) as body:
        await services.ingest.accept(body, request.user)


def without_routing(app: Litestar) -> ASGIApp:
    """Answer as `record_event` does, without the router, which would add a tenth to its time."""
    headers = [(b"content-type", b"text/plain; charset=utf-8"), (b"content-length", b"0")]
    route = {"route_handler": record_event, "path_template": EVENT_PATH, "path_params": {}}

    @authenticate
    async def record(scope: Any, receive: Any, send: Any) -> None:
        await _record(Request(scope, receive))

    async def answer(scope: Any, receive: Any, send: Any) -> None:
        scope.update(route, litestar_app=app)
        try:
            await record(scope, receive, send)
        except Exception as error:
            await send_failure(error, scope, receive, send)
        else:
            await send({"type": "http.response.start", "status": 201, "headers": headers})
            await send({"type": "http.response.body"})

    return answer


@post(
    "/api/v1/lineage/batch",
    status_code=200,
    response_description="How many events were stored, and why any were refused.",
    opt=needs(Scope.INGEST) | {"body": {"type": "array", "items": _EVENT}},
    tags=["Events"],
)
async def record_events(request: Request[Caller, Any, Any]) -> BatchAnswer:
    """Record an array of events. The answer lists those refused; the others are committed."""
    services: Services = request.app.state.services
    async with services.bodies.read(request) as body:
        result = await services.ingest.accept_batch(body, request.user)
    failed = [FailedEvent(one.index, one.reason, one.retriable) for one in result.rejections]
    retriable = sum(one.retriable for one in failed)
    if failed:
        request.scope["state"][REFUSED_IN_BATCH] = Counter(one.reason for one in failed)
        request.scope["state"][REASON] = (
            f"{len(failed)} of {result.received} events refused, the first because: "
            f"{failed[0].reason}"
        )
    summary = BatchSummary(
        received=result.received,
        successful=result.received - len(failed),
        failed=len(failed),
        retriable=retriable,
        non_retriable=len(failed) - retriable,
    )
    return BatchAnswer("partial_success" if failed else "success", summary, failed)


routes = [record_event, record_acceldata_event, record_events]
