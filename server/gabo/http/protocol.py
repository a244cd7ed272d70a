"""Uvicorn's HTTP protocol, with the bounds that it lacks on what comes before a request."""

import asyncio

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

# Room for the longest URL that the parser takes (64 KiB) and as much again of headers.
_LONGEST_HEAD = 128 * 1024


class BoundedProtocol(HttpToolsProtocol):
    """Closes a connection whose headers stall or never end."""

    head_seconds = 30.0

    _deadline: asyncio.TimerHandle | None = None
    _head_bytes: int | None = 0
    """None while a body is being read."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._expect_request_within(self.head_seconds)

    def connection_lost(self, exc: Exception | None) -> None:
        self._cancel_deadline()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self._head_bytes is not None:
            self._head_bytes += len(data)
        super().data_received(data)
        if (self._head_bytes or 0) > _LONGEST_HEAD and not self.transport.is_closing():
            self.send_400_response(f"The headers are over {_LONGEST_HEAD:,} bytes.")

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        self._cancel_deadline()
        super().on_headers_complete()

    def on_message_complete(self) -> None:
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

    def _cancel_deadline(self) -> None:
        if self._deadline:
            self._deadline.cancel()
            self._deadline = None

    def _close_if_idle(self) -> None:
        if self.cycle is None or self.cycle.response_complete:
            self.transport.abort()
