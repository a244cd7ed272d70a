import json
import re
import socket
import stat
import subprocess
import sys

import httpx
import pytest
from click.testing import CliRunner
from openlineage.client.transport.http import HttpConfig, HttpTransport

from gabo.cli.address import Address, publish_address
from gabo.cli.client_options import find_server
from gabo.cli.main import gabo
from gabo.client import Client
from gabo.store.tokens import SECRET_SHAPE
from tests.support.raw_http import LINEAGE, answer, bearer, body, half_posted, stored
from tests.support.server import environment, eventually, run_cli, start_server_process


@pytest.fixture(scope="module")
def first_start(new_database):
    with start_server_process(
        new_database(), api_key=None, root_path="/gabo", log_level="debug"
    ) as running:
        running.token = SECRET_SHAPE.search(running.stdout())[0]
        running.http.headers.update(bearer(running.token))
        yield running


@pytest.fixture
def unused_port():
    """Held but not listened on, so that a connection to it is refused."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def one_line(result):
    assert result.returncode != 0
    (line,) = result.stderr.splitlines()
    return line


def test_the_printed_producer_settings_work(first_start):
    printed, before = first_start.stdout(), stored(first_start)
    airflow = json.loads(re.search(r"TRANSPORT='(.*)'", printed)[1])
    HttpTransport(HttpConfig.from_dict(airflow)).emit(json.loads(body()))
    trino = dict(re.findall(r"listener\.transport\.([\w-]+)=(.*)", printed))
    url = trino["url"] + trino["endpoint"]
    first_start.http.post(url, content=body(), headers=bearer(trino["api-key"]))
    assert stored(first_start) == before + 2


def test_commands_find_the_local_server_and_its_token(first_start, monkeypatch):
    monkeypatch.delenv("GABO_API_KEY_FILE", raising=False)
    for url in (None, first_start.url.replace("127.0.0.1", "localhost") + "/"):
        with Client(*find_server(url, None, first_start.data_dir)) as client:
            assert client.http.get("/metrics").status_code == 200
    modes = {stat.S_IMODE(file.stat().st_mode) for file in first_start.data_dir.iterdir()}
    assert modes == {0o600}


def test_the_first_token_goes_to_no_other_address(tmp_path, monkeypatch):
    monkeypatch.delenv("GABO_API_KEY_FILE", raising=False)
    url = "http://127.0.0.1:5000"
    with publish_address(tmp_path, Address(url, "secret")):
        assert find_server(url, None, tmp_path)[1] == "secret"
        for other in ("http://127.0.0.1:5001", "http://example.com:5000", f"{url}/other"):
            assert find_server(other, None, tmp_path)[1] is None
        left_by_a_kill = (tmp_path / "server.json").read_bytes()
    (tmp_path / "server.json").write_bytes(left_by_a_kill)
    assert find_server(url, None, tmp_path)[1] is None


def test_a_call_that_fails_says_what_to_do(first_start, unused_port, tmp_path):
    def failure(*args):
        unset = {"GABO_API_KEY": None, "GABO_API_KEY_FILE": None}
        return str(
            CliRunner(env=unset).invoke(gabo, ["doctor", "--data-dir", tmp_path, *args]).exception
        )

    assert "start `gabo serve`" in failure("--url", f"http://127.0.0.1:{unused_port}")
    assert "needs a token" in failure("--url", first_start.url)
    assert "refused the token" in failure("--url", first_start.url, "--token", "wrong")
    assert "must look like" in failure("--url", "localhost:5000")


def test_logs_are_json_and_hold_no_token(first_start):
    first_start.post(body())
    first_start.http.get(f"/{first_start.token}", params={"key": "in-the-query"})
    first_start.http.post(LINEAGE, content=body(), headers=bearer("a-wrong-token"))
    eventually(lambda: '"status": 401' in first_start.stderr())
    text = first_start.stderr()
    assert not re.search(f"{first_start.token}|in-the-query|a-wrong-token", text)
    lines = [json.loads(line) for line in text.splitlines()]
    assert any(line.get("caller") == "first" and line["status"] == 201 for line in lines)
    assert any("not one that this server knows" in line.get("reason", "") for line in lines)


def test_a_token_is_created_listed_and_revoked(first_start):
    made = first_start.cli(
        "token", "create", "dbt", "--scope", "ingest", "--namespace", "a", "--expires", "30d"
    )
    secret = made.stdout.strip()

    def status():
        content = body(namespace="a")
        return first_start.http.post(LINEAGE, content=content, headers=bearer(secret)).status_code

    assert status() == 201
    listed = first_start.cli("token", "list").stdout
    assert re.search(r"dbt +active +ingest +20\S+ +a$", listed, re.MULTILINE)
    assert secret not in listed
    assert "did you mean: dbt" in one_line(first_start.cli("token", "revoke", "dbtt"))
    assert first_start.cli("token", "revoke", "dbt").returncode == 0
    assert eventually(lambda: status() == 401)


def test_replay_and_migrate_run_beside_the_server(first_start):
    first_start.post(body(), body())
    assert first_start.cli("replay").stdout == f"Replayed {stored(first_start)} entries.\n"
    assert "up to date" in first_start.cli("migrate").stdout


@pytest.mark.parametrize("workers", [1, 2])
def test_sigterm_drains_and_a_second_start_makes_no_token(database_url, tmp_path, workers):
    options = {"api_key": None, "data_dir": tmp_path}
    with start_server_process(database_url, workers=workers, **options) as server:
        server.token, content = SECRET_SHAPE.search(server.stdout())[0], body()

        def refuses_connections():
            try:
                httpx.get(f"{server.url}/healthz", trust_env=False)
            except httpx.TimeoutException:
                return False
            except httpx.TransportError:
                return True

        with half_posted(server, content, 10, "Expect: 100-continue\r\n") as under_way:
            assert under_way.recv(100).startswith(b"HTTP/1.1 100")  # the body is being read
            server.process.terminate()
            eventually(refuses_connections)
            under_way.sendall(content[10:])
            assert answer(under_way)[0] == 201
        assert (server.process.wait(60), stored(server)) == (0, 1)
    with start_server_process(database_url, **options) as again:
        assert again.stdout() == f"Gabo is ready at {again.url}\n"
        assert find_server(None, None, tmp_path)[1] == server.token


def test_a_start_that_cannot_work_is_one_line(first_start, unused_port, tmp_path):
    absent = f"postgresql://gabo:hunter2@127.0.0.1:{unused_port}/gabo"
    env = {"GABO_DATA_DIR": tmp_path, "GABO_PORT": 0, "GABO_DATABASE_URL": absent}
    for args, extra, words in [
        (["--port", httpx.URL(first_start.url).port], {}, "is in use"),
        (["--prot", "1"], {}, "--port"),
        ([], {"GABO_PROT": "1"}, "GABO_PROT"),
        (["--api-key-file", tmp_path / "absent"], {}, "cannot read the API key file"),
        ([], {}, f"cannot connect to PostgreSQL at 127.0.0.1:{unused_port}"),
    ]:
        line = one_line(run_cli("serve", *args, env=env | extra))
        assert words in line
        assert "hunter2" not in line


def test_serving_imports_nothing_heavy():
    script = (
        "import sys, gabo.cli.main, gabo.cli.commands.serve as serve;"
        "serve.import_structlog_alone(); import gabo.app as app;"
        "app._assemble(None); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], env=environment(), text=True)
    heavy = {"sqlglot", "alembic", "sqlalchemy", "sqlmodel", "httpx", "mcp", "rattler", "rich"}
    heavy |= {"greenlet", "pydantic.v1"}
    assert heavy & set(loaded.split()) == set()
