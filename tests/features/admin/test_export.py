import gzip
import json

import pytest

from tests.support.events import run_event
from tests.support.marquez_api import dataset_path, job_path
from tests.support.marquez_catalog import API, answers, call, define, load, load_recent_demo
from tests.support.server import start_server


@pytest.fixture(scope="module")
def full(new_database):
    with start_server(new_database()) as server:
        load_recent_demo(server)
        define(server, "made")
        run = call(server, "POST", f"{job_path('etl', 'made')}/runs", {}, status=201)
        call(server, "POST", f"{API}/jobs/runs/{run['id']}/complete")
        call(server, "DELETE", f"{dataset_path('in', 'made')}/tags/gold")
        load(server, [run_event(name, outputs=["odd\0\u2028\n"]) for name in ("gone", "back")])
        for name in ("gone", "back"):
            call(server, "DELETE", job_path(name))
        server.post(run_event("back", run="again", at=9))
        yield server


def test_an_export_loaded_into_an_empty_server_gives_the_same_answers(full, server, tmp_path):
    file = tmp_path / "all.jsonl.gz"
    assert full.cli("export", file).returncode == 0
    assert server.cli("load", file).returncode == 0
    assert server.http.get("/api/v2/export").content == gzip.decompress(file.read_bytes())
    expected = answers(full)
    assert job_path("back") in expected and job_path("gone") not in expected
    found = answers(server)
    assert found.keys() == expected.keys()
    for path, answer in expected.items():
        assert found[path] == answer, path


def test_a_replay_keeps_every_edit(full):
    paths = [dataset_path("in", "made"), dataset_path("out", "made"), f"{API}/jobs"]
    paths += [f"{API}/{kind}" for kind in ("namespaces", "sources", "tags")]
    before = list(map(full.get, paths))
    assert full.cli("replay").returncode == 0
    assert list(map(full.get, paths)) == before


def test_the_route_and_the_command_give_the_same_lines(full):
    plain = full.http.get("/api/v2/export").content
    packed = full.http.get("/api/v2/export", params={"gzip": True})
    assert (packed.headers["Content-Encoding"], packed.content) == ("gzip", plain)
    assert full.cli("export").stdout.encode() == plain
    assert json.loads(plain.split(b"\n")[-2])["job"]["name"] == "back"


def test_a_failed_export_leaves_the_earlier_file(full, tmp_path):
    file = tmp_path / "all.jsonl"
    file.write_text("earlier")
    reader = full.cli("token", "create", "reader", "--scope", "read").stdout.strip()
    refused = full.cli("export", file, "--token", reader)
    assert (refused.returncode, "admin" in refused.stderr) == (1, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]
    assert "cannot write" in full.cli("export", tmp_path / "no" / "folder").stderr
