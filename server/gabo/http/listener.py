"""Opens the socket that the server listens on, and loads its TLS certificate."""

import errno
import socket
import ssl
import struct
import sys
from contextlib import suppress
from dataclasses import dataclass
from typing import NoReturn

from gabo.config.settings import Settings
from gabo.core.errors import GaboError, InvalidError

BACKLOG = 10_000
"""Connections not yet accepted. The system may allow fewer, and one more waits a second."""


@dataclass(frozen=True, slots=True)
class Listener:
    socket: socket.socket
    url: str
    """The server's address as a client on this machine writes it."""


def accepting_sockets(listener: Listener) -> list[socket.socket]:
    """Return the listener's socket and 63 duplicates of it, for Uvicorn to accept connections on.

    libuv accepts one connection per descriptor in each event-loop iteration. Under overload an
    iteration is slow, so with one descriptor even health probes would wait for many seconds.
    """
    return [listener.socket, *(listener.socket.dup() for _ in range(63))]


def count_unaccepted(listening: socket.socket) -> int:
    """Count the connections that wait to be accepted. Only Linux tells, as `tcpi_unacked`."""
    if sys.platform == "linux":
        with suppress(OSError):  # the server is stopping
            info = listening.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, 28)
            return int(struct.unpack_from("I", info, 24)[0])
    return 0


def bind(settings: Settings) -> Listener:
    """Bind the port and check the certificate. Call it first, so that a mistake shows at once."""
    if settings.tls_cert:
        tls_context(settings)
    host = settings.host.strip("[]")
    try:
        found = socket.getaddrinfo(host, settings.port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda one: one[0] != socket.AF_INET)
        both = host == "::" and socket.has_dualstack_ipv6()
        listening = socket.create_server(
            address, family=family, backlog=BACKLOG, dualstack_ipv6=both
        )
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise GaboError(
                f"port {settings.port} on {host} is in use: choose another with --port"
            ) from error
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise GaboError(
            f"cannot listen on --host {host} --port {settings.port}: {cause}"
        ) from error
    name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    name = f"[{name}]" if ":" in name else name
    scheme = "https" if settings.tls_cert else "http"
    port = listening.getsockname()[1]
    return Listener(listening, f"{scheme}://{name}:{port}{settings.root_path}")


def tls_context(settings: Settings) -> ssl.SSLContext:
    """Load `--tls-cert` and `--tls-key`, or raise an `InvalidError` that says what is wrong."""
    assert settings.tls_cert
    for flag, path in (("--tls-cert", settings.tls_cert), ("--tls-key", settings.tls_key)):
        try:
            if path:
                path.open("rb").close()
        except OSError as error:
            raise InvalidError(f"cannot read {flag} {path}: {error.strerror}") from error
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(settings.tls_cert, settings.tls_key, _refuse_passphrase)
    except ssl.SSLError as error:
        cause = (
            "the key is not the certificate's"
            if error.reason in ("KEY_VALUES_MISMATCH", "NO_CERTIFICATE_ASSIGNED")
            else "they must hold a certificate and its private key, in PEM"
        )
        raise InvalidError(
            f"cannot use --tls-cert {settings.tls_cert} with --tls-key "
            f"{settings.tls_key or '(not set)'}: {cause}"
        ) from error
    return context


def _refuse_passphrase() -> NoReturn:
    raise InvalidError("--tls-key is encrypted: give the key without a passphrase")
