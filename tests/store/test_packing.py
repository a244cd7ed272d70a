import hashlib
import random
from pathlib import Path

import pytest
import zstandard

from gabo.core.errors import GaboError
from gabo.core.events.json import canonical
from gabo.store import packing
from tests.support import events as e
from tests.support.postgres import fetch
from tests.v1.reading import dataset_path

COLUMNS = ", ".join(f"c{n} bigint" for n in range(20))


def test_the_vocabulary_that_stored_events_depend_on_has_not_changed():
    lines = Path(packing.__file__).with_name("vocabulary-1.txt").read_bytes().splitlines()
    assert hashlib.sha256(b"".join(lines)).hexdigest()[:32] == "7e922ff9b9db0c75bece7d6f6d71cf71"


def test_an_event_packs_smaller_than_without_the_vocabulary_and_comes_back_whole():
    content = canonical(e.airflow_task("dag", "task", outputs=[e.dataset("t", "id int")])[0])
    packed = packing.pack(content)
    assert len(packed) < 0.8 * len(zstandard.compress(content))
    assert packing.unpack(packed) == content


def test_a_format_of_a_later_version_is_refused_by_name():
    with pytest.raises(GaboError, match="format 2, which needs a newer Gabo"):
        packing.unpack(b"\x02" + packing.pack(b"{}")[1:])


@pytest.mark.parametrize("size", [0, 100, 2_000_000])
def test_a_facet_of_any_size_comes_back_whole(size):
    facet = {"query": random.Random(size).randbytes(size // 2).hex()}
    assert packing.unpack_facet(packing.pack_facet("sql", canonical(facet))) == facet


def test_facets_are_stored_in_a_third_of_their_size(server):
    server.post(*e.airflow_task("dag", "task", outputs=[e.dataset("t", COLUMNS)]))
    [(stored,)] = fetch(server.database_url, "SELECT content FROM blob WHERE name = 'schema'")
    assert len(stored) < len(packing.plain(stored)) / 3


def test_facets_that_were_stored_as_plain_json_give_the_same_answers(server):
    tags = e.facet(tags=[{"key": "PII", "value": "true", "field": "c1"}])
    source = e.facet(name="warehouse", uri="postgres://db")
    table = e.dataset("t", COLUMNS, tags=tags, dataSource=source)
    server.post(*e.airflow_task("dag", "task", outputs=[table]))
    paths = (dataset_path("t"), "/api/v1/jobs", "/api/v1/tags", "/api/v1/sources")
    answers = [server.get(path) for path in paths]
    assert answers[0]["fields"][1]["tags"] == ["PII"]

    for id_, stored in fetch(server.database_url, "SELECT id, content FROM blob"):
        update = "UPDATE blob SET content = $2 WHERE id = $1"
        fetch(server.database_url, update, id_, packing.plain(stored))
    assert [server.get(path) for path in paths] == answers


def test_an_event_that_fits_a_page_is_not_cut_into_chunks(server):
    noise = e.facet(noise=random.Random(0).randbytes(6000).hex())
    server.post(e.run_event("j", run_facets={"noise": noise}))
    sizes = """SELECT (SELECT length(body) FROM log), pg_relation_size(reltoastrelid)
               FROM pg_class WHERE oid = 'log'::regclass"""
    [(packed, in_chunks)] = fetch(server.database_url, sizes)
    assert (packed > 6000, in_chunks) == (True, 0)
