"""Starts the servers that the benchmark compares, each on a new database."""

import asyncio
import compileall
import os
import secrets
import socket
import sys
import time
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import asyncpg

from tools.benchmark import costs
from tools.benchmark.http_client import Target

CHECKOUT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Program:
    """A server's command, and the checkout whose `gabo` package it imports."""

    name: str
    arguments: tuple[str, ...]
    checkout: Path = CHECKOUT

    @classmethod
    def gabo(cls, name, checkout=CHECKOUT, workers=1):
        return cls(name, ("-m", "gabo", "serve", "--no-auth", f"--workers={workers}"), checkout)


BARE_APPEND = Program("Bare append", ("-m", "tools.benchmark.bare_append"))


class Server:
    def __init__(self, program, database_url):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        self.program, self.database_url = program, database_url
        self.target = Target(f"http://127.0.0.1:{self._port}")
        self.process = None

    async def start(self):
        """Start the process, and return the seconds until it answers."""
        settings = {name: v for name, v in os.environ.items() if not name.startswith("GABO_")}
        settings |= {"GABO_DATABASE_URL": self.database_url, "GABO_PORT": str(self._port)}
        settings |= {"GABO_LOG_LEVEL": "error", "PYTHONPATH": str(self.program.checkout / "server")}
        started = time.perf_counter()
        self.process = await asyncio.create_subprocess_exec(
            sys.executable,
            *self.program.arguments,
            env=settings,
            cwd=self.program.checkout,
            stdout=asyncio.subprocess.DEVNULL,
        )
        await costs.until_ready(self.target, self.process, self.program.name)
        return time.perf_counter() - started

    async def stop(self):
        if self.process:
            with suppress(ProcessLookupError):
                self.process.terminate()
            await self.process.wait()


@asynccontextmanager
async def new_database(postgres_url):
    name = f"benchmark_{secrets.token_hex(4)}"
    connection = await asyncpg.connect(postgres_url)
    await connection.execute(f"CREATE DATABASE {name}")
    try:
        yield urlsplit(postgres_url)._replace(path=f"/{name}").geturl()
    finally:
        await connection.execute(f"DROP DATABASE {name} WITH (FORCE)")
        await connection.close()


@asynccontextmanager
async def running(program, postgres_url):
    """Start a program on a new database, and remove both afterwards."""
    # As an installation does. Python may be set not to keep what it compiles at a start.
    compileall.compile_dir(program.checkout / "server", quiet=1)
    async with new_database(postgres_url) as url:
        server = Server(program, url)
        try:
            await server.start()
            yield server
        finally:
            await server.stop()
