"""Adds to Uvicorn's httptools protocol the limits and the handling for which it has no option.

- A client has `--request-timeout` seconds to send its headers, which may be at most 128 KiB.
- When there are too many connections, the one that has been idle for longest is closed.
- A request that offers a protocol upgrade, as Java's HTTP client does, keeps its body.
- Under overload, an event is refused here, which spares the task and the messages of ASGI.

Uvicorn's h11 protocol limits the size of headers and keeps such a body. But it costs more CPU for
each event, never times headers out, and its `limit_concurrency` lets idle connections block events.
"""

import asyncio
import re
import resource
import socket
from dataclasses import dataclass, field
from typing import Any

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from gabo.http.listener import count_unaccepted

# The longest URL that the parser takes is 64 KiB. This allows as much again for headers.
_MAX_HEAD_BYTES = 128 * 1024
_EMPTY_LINE = re.compile(rb"\n\r?\n")
_LINE_END = re.compile(rb"\r?\n")

SHED = "gabo.shed"
"""The key in the lifespan's state of `OuterMiddleware.shed`."""

_MAX_CONNECTIONS = 10_000
_RESERVED_FILES = 256


def _raise_open_file_limit() -> int:
    """Raise the limit on open files, often 1,024, and return how many connections fit in it."""
    wanted = _MAX_CONNECTIONS + _RESERVED_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return _MAX_CONNECTIONS
    soft = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
    return max(soft - _RESERVED_FILES, soft // 2)


@dataclass(slots=True)
class ConnectionLimits:
    """The limits that all connections of one server share."""

    header_timeout: float
    listening: socket.socket
    max_connections: int = field(default_factory=_raise_open_file_limit)
    idle: dict["LimitedProtocol", None] = field(default_factory=dict)
    """The connections that are waiting for a request, oldest first."""


class LimitedProtocol(HttpToolsProtocol):
    def __init__(self, limits: ConnectionLimits, **uvicorn_arguments: Any) -> None:
        super().__init__(**uvicorn_arguments)
        self._limits = limits
        self._header_timer: asyncio.TimerHandle | None = None
        self._head_bytes: int | None = 0  # None while a body is being read
        self._head_without_upgrade = b""
        self._body_left = 0
        self._is_shed = False

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_header_timer()
        self._limits.idle[self] = None
        if len(self.connections) > self._limits.max_connections:
            next(iter(self._limits.idle))._close_if_idle()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        start = 0
        while start < len(data) and not self.transport.is_closing():
            part = data[start : self._end_of_part(data, start)]
            start += len(part)
            if self._head_bytes is not None:
                self._head_bytes += len(part)
                if self._head_bytes > _MAX_HEAD_BYTES:
                    self.send_400_response(f"The headers are over {_MAX_HEAD_BYTES:,} bytes.")
                    return
            if again := self._parse(part):
                data, start, self._head_bytes = again + data[start:], 0, 0

    def _end_of_part(self, data: bytes, start: int) -> int:
        """Find where the head or the body that is being read ends, or may end, within `data`.

        The parser does not tell, and one piece of data may hold a body and the next request.
        """
        if self._body_left:
            end = min(start + self._body_left, len(data))
            self._body_left -= end - start
            return end
        # A head and a chunked body both end with an empty line, which may begin in earlier data.
        found = (start < 2 and _LINE_END.match(data, start)) or _EMPTY_LINE.search(data, start)
        return found.end() if found else len(data)

    def _parse(self, data: bytes) -> bytes:
        """Feed the parser. Return the request without its upgrade offer, if it made one."""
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
            # The parser would drop this request's body, so it is parsed again without the offer.
            version = self.parser.get_http_version().encode()
            lines = [b"%s %s HTTP/%s" % (self.parser.get_method(), self.url, version)]
            lines += [b"%s: %s" % header for header in self.headers if header[0] != b"upgrade"]
            self._head_without_upgrade = b"\r\n".join([*lines, b"", b""])
            return
        self._head_bytes = None
        self._body_left = int(dict(self.headers).get(b"content-length", 0))
        self._stop_waiting()
        self._is_shed = self._shed()
        if not self._is_shed:
            super().on_headers_complete()

    def _shed(self) -> bool:
        # Not before an earlier request's answer, and not to a client that reads no answers.
        if self.parser.get_method() != b"POST" or self.flow.write_paused or not self._is_idle():
            return False
        # A sudden overload shows first as new connections, of which the server has seen few.
        is_new = self.cycle is None and not self._is_shed
        unaccepted = count_unaccepted(self._limits.listening) if is_new else 0
        if not (shed := self.app_state.get(SHED)) or not (answer := shed(self.url, unaccepted)):
            return False
        self.transport.write(answer)
        self.on_response_complete()
        return True

    def on_body(self, body: bytes) -> None:
        if not self._is_shed:
            super().on_body(body)

    def on_message_complete(self) -> None:
        if self._head_without_upgrade:
            return
        self._head_bytes = 0
        if not self._is_shed:
            super().on_message_complete()
        elif not self.parser.should_keep_alive():
            self.transport.close()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        if not self.transport.is_closing():
            self._limits.idle[self] = None

    def timeout_keep_alive_handler(self) -> None:
        """Close the connection, unless another request has begun since the last response."""
        if self.transport.is_closing() or not self._is_idle():
            return
        if self._head_bytes == 0:
            self.transport.close()
        else:
            self._start_header_timer()

    def _start_header_timer(self) -> None:
        self._header_timer = self.loop.call_later(self._limits.header_timeout, self._close_if_idle)

    def _stop_waiting(self) -> None:
        self._limits.idle.pop(self, None)
        if self._header_timer:
            self._header_timer.cancel()
            self._header_timer = None

    def _is_idle(self) -> bool:
        return self.cycle is None or self.cycle.response_complete

    def _close_if_idle(self) -> None:
        self._stop_waiting()
        if self._is_idle():
            self.transport.abort()
