import gzip
import json
import uuid

import pytest

from tests.support.server import start_server


@pytest.fixture(scope="module")
def server(new_database):
    with start_server(new_database(), max_body_size="1MiB") as running:
        yield running


def line(**changes):
    event = {
        "eventType": "COMPLETE",
        "eventTime": "2026-01-05T10:00:00Z",
        "producer": "https://example.com/loader",
        "run": {"runId": str(uuid.uuid4())},
        "job": {"namespace": "files", "name": "load"},
    }
    return json.dumps(event | changes) + "\n"


def stored(server):
    return server.get("/api/v1/events/lineage", limit=1)["totalCount"]


def test_files_and_standard_input_are_loaded(server, tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress((line() + line()).encode()))
    (tmp_path / "b.json").write_text(f"[{line()}]")
    before = stored(server)
    result = server.cli("load", "a.gz", "-", "b.json", cwd=tmp_path, input=line())
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout == "Loaded 4 events, rejected 0.\n"
    assert stored(server) == before + 4


def test_each_reject_is_named_by_line_and_the_rest_is_loaded(server, tmp_path):
    name = "[red]\x1b.jsonl"
    lines = [line(), line(job={"name": "x"}), "{oops\n", line(padding="x" * 2**20), line()]
    (tmp_path / name).write_text("".join(lines))
    before = stored(server)
    result = server.cli("load", name, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (1, "Loaded 2 events, rejected 3.\n")
    rejects = [reject.split(": ", 1) for reject in result.stderr.splitlines()]
    assert [place for place, _ in rejects] == [f"[red]\\x1b.jsonl:{n}" for n in (2, 3, 4)]
    assert "job.namespace" in rejects[0][1]
    assert stored(server) == before + 2


def test_an_empty_file_is_pointed_out(server):
    result = server.cli("load", "-", input="\n")
    assert (result.returncode, result.stderr) == (0, "<stdin> holds no events\n")


def test_a_wrong_token_stops_it_with_one_line(server):
    result = server.cli("load", "-", input=line() * 3, env={"GABO_API_KEY": "wrong"})
    assert result.returncode == 1
    [message] = result.stderr.splitlines()
    assert "refused the token" in message


def test_the_recordings_load_without_a_reject(database_url, shared):
    files = sorted((shared / "events").rglob("*.jsonl"))
    count = sum(len(file.read_bytes().splitlines()) for file in files)
    with start_server(database_url) as server:
        result = server.cli("load", *files)
    assert (result.stdout, result.stderr) == (f"Loaded {count} events, rejected 0.\n", "")
