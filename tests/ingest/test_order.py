"""Any order, any duplicates and any concurrency of the same events give the same state."""

import asyncio
import json
import random

import pytest

from gabo.core.access import ANYONE
from gabo.ingest.replay import replay
from gabo.ingest.service import Ingest
from tests.support import events as e

TABLES = [f"lake.{schema}.{name}" for schema in ("eu", "us") for name in ("a", "b", "c")]
SCHEMAS = [None, "", "id", "id int", "id bigint, note text", "note text, extra"]
RULES = """
identity:
  aliases:
    postgres://replica:5432: postgres://db:5432
"""


def plain_dataset(rng):
    name = rng.choice("pqrs")
    facets = {}
    if rng.random() < 0.15:
        link = {"namespace": "s3://bucket", "name": rng.choice("pqrstuvw"), "type": "LOCATION"}
        facets["symlinks"] = e.facet(identifiers=[link])
    if rng.random() < 0.3:
        facets["columnLineage"] = e.column_lineage(id=[f"{rng.choice('pqrz')}.id"])
    if rng.random() < 0.2:
        facets["documentation"] = rng.choice([{"_deleted": True}, e.facet(description=name * 2)])
    if rng.random() < 0.15:
        facets["lifecycleStateChange"] = e.facet(
            lifecycleStateChange=rng.choice(["DROP", "CREATE", "RENAME"]),
            previousIdentifier={"namespace": e.WAREHOUSE, "name": rng.choice("pqrs")},
        )
    namespace = rng.choice([e.WAREHOUSE, e.WAREHOUSE, "postgres://db", "postgres://replica"])
    return e.dataset(name, rng.choice(SCHEMAS), namespace=namespace, **facets)


def plain_events(rng):
    """Few ids and few instants, so that clashes, ties and cycles of parents are common."""
    parts = {
        "at": rng.randrange(12),
        "inputs": [plain_dataset(rng) for _ in range(rng.randrange(3))],
        "outputs": [plain_dataset(rng) for _ in range(rng.randrange(3))],
        "job_facets": rng.choice([{}, {"documentation": e.facet(description=rng.choice("xy"))}]),
    }
    if rng.random() < 0.1:
        return [e.job_event(rng.choice("jkl"), **parts)]
    if rng.random() < 0.1:
        return [e.dataset_event(plain_dataset(rng), at=parts["at"])]
    run = rng.randrange(7)
    facets = {"custom": e.facet(n=rng.randrange(3))}
    if rng.random() < 0.4:
        facets["parent"] = e.parent(rng.choice("jklm"), rng.randrange(9), rng.choice([e.JOBS, "x"]))
    kind = rng.choice(["START", "START", "RUNNING", "COMPLETE", "COMPLETE", "FAIL", "OTHER", None])
    job = "jkl"[run % 3] if rng.random() < 0.9 else "m"
    return [e.run_event(job, kind, run=run, run_facets=facets, **parts)]


def trino_events(rng, at):
    table, other = rng.sample(TABLES, 2)
    named, other_named = (t if rng.random() < 0.6 else t.rpartition(".")[2] for t in (table, other))
    written = [e.dataset(table, "n integer", namespace=e.TRINO)]
    sql, inputs, outputs = rng.choice(
        [
            (f"INSERT INTO {named} VALUES ({at})", [], written),
            (f"INSERT INTO {named} VALUES ({at})", [], written),
            (f"CREATE TABLE {named} AS SELECT n FROM {other}", [other], written),
            (f"SELECT n FROM {named}", [e.dataset(table, "n", namespace=e.TRINO)], []),
            (f"ALTER TABLE {named} RENAME TO {other_named}", [], []),
            (f"ALTER TABLE {named} ADD COLUMN m varchar", [], []),
            (f"DROP TABLE {named}", [], []),
        ]
    )
    context = {"user": rng.choice(["etl", "bi"])}
    events = []
    if rng.random() < 0.4:
        task = rng.choice(["load", "fix"])
        events += e.airflow_task("dag", task, at=at - 1, took=rng.choice([3, 15]), sql=sql)
        if rng.random() < 0.5:
            context["client_info"] = e.airflow_client_info("dag", task, at - 1)
    if rng.random() < 0.2:
        return events + e.query(sql, at=at, end="FAIL", **context)
    events += e.query(sql, at=at, inputs=inputs, outputs=outputs, **context)
    return events[:-1] if rng.random() < 0.1 else events


def history(rng):
    events = [event for _ in range(22) for event in plain_events(rng)]
    return events + [event for at in range(5, 85, 5) for event in trino_events(rng, at)]


def differences(found, expected):
    lines = sorted(
        f"{line} {'found' if line in found else 'expected'}" for line in found ^ expected
    )
    print(*lines, sep="\n")
    return "\n".join(lines[:4])


def in_random_batches(rng, events):
    events = rng.sample(events, len(events)) + rng.sample(events, len(events) // 5)
    while events:
        size = rng.choice([1, 1, 2, 5])
        yield events[:size]
        events = events[size:]


@pytest.mark.parametrize("seed", range(8))
async def test_order_and_duplicates_change_nothing(lineage, seed):
    rng = random.Random(seed)
    events = history(rng)
    await lineage.use_rules(RULES)
    await lineage.send_batches([events])
    expected = await lineage.state()
    assert await lineage.edges()

    for _ in range(2):
        await lineage.clear()
        await lineage.send_batches(in_random_batches(rng, events))
        assert differences(await lineage.state(), expected) == ""


@pytest.mark.parametrize("seed", [100, 101])
async def test_two_servers_taking_the_same_events_at_once_agree_with_a_replay(lineage, seed):
    rng = random.Random(seed)
    events = history(rng)

    async def client(ingest):
        for event in rng.sample(events, len(events)):
            await ingest.accept(json.dumps(event).encode(), ANYONE)

    async with (
        Ingest(lineage.database, lineage.config) as one,
        Ingest(lineage.database, lineage.config) as other,
    ):
        await asyncio.gather(*(client(ingest) for ingest in (one, one, other, other)))
    concurrent = await lineage.state()

    result = await replay(lineage.database, lineage.config)
    assert (result.entries, result.failed) == (len({json.dumps(event) for event in events}), 0)
    assert differences(await lineage.state(), concurrent) == ""


@pytest.mark.parametrize("seed", [200, 201, 202])
async def test_a_rule_added_later_or_removed_gives_what_it_would_have_from_the_start(lineage, seed):
    events = history(random.Random(seed))
    await lineage.send_batches([events])
    without = await lineage.state()
    await lineage.use_rules(RULES)
    added_later = await lineage.state()
    await lineage.use_rules("")
    assert differences(await lineage.state(), without) == ""
    assert added_later != without

    await lineage.clear()
    await lineage.use_rules(RULES)
    await lineage.send_batches([events])
    assert differences(await lineage.state(), added_later) == ""


async def test_the_recordings_give_the_same_state_in_any_order(lineage, shared):
    files = sorted((shared / "events").rglob("*.jsonl"))
    events = [json.loads(line) for file in files for line in file.read_text().splitlines()]
    await lineage.send_batches([events])
    expected = await lineage.state()

    await lineage.clear()
    await lineage.send_batches(in_random_batches(random.Random(1), events))
    assert differences(await lineage.state(), expected) == ""
