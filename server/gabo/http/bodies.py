"""Reading request bodies within bounds of size, memory and time."""

import asyncio
import zlib
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager
from typing import Any

from litestar import Request
from litestar.exceptions import HTTPException
from litestar.types import Receive

from gabo.core.errors import InvalidError, TooLargeError, UnavailableError
from gabo.core.limits import MIB
from gabo.core.settings import Settings

_GZIP_MAGIC = b"\x1f\x8b"
_ENCODINGS = ("", "identity", "gzip", "x-gzip")

# Ordinary events get room of their own, so that large bodies that stall cannot shut them out.
_SMALL_BODY = 256 * 1024
_ROOM_FOR_SMALL_BODIES = 32 * MIB


class Bodies:
    def __init__(self, settings: Settings) -> None:
        self._limit = int(settings.max_body_size)
        self._room = max(int(settings.max_incoming_size), self._limit)
        self._seconds = settings.request_timeout
        self._held = 0

    @asynccontextmanager
    async def read(self, request: Request[Any, Any, Any]) -> AsyncIterator[bytes]:
        """The body, inflated. It counts against the server's memory until the block ends."""
        self._check_headers(request)
        size = 0

        def take(count: int) -> None:
            # Bytes count as they arrive: a length that is only announced reserves nothing.
            nonlocal size
            self._check_size(size + count)
            spare = _ROOM_FOR_SMALL_BODIES if size + count <= _SMALL_BODY else 0
            if self._held + count > self._room + spare:
                raise UnavailableError("the server is receiving too much at once: try again")
            size += count
            self._held += count

        try:
            yield await self._collect(request.receive, take)
        finally:
            self._held -= size

    async def _collect(self, receive: Receive, take: Callable[[int], None]) -> bytes:
        parts: list[bytes] = []
        decoder = _Decoder()
        sent, more = 0, True
        try:
            async with asyncio.timeout(self._seconds):
                while more:
                    message = await receive()
                    if message["type"] != "http.request":
                        raise InvalidError("the connection closed before the body was complete")
                    more = message.get("more_body", False)
                    sent += len(message["body"])
                    self._check_size(sent)
                    for step, part in enumerate(decoder.feed(message["body"], more)):
                        take(len(part))
                        parts.append(part)
                        if step:
                            await asyncio.sleep(0)  # a long inflation lets other requests by
            return b"".join(parts)
        except TimeoutError:
            raise HTTPException(
                status_code=408,
                detail=f"the body did not arrive within {self._seconds:g} s (--request-timeout)",
                headers={"Connection": "close"},
            ) from None
        finally:
            parts.clear()  # a traceback would keep them until the next garbage collection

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


class _Decoder:
    """Knows gzip by its first bytes: Java clients have sent it without saying so."""

    def __init__(self) -> None:
        self._start = b""
        self._gzip: bool | None = None
        self._member: zlib._Decompress | None = None

    def feed(self, data: bytes, more: bool) -> Iterator[bytes]:
        if self._gzip is None:
            data = self._start + data
            if more and len(data) < len(_GZIP_MAGIC):
                self._start = data
                return
            self._gzip = data.startswith(_GZIP_MAGIC)
        if not self._gzip:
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
