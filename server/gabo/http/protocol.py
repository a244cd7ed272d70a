"""Uvicorn's HTTP protocol, with stricter handling of what comes before a request's body."""

import asyncio
import resource
from typing import ClassVar

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

# Room for the longest URL that the parser takes (64 KiB) and as much again of headers.
_LONGEST_HEAD = 128 * 1024

_MOST_CONNECTIONS = 10_000
_FILES_FOR_OTHER_USES = 256


def _room_for_connections() -> int:
    """Many systems start a process with 1,024 files, and let it ask for more."""
    wanted = _MOST_CONNECTIONS + _FILES_FOR_OTHER_USES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < wanted:
        soft = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
    return (
        _MOST_CONNECTIONS
        if not 0 <= soft < wanted
        else max(soft - _FILES_FOR_OTHER_USES, soft // 2)
    )


class BoundedProtocol(HttpToolsProtocol):
    """Closes a connection whose headers stall or never end, and declines upgrades.

    Each server makes a subclass. When connections run out, the one idle for longest gives way.
    """

    head_seconds = 30.0

    _most_connections: ClassVar[int]
    _idle: ClassVar[dict["BoundedProtocol", None]]

    _deadline: asyncio.TimerHandle | None = None
    _head_bytes: int | None = 0
    """None while a body is being read."""
    _head_without_upgrade = b""

    def __init_subclass__(cls) -> None:
        cls._most_connections, cls._idle = _room_for_connections(), {}

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._expect_request_within(self.head_seconds)
        if len(self.connections) > self._most_connections and self._idle:
            next(iter(self._idle))._close_if_idle()

    def connection_lost(self, exc: Exception | None) -> None:
        self._cancel_deadline()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self._head_bytes is not None:
            self._head_bytes += len(data)
        self._unset_keepalive_if_required()
        while data:
            data = self._parse(data)
        if (self._head_bytes or 0) > _LONGEST_HEAD and not self.transport.is_closing():
            self.send_400_response(f"The headers are over {_LONGEST_HEAD:,} bytes.")

    def _parse(self, data: bytes) -> bytes:
        """Feed the parser, and return what it has yet to see."""
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserError:
            self.logger.warning("Invalid HTTP request received.")
            self.send_400_response("Invalid HTTP request received.")
        except httptools.HttpParserUpgrade as upgrade:
            head, self._head_without_upgrade = self._head_without_upgrade, b""
            return head and head + data[upgrade.args[0] :]
        return b""

    def on_headers_complete(self) -> None:
        if self.parser.should_upgrade() and b"upgrade" in dict(self.headers):
            # Java's own HTTP client offers h2c by default, and the parser drops the body of such
            # a request. So the request is parsed again without the offer.
            version = self.parser.get_http_version().encode()
            lines = [b"%s %s HTTP/%s" % (self.parser.get_method(), self.url, version)]
            lines += [b"%s: %s" % header for header in self.headers if header[0] != b"upgrade"]
            self._head_without_upgrade = b"\r\n".join([*lines, b"", b""])
            return
        self._head_bytes = None
        self._cancel_deadline()
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        if not self._head_without_upgrade:
            self._head_bytes = 0
            super().on_message_complete()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        # Uvicorn's own idle timer stops for good at the next byte received.
        self._expect_request_within(self.timeout_keep_alive + self.head_seconds)

    def _expect_request_within(self, seconds: float) -> None:
        self._cancel_deadline()
        if not self.transport.is_closing():
            self._deadline = self.loop.call_later(seconds, self._close_if_idle)
            self._idle[self] = None

    def _cancel_deadline(self) -> None:
        if self._deadline:
            self._deadline.cancel()
            self._deadline = None
            del self._idle[self]

    def _close_if_idle(self) -> None:
        self._cancel_deadline()
        if self.cycle is None or self.cycle.response_complete:
            self.transport.abort()
