"""Turns exceptions into HTTP error responses, in the JSON shapes that Marquez uses."""

from typing import Any

import msgspec
import structlog
from litestar import Request, Response
from litestar.exceptions import HTTPException, ValidationException
from litestar.types import Receive, Scope, Send

from gabo.core.errors import (
    ForbiddenError,
    GaboError,
    InvalidError,
    InvalidEventError,
    NotFoundError,
    TooLargeError,
    UnavailableError,
)

log = structlog.get_logger("gabo.http")

REASON = "gabo.reason"
"""The key under which a request's state holds why it was refused, for the log."""

REFUSED_IN_BATCH = "gabo.refused"
"""The key under which a batch's state holds how many events were refused for each reason."""

# Java clients retry once, and only if the wait is shorter than their time-out of 5 s.
RETRY_AFTER = "2"


class UnauthorizedError(GaboError):
    """The request has no token that works (HTTP 401)."""


class ClientGoneError(GaboError):
    """Nobody waits for the answer any more. The metrics count it as 499, as nginx does."""


_STATUSES: tuple[tuple[type[GaboError], int], ...] = (
    (InvalidEventError, 422),
    (InvalidError, 400),
    (UnauthorizedError, 401),
    (ForbiddenError, 403),
    (NotFoundError, 404),
    (TooLargeError, 413),
    (ClientGoneError, 499),
    (UnavailableError, 503),
)


class Failure(msgspec.Struct, omit_defaults=True):
    """Why a request failed. `near` holds names close to one that was not found."""

    code: int
    message: str
    near: list[str] = []


class Problems(msgspec.Struct):
    """What is wrong with the input, one line a problem."""

    errors: list[str]


def answer_failure(request: Request[Any, Any, Any], error: Exception) -> Response[bytes]:
    status, messages = _status_and_messages(request, error)
    request.scope["state"][REASON] = "; ".join(messages)
    messages = [_encodable(message) for message in messages]
    headers = dict(error.headers or {}) if isinstance(error, HTTPException) else {}
    if status == 503:
        headers["Retry-After"] = RETRY_AFTER
    elif status == 401:
        headers["WWW-Authenticate"] = 'Bearer realm="gabo"'
    near = list(error.near) if isinstance(error, NotFoundError) else []
    body = Problems(messages) if status in (400, 422) else Failure(status, messages[0], near)
    return Response(
        msgspec.json.encode(body),
        status_code=status,
        headers=headers,
        media_type="application/json",
    )


async def send_failure(error: Exception, scope: Scope, receive: Receive, send: Send) -> None:
    """Answer with the error, for code that runs outside Litestar's handling of exceptions."""
    request: Request[Any, Any, Any] = Request(scope)
    await answer_failure(request, error).to_asgi_response(None, request)(scope, receive, send)


def _status_and_messages(
    request: Request[Any, Any, Any], error: Exception
) -> tuple[int, list[str]]:
    for kind, status in _STATUSES:
        if isinstance(error, kind):
            several = error.problems if isinstance(error, InvalidEventError) else ()
            return status, list(several) or [str(error)]
    if isinstance(error, ValidationException) and isinstance(error.extra, list) and error.extra:
        return 400, [_parameter_problem(problem) for problem in error.extra]
    if isinstance(error, HTTPException) and isinstance(error.__cause__, msgspec.ValidationError):
        # Litestar blames the server for a wrong field that has a dependency's name (`settings`).
        problem, in_body, field = str(error.__cause__).rpartition(" - at `$.data.")
        if in_body:
            return 400, [f"field {field.rstrip('`')}: {problem}"]
    if isinstance(error, HTTPException) and error.status_code != 500:
        message = error.detail
        if "route_handler" not in request.scope and error.status_code in (404, 405):
            message = f"HTTP {error.status_code} {message}"
            if request.method == "POST":  # most often a producer whose URL has a path too many
                message += f": events go to POST {request.scope['root_path']}/api/v1/lineage"
        return error.status_code, [message]
    log.error("request failed", method=request.method, path=request.scope["path"], exc_info=error)
    return 500, [str(error) if isinstance(error, GaboError) else "internal error: see the log"]


def _parameter_problem(problem: dict[str, Any]) -> str:
    source = getattr(problem.get("source"), "value", problem.get("source")) or "query"
    kind = "field" if source == "body" else f"{source} param"
    key = problem.get("key")
    return f"{kind} {key}: {problem['message']}" if key else str(problem["message"])


def _encodable(text: str) -> str:
    """Escape any lone surrogate that a message quotes from the input: UTF-8 cannot hold it."""
    return text.encode(errors="backslashreplace").decode()
