"""What a server remembers about a team's access is always what it would work out afresh."""

import random
from datetime import UTC, datetime

import pytest

from gabo.core.access import ANYONE
from gabo.core.events.metadata_edit import MetadataEdit
from gabo.core.names import Name
from gabo.ingest.replay import replay
from gabo.ingest.service import Ingest
from gabo.store.access_changes import start_noting
from gabo.store.reads import verdicts
from gabo.store.reads.held_ids import as_table, holds
from gabo.store.reads.teams import read_teams
from gabo.store.reads.verdicts import Verdicts, current_verdicts
from gabo.store.reads.visibility import for_team_member, visibility_of
from tests.support import events as e
from tests.support.lineage import Lineage
from tests.support.lineage_api import load
from tests.support.postgres import fetch
from tests.support.raw_http import bearer, make_token
from tests.support.server import start_server_process
from tests.support.three_teams import definition, node, table

TABLES = [f"lake.{team}.t_{n}" for team in ("ours", "theirs", "nobodys") for n in range(4)]
JOBS = [Name(space, f"job_{n}") for space in ("ours", "theirs", "shared") for n in range(4)]
MENTIONS = {*TABLES, "t_0", "t_1", "ours.t_2", "theirs.t_3", *(job.name for job in JOBS)}
RULES = [
    "",
    "identity:\n  collapse:\n    - {match: 'lake.ours.t_1*', name: lake.theirs.t_1}",
    "identity:\n  collapse:\n    - {match: 'lake.theirs.t_2*', name: lake.ours.t_3}",
]


@pytest.fixture
def lineage(database):
    return Lineage(database)


async def set_team(lineage, name, schema=None):
    value = {"datasets": [{"name": f"lake.{schema or name}.*"}], "jobs": [{"namespace": name}]}
    edit = MetadataEdit(
        subject="team", name=name, topic="team", value=value, author="a", at=datetime.now(UTC)
    )
    async with Ingest(lineage.database, lineage.config) as ingest:
        await ingest.submit([edit], ANYONE)


async def start(lineage):
    for team in ("ours", "theirs"):
        await set_team(lineage, team)
    await start_noting(lineage.database)


def any_events(pick, at):
    source, target, other = pick.sample(TABLES, 3)
    job, parent = pick.sample(JOBS, 2)
    used = {"inputs": [source] * pick.randint(0, 1), "outputs": [target] * pick.randint(0, 1)}
    in_trino = {role: [e.dataset(n, namespace=e.TRINO) for n in ns] for role, ns in used.items()}
    link = e.facet(identifiers=[{"namespace": e.TRINO, "name": other, "type": "TABLE"}])
    facets = {"parent": e.parent(parent.name, f"{parent} {at}", parent.namespace)}
    run = {"job": job.name, "namespace": job.namespace, "at": at}
    return pick.choice(
        [
            e.whole_run(**run, **in_trino),
            e.whole_run(**run, **in_trino, run_facets=facets),
            e.whole_run(**run, run_facets=facets),
            e.query(f"INSERT INTO {target} SELECT a FROM {source}", at=at, **used),
            e.query(f"ALTER TABLE {source} RENAME TO {target}", at=at),
            e.query(f"DROP TABLE {source}", at=at),
            [e.dataset_event(e.dataset(target, namespace="s3://lake", symlinks=link), at=at)],
        ]
    )


async def check(lineage, subjects):
    """Compare the remembered verdicts with new ones, on every name that there is or was."""
    for kind, names in (("dataset", ["name"]), ("job", ["name", "full_name"])):
        for column in names:
            rows = await lineage.rows(f"SELECT namespace, {column} FROM {kind}")
            subjects.update((kind, Name(*row)) for row in rows)
    async with lineage.database.reading() as connection:
        visibility = visibility_of(await read_teams(connection), frozenset({"ours"}))
        remembered, fresh = await current_verdicts(connection, visibility), Verdicts(visibility)
        for judging in (remembered, fresh):
            await judging.judge(connection, subjects, MENTIONS)
        held = [
            {id_ for (id_,) in await connection.fetch(*visibility.bind(sql, ()))}
            for sql in (f"SELECT id FROM {t} x WHERE {{{t}:x}}" for t in ("dataset", "job"))
        ]
    assert {subject: remembered.names[subject] for subject in subjects} == fresh.names
    assert {mention: remembered.mentions[mention] for mention in MENTIONS} == fresh.mentions
    assert [remembered.held.datasets, remembered.held.jobs] == held
    return remembered


@pytest.mark.parametrize("seed", range(4))
async def test_verdicts_follow_every_event_and_rule_without_being_loaded_again(
    lineage, seed, monkeypatch
):
    await start(lineage)
    pick, subjects = random.Random(seed), {("job", job) for job in JOBS}
    subjects |= {("dataset", Name(e.TRINO, name)) for name in TABLES}
    await check(lineage, subjects)
    monkeypatch.delattr(verdicts, "_load")
    for step in range(40):
        for event in any_events(pick, 10 * step):
            await lineage.send(event)
            await check(lineage, subjects)
        if step % 8 == 7:
            await lineage.use_rules(pick.choice(RULES))
            await check(lineage, subjects)


async def test_verdicts_are_loaded_again_when_the_list_of_changes_cannot_say_enough(lineage):
    await start(lineage)
    subjects = set()

    async def held_after(*outputs):
        await lineage.send(e.run_event(outputs[0], outputs=outputs))
        return len((await check(lineage, subjects)).held.datasets)

    assert await held_after("lake.ours.a", "lake.theirs.a", "lake.theirs.b") == 1
    await set_team(lineage, "ours", "theirs")
    assert await held_after("lake.theirs.c") == 3
    assert await held_after("lake.theirs.d", *(f"lake.other.t{n}" for n in range(3100))) == 4
    assert await lineage.values("SELECT count(*) <= 6000 FROM access_change") == [True]
    await replay(lineage.database, lineage.config)
    await lineage.send(e.run_event("unnoted", outputs=["lake.theirs.e"]))
    await start_noting(lineage.database)
    assert await held_after("lake.theirs.f") == 6


async def test_a_run_of_known_lineage_is_no_change(lineage):
    await start(lineage)
    await lineage.send(*e.whole_run(inputs=["lake.ours.a"], outputs=["lake.ours.b"]))
    before = await check(lineage, set())
    await lineage.send(*e.whole_run(inputs=["lake.ours.a"], outputs=["lake.ours.b"], at=10))
    assert await check(lineage, set()) is before


async def test_what_is_remembered_is_bounded(lineage, monkeypatch):
    await start(lineage)
    monkeypatch.setattr(verdicts, "_KEPT_BYTES", 100_000)
    remembered = await check(lineage, set())
    async with lineage.database.reading() as connection:
        await remembered.judge(connection, (), (f"word_{n}" for n in range(1000)))
    assert await check(lineage, set()) is not remembered


async def test_a_table_of_ids_holds_those_and_no_others(lineage):
    ids = {-(2**63), -129, 0, 5, 133, 2**63 - 1}
    sql = f"SELECT id FROM unnest($1::bigint[]) id WHERE {holds('$2::bytea', 'id')}"
    asked = [*ids, *range(-300, 300), None]
    assert set(await lineage.values(sql, asked, as_table(ids))) == ids
    assert await lineage.values(sql, asked, as_table(())) == []


@pytest.mark.parametrize("most_held", [1, 5000])
def test_a_change_on_one_server_counts_at_once_on_another(server, most_held, monkeypatch):
    monkeypatch.setattr(verdicts, "_MOST_HELD", most_held)
    names = [table("finance", name) for name in ("a", "b", "out")]
    load(server, e.query("INSERT INTO x VALUES (1)", outputs=names))
    assert server.http.put("/api/v2/teams/finance", json=definition("finance")).is_success
    member = bearer(make_token(server, name="finance-viewer")[1])

    def listed():
        response = server.http.get("/api/v2/datasets", headers=member)
        return [one["name"] for one in response.raise_for_status().json()["datasets"]]

    def status():
        return server.http.get(
            f"/api/v2/dataset?node={node('finance')}", headers=member
        ).status_code

    assert fetch(server.database_url, "SELECT FROM access_change") == []
    assert listed() == listed() == names
    with start_server_process(server.database_url) as other:
        load(other, e.query(f"ALTER TABLE {names[0]} RENAME TO {table('hr')}", at=10))
        assert listed() == names[1:]
        for change, expected in (
            ({"datasets": [{"name": names[1]}]}, 404),
            ({}, 200),
            ({"members": []}, 403),
            ({}, 200),
        ):
            team = definition("finance") | change
            assert other.http.put("/api/v2/teams/finance", json=team).is_success
            assert status() == expected
        assert other.http.delete("/api/v2/teams/finance").is_success
        assert status() == 403


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT run.id FROM run JOIN job ON job.id = run.job_id WHERE true",
        "SELECT run.id FROM run JOIN job ON job.id = run.job_id OR true",
        "SELECT run.id FROM run LEFT JOIN job ON job.id = run.job_id WHERE true",
        "SELECT other.id FROM run other, run JOIN job ON job.id = run.job_id WHERE true",
        "-- run JOIN job ON job.id = run.job_id WHERE\nSELECT id FROM run",
        "WITH every AS (SELECT id FROM run) SELECT id FROM every",
    ],
)
@pytest.mark.parametrize("by_ids", [False, True])
async def test_a_query_of_any_form_gets_only_visible_runs(lineage, sql, by_ids):
    await start(lineage)
    await lineage.send(*(e.run_event(team, namespace=team) for team in ("ours", "theirs")))
    known = await check(lineage, set())

    async def sight(_):
        return known.by_patterns, known.held if by_ids else None

    async with lineage.database.reading() as connection:
        rows = await for_team_member(connection, sight, True).fetch(sql)
    assert {str(id_) for (id_,) in rows} == {e.run_id("ours")}
