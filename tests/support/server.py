"""Runs the real server on a loopback port, in a thread or as the `gabo serve` command."""

import asyncio
import json
import os
import secrets
import socket
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest

PATIENCE = 120
READY = "Gabo is ready at "
GABO = (sys.executable, "-m", "gabo")


def environment(**variables):
    """Copy this process's environment without its `GABO_*` variables, and add these."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("GABO_")}
    return kept | {name: str(value) for name, value in variables.items() if value is not None}


def run_cli(*args, env=None, **options):
    """Run `gabo` and return the finished process, with its output as text."""
    return subprocess.run(
        [*GABO, *map(str, args)],
        env=environment(**env or {}),
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        check=False,
        **options,
    )


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


def eventually(check, seconds=30):
    """Call `check` until its result is true, and return that result."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, f"the condition is still false after {seconds} s"
        time.sleep(0.05)
    return result


@dataclass
class RunningServer:
    url: str
    token: str | None
    http: httpx.Client
    """Carries the admin token."""
    database_url: str | None
    data_dir: Path
    config_path: Path | None
    app: object = None
    """The Litestar application, when the server runs in a thread."""
    process: subprocess.Popen | None = None
    side: object = None

    def post(self, *events):
        for event in events:
            body = event if isinstance(event, bytes | str) else json.dumps(event)
            response = self.http.post("/api/v1/lineage", content=body)
            assert response.status_code == 201, f"{response.status_code} {response.text}"

    def get(self, path, /, **params):
        response = self.http.get(path, params=params or None)
        assert response.status_code == 200, f"{path}: {response.status_code} {response.text}"
        return response.json()

    def cli(self, *args, env=None, **options):
        """Run `gabo` pointed at this server and its database. None in `env` unsets a variable."""
        pointed = {
            "GABO_URL": self.url,
            "GABO_API_KEY": self.token,
            "GABO_DATABASE_URL": self.database_url,
            "GABO_DATA_DIR": self.data_dir,
            "GABO_CONFIG": self.config_path,
        }
        return run_cli(*args, env=pointed | (env or {}), **options)

    def stdout(self):
        """Return what a server process has printed so far."""
        return self._output("stdout")

    def stderr(self):
        return self._output("stderr")

    def _output(self, name):
        return (self.process.folder / name).read_text()


@contextmanager
def _prepared(config, settings):
    with tempfile.TemporaryDirectory(prefix="gabo-") as name:
        folder = Path(name)
        defaults = {"port": 0, "data_dir": folder / "data"}
        if not settings.get("no_auth"):
            defaults["api_key"] = secrets.token_hex(16)
        if config is not None:
            defaults["config"] = folder / "gabo.yaml"
            defaults["config"].write_text(config, encoding="utf-8")
        yield folder, defaults | settings


@contextmanager
def _connected(url, database_url, settings, verify, **extra):
    token = settings.get("api_key")
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    with httpx.Client(
        base_url=url, headers=headers, timeout=PATIENCE, verify=verify, trust_env=False
    ) as http:
        yield RunningServer(
            url, token, http, database_url, settings["data_dir"], settings.get("config"), **extra
        )


@contextmanager
def start_server(database_url, config=None, *, verify=False, side=False, **settings):
    """Serve from a thread. `config` is the rules as YAML text; `settings` are Settings' fields.

    Only with `side` may heavy work go to a side process, which a test's patches do not reach.
    """
    import uvloop

    from gabo.app import serve
    from gabo.cli.database import load_rules, open_database
    from gabo.cli.logs import send_structlog_to_logging
    from gabo.cli.side_process import side_process
    from gabo.config.settings import Settings
    from gabo.http.credentials import ApiKeys
    from gabo.http.listener import bind

    send_structlog_to_logging()
    with _prepared(config, settings) as (_, values):
        parsed = Settings(**values)
        parts = parsed, load_rules(parsed), ApiKeys(parsed), (listener := bind(parsed))
        side = side_process(parsed, parts[1], database_url) if side else None
        ready, ended = Future(), Future()

        async def run():
            async with open_database(database_url, parsed.replica_url) as database:
                await serve(*parts, database, ready.set_result, side)

        def in_thread():
            try:
                with listener.socket, asyncio.Runner(loop_factory=uvloop.new_event_loop) as runner:
                    ended.set_result(runner.run(run()))
            except BaseException as error:
                (ended if ready.done() else ready).set_exception(error)

        thread = threading.Thread(target=in_thread, daemon=True)
        thread.start()
        running = ready.result(PATIENCE)
        try:
            app = running.config.app.app  # Litestar, inside the outermost middleware
            with _connected(
                listener.url, database_url, values, verify, app=app, side=side
            ) as server:
                yield server
        finally:
            running.should_exit = True
            thread.join(PATIENCE)
            ended.result(0)


@contextmanager
def start_server_process(database_url, config=None, *, verify=False, env=None, **settings):
    """Like `start_server`, but runs `gabo serve`. `api_key=None` leaves it to make a token."""
    with _prepared(config, settings) as (folder, values):
        given = values | {"database_url": database_url}
        variables = {f"GABO_{name.upper()}": value for name, value in given.items()}
        out, err = folder / "stdout", folder / "stderr"
        with out.open("w") as stdout, err.open("w") as stderr:
            process = subprocess.Popen(
                [*GABO, "serve"],
                env=environment(**variables | (env or {})),
                stdout=stdout,
                stderr=stderr,
            )
        process.folder = folder

        def address():
            assert process.poll() is None, err.read_text()
            line, end, _ = out.read_text().partition(READY)[2].partition("\n")
            return end and line

        try:
            url = eventually(address, PATIENCE)
            with _connected(url, database_url, values, verify, process=process) as server:
                yield server
        finally:
            process.terminate()
            try:
                process.wait(PATIENCE)
            finally:
                process.kill()


@pytest.fixture
def server(database_url):
    """A server on an empty database."""
    with start_server(database_url) as running:
        yield running
