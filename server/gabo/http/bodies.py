"""Reads and decompresses request bodies, within limits on size, memory and time."""

import asyncio
import threading
import zlib
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from io import BytesIO
from typing import Any

import msgspec
from litestar import Request
from litestar.exceptions import HTTPException
from litestar.types import ASGIApp, Receive, Scope, Send

from gabo.config.settings import Settings
from gabo.core.errors import InvalidError, TooLargeError, UnavailableError
from gabo.core.events import json
from gabo.core.limits import MIB

_GZIP_MAGIC = b"\x1f\x8b"
_ENCODINGS = ("", "identity", "gzip", "x-gzip")
_MAX_NESTING = 32

# Small bodies get extra memory, so that stalled large ones cannot block ordinary events.
_SMALL_BODY = 256 * 1024
_EXTRA_MEMORY_FOR_SMALL_BODIES = 32 * MIB

# Once parsed, `[],` takes twenty times its size. So each JSON value counts as at least 16 bytes,
# which is about its size in a real event.
_BYTES_PER_VALUE = 16
_MIN_VALUE_LIMIT = 4 * MIB
# A handler that takes `data` holds its body decoded, for as long as it runs.
_DECODED_WEIGHT = 8

# A body that decompresses to more than this is first only measured, and is decompressed again
# once it is known to fit. So a gzip bomb is never held in memory.
_ONE_PASS_BYTES = MIB


@dataclass(slots=True)
class _BodySize:
    size: int = 0
    values: int = 0
    """An upper bound, since punctuation inside strings counts too."""
    reserved: int = 0
    """The bytes that this body counts against `--max-incoming-size`."""


class Bodies:
    """Reads the bodies of one server, and tracks how much memory they hold together."""

    def __init__(self, settings: Settings) -> None:
        self._limit = int(settings.max_body_size)
        self._max_values = max(self._limit // _BYTES_PER_VALUE, _MIN_VALUE_LIMIT)
        self._memory_limit = max(int(settings.max_incoming_size), self._limit)
        self._timeout = settings.request_timeout
        self._reserved = 0
        self._lock = threading.Lock()  # two event loops read bodies

    @asynccontextmanager
    async def read(self, request: Request[Any, Any, Any], weight: int = 1) -> AsyncIterator[bytes]:
        """Yield the decompressed body. It counts against the memory limit until the block ends.

        Give a `weight` if the block holds several times the body's size.
        """
        self._check_headers(request)
        seen = _BodySize()
        try:
            body = await self._collect(request.receive, seen)
            if weight > 1 and seen.reserved > _SMALL_BODY:
                self._reserve(seen.reserved * weight, seen)
            yield body
        finally:
            with self._lock:
                self._reserved -= seen.reserved

    async def _collect(self, receive: Receive, seen: _BodySize) -> bytes:
        sent: list[bytes] = []
        parts: list[bytes] = []
        decoder, sent_size, more = _Decoder(), 0, True
        try:
            async with asyncio.timeout(self._timeout):
                while more:
                    message = await receive()
                    if message["type"] != "http.request":
                        raise InvalidError("the connection closed before the body was complete")
                    more = message.get("more_body", False)
                    sent.append(message["body"])
                    sent_size += len(message["body"])
                    self._check_size(sent_size)
                    for step, part in enumerate(decoder.feed(message["body"], more)):
                        self._count(part, seen)
                        if seen.size <= _ONE_PASS_BYTES:
                            parts.append(part)
                        if step:
                            await asyncio.sleep(0)  # let other requests run in between
                    # Bytes count as they arrive: a length that is only announced reserves nothing.
                    self._reserve(max(sent_size, min(seen.size, _ONE_PASS_BYTES)), seen)
            self._reserve(max(seen.size, seen.values * _BYTES_PER_VALUE), seen)
            if seen.size <= _ONE_PASS_BYTES:
                return b"".join(parts)
            if not decoder.is_gzip:
                return b"".join(sent)
            return await asyncio.to_thread(_decoded, sent)
        except TimeoutError:
            raise HTTPException(
                status_code=408,
                detail=f"the body did not arrive within {self._timeout:g} s (--request-timeout)",
                headers={"Connection": "close"},
            ) from None
        finally:
            # A traceback would keep them until the next garbage collection.
            sent.clear()
            parts.clear()

    def _count(self, part: bytes, seen: _BodySize) -> None:
        seen.size += len(part)
        self._check_size(seen.size)
        seen.values += len(part) - len(part.translate(None, b",:[{"))
        if seen.values > self._max_values:
            raise TooLargeError(
                f"the body holds over {self._max_values:,} JSON values (--max-body-size)"
            )

    def _reserve(self, size: int, seen: _BodySize) -> None:
        if (more := min(size, self._limit) - seen.reserved) > 0:
            spare = _EXTRA_MEMORY_FOR_SMALL_BODIES if size <= _SMALL_BODY else 0
            with self._lock:
                if self._reserved + more > self._memory_limit + spare:
                    raise UnavailableError("the server is receiving too much at once: try again")
                seen.reserved += more
                self._reserved += more

    def _check_headers(self, request: Request[Any, Any, Any]) -> None:
        for name, value in request.scope["headers"]:
            if name == b"content-length":
                self._check_size(int(value))
            elif name == b"content-encoding":
                encoding = value.decode("latin-1").strip().lower()
                if encoding not in _ENCODINGS:
                    raise HTTPException(
                        status_code=415,
                        detail=f"Content-Encoding '{encoding}' is not supported: use gzip or none",
                    )

    def _check_size(self, size: int) -> None:
        if size > self._limit:
            raise TooLargeError(
                f"the body is over the limit of {self._limit:,} bytes after decompression "
                "(--max-body-size)"
            )


def limit_bodies(app: ASGIApp) -> ASGIApp:
    """Apply the same limits to handlers with a `data` argument, whose body Litestar reads."""

    async def middleware(scope: Scope, receive: Receive, send: Send) -> None:
        if "data" not in scope["route_handler"].parsed_fn_signature.parameters:
            await app(scope, receive, send)
            return
        bodies: Bodies = scope["litestar_app"].state.services.bodies
        async with bodies.read(Request(scope, receive), _DECODED_WEIGHT) as body:
            large = len(body) > _SMALL_BODY
            replayed = with_body(
                await asyncio.to_thread(_plain_json, body) if large else _plain_json(body), receive
            )
            # Decompressing and re-encoding changed the length.
            scope["headers"] = [h for h in scope["headers"] if h[0] != b"content-length"]
            await app(scope, replayed, send)

    return middleware


def with_body(body: bytes, receive: Callable[[], Any]) -> Callable[[], Any]:
    """Return a `receive` that gives the body first."""
    unread = [{"type": "http.request", "body": body, "more_body": False}]

    async def body_first() -> Any:
        return unread.pop() if unread else await receive()

    return body_first


def _plain_json(body: bytes) -> bytes:
    """Rewrite JSON for Litestar, whose parser fails on deep nesting and on invalid UTF-8."""
    return body and msgspec.json.encode(json.decode(body, _MAX_NESTING))


def _decoded(sent: list[bytes]) -> bytes:
    decoder, whole = _Decoder(), BytesIO()
    for number, data in enumerate(sent, start=1):
        whole.writelines(decoder.feed(data, number < len(sent)))
    return whole.getvalue()


class _Decoder:
    """Decompresses gzip, recognized by its first bytes: Java clients may omit the header."""

    def __init__(self) -> None:
        self._start = b""
        self.is_gzip: bool | None = None
        self._member: zlib._Decompress | None = None

    def feed(self, data: bytes, more: bool) -> Iterator[bytes]:
        if self.is_gzip is None:
            data = self._start + data
            if more and len(data) < len(_GZIP_MAGIC):
                self._start = data
                return
            self.is_gzip = data.startswith(_GZIP_MAGIC)
        if not self.is_gzip:
            yield data
            return
        while data:
            member = self._member or zlib.decompressobj(wbits=16 + zlib.MAX_WBITS)
            try:
                yield member.decompress(data, MIB)
            except zlib.error as error:
                raise InvalidError(f"the body is damaged gzip: {error}") from None
            data = member.unused_data if member.eof else member.unconsumed_tail
            self._member = None if member.eof else member
        if self._member and not more:
            raise InvalidError("the body is gzip that ends too soon")
