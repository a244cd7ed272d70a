"""A new server answers from the stored analyses of SQL, and never from one that is out of date."""

import asyncio
from types import SimpleNamespace

import pytest

from gabo.features.impact import worker
from gabo.features.impact.answer import Changed, impact
from gabo.features.impact.worker import analyse_outdated_jobs
from gabo.graph import run_scripts
from gabo.graph.names import resolve
from gabo.graph.traverse import WalkLimits
from gabo.store.packing import pack_facts, unpack_facts
from gabo.store.priority import READS
from tests.support import events as e
from tests.support.lineage import Lineage

COPY = "INSERT INTO copy SELECT * FROM orders"


@pytest.fixture
def parsed(monkeypatch):
    """Lists the SQL that is parsed, by a server that keeps nothing in memory."""
    texts, derive = [], run_scripts._derive

    def noting(script, schemas):
        if script.sql.startswith("INSERT INTO copy "):  # other tests' servers may still be parsing
            texts.append(script.sql)
        return derive(script, schemas)

    monkeypatch.setattr(run_scripts, "_derive", noting)
    monkeypatch.setattr(run_scripts, "_CACHE", type(run_scripts._CACHE)())
    monkeypatch.setattr(run_scripts, "_CACHE_SIZE", 0)
    return texts


def copy(sql, at):
    parts = {"inputs": ["orders"], "outputs": ["copy"], "job_facets": {"sql": e.facet(query=sql)}}
    return e.run_event("copy", run=at, at=at, **parts)


def load(columns, at):
    return e.run_event("load", run=f"load {at}", at=at, outputs=[e.dataset("orders", columns)])


async def impact_of(database, column):
    async with database.reading() as connection:
        changed = Changed(await resolve(connection, column))
        return await impact(connection, [changed], WalkLimits(9, 99), None)


async def test_stored_analyses_give_the_same_answer_without_parsing(database, parsed):
    await Lineage(database).send(load("id int, note text", 0), copy(COPY, 1))
    expected = await impact_of(database, "orders.note")
    assert [await analyse_outdated_jobs(database) for _ in range(2)] == [1, 0]
    parsed.clear()
    assert await impact_of(database, "orders.note") == expected
    assert expected.verdict == "affected"
    assert parsed == []


@pytest.mark.parametrize(("reads", "pauses"), [(0, 0), (1, 1)])
async def test_the_analysis_pauses_only_while_people_ask(database, monkeypatch, reads, pauses):
    await Lineage(database).send(load("id int, note text", 0), copy(COPY, 1))
    save, slept, this_test = worker.save_analyses, [], asyncio.current_task()

    async def save_beside_reads(*arguments):
        if asyncio.current_task() is this_test:
            READS.begun += reads
        await save(*arguments)

    async def sleep(seconds):
        if asyncio.current_task() is this_test:
            slept.append(seconds)
        else:  # the worker of a server that other tests share
            await asyncio.sleep(seconds)

    monkeypatch.setattr(worker, "save_analyses", save_beside_reads)
    monkeypatch.setattr(worker, "asyncio", SimpleNamespace(sleep=sleep))
    assert (await analyse_outdated_jobs(database), len(slept)) == (1, pauses)


@pytest.mark.parametrize(
    ("before", "change"),
    [
        (
            [load("id int, note text", 0), copy("INSERT INTO copy SELECT id FROM orders", 1)],
            copy(COPY, 2),
        ),
        ([load("id int", 0), copy(COPY, 1)], load("id int, note text", 2)),
    ],
    ids=["SQL", "schema"],
)
async def test_a_change_since_the_analysis_counts_at_once(database, parsed, before, change):
    await Lineage(database).send(*before)
    await analyse_outdated_jobs(database)
    await Lineage(database).send(change)
    parsed.clear()
    assert (await impact_of(database, "orders.note")).verdict == "affected"
    assert parsed == [COPY]


async def test_another_parser_analyses_everything_again(database, parsed, monkeypatch):
    await Lineage(database).send(load("id int", 0), copy(COPY, 1))
    await analyse_outdated_jobs(database)
    for module in ("run_scripts", "stored_analyses"):
        monkeypatch.setattr(f"gabo.graph.{module}.parser_version", lambda: "newer")
    assert await analyse_outdated_jobs(database) == 1
    assert parsed == [COPY, COPY]


async def test_very_long_sql_is_parsed_only_when_asked_about(database, parsed):
    await Lineage(database).send(load("id int", 0), copy(f"{COPY} -- {'x' * 200_000}", 1))
    assert (await analyse_outdated_jobs(database), parsed) == (1, [])
    assert (await impact_of(database, "orders.id")).verdict == "affected"


@pytest.mark.parametrize(
    "sql",
    [
        "CREATE VIEW v AS SELECT a.x, sum(b.y) FROM a JOIN b USING (k) WHERE a.z.w > 0 GROUP BY 1",
        "CALL refresh(); SELECT * FROM t; this is \0 no SQL; EXECUTE IMMEDIATE 'DROP ' || name",
    ],
)
def test_an_analysis_is_the_same_after_it_was_stored(sql):
    made = run_scripts._derive(run_scripts.Script(sql, "postgres", None), {"b": ("k", "y")})
    assert unpack_facts(pack_facts(made), run_scripts.ParsedScript) == made
