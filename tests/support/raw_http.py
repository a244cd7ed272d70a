"""Sends raw, partial or anonymous requests to a test's own server."""

import json
import socket
from contextlib import contextmanager
from http.client import HTTPResponse
from uuid import uuid4

import asyncpg
import httpx

from gabo.store.tokens import create_token
from tests.support.events import run_event
from tests.support.postgres import fetch, run

LINEAGE = "/api/v1/lineage"


def body(size=0, **fields):
    """Build a new event as bytes, padded to `size`."""
    return json.dumps(run_event(f"job-{uuid4()}", **fields)).encode().ljust(size)


def stored(server):
    return fetch(server.database_url, "SELECT count(*) FROM log")[0][0]


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def make_token(server, *scopes, name="test", **limits):
    async def make():
        connection = await asyncpg.connect(server.database_url)
        try:
            return await create_token(connection, name, scopes, **limits)
        finally:
            await connection.close()

    return run(make())


def anonymously(server, method, path, headers=None, **options):
    request = server.http.build_request(method, path, **options)
    request.headers.pop("Authorization", None)
    request.headers.pop("Cookie", None)  # the client keeps a session that an earlier call opened
    request.headers.update(headers or {})
    return server.http.send(request)


@contextmanager
def connection(server):
    url = httpx.URL(server.url)
    with socket.create_connection((url.host, url.port), timeout=60) as opened:
        yield opened


@contextmanager
def half_posted(server, content, sent, more_headers=""):
    """Open a connection that has announced `content` and sent only its first `sent` bytes."""
    with connection(server) as opened:
        opened.sendall(
            f"POST {LINEAGE} HTTP/1.1\r\nHost: gabo\r\nAuthorization: Bearer {server.token}\r\n"
            f"{more_headers}Content-Length: {len(content)}\r\n\r\n".encode()
            + content[:sent]
        )
        yield opened


def ask(opened, server, path):
    opened.sendall(f"GET {path} HTTP/1.1\r\nAuthorization: Bearer {server.token}\r\n\r\n".encode())


def answer(opened):
    response = HTTPResponse(opened)
    response.begin()
    return response.status, response.read().decode()
