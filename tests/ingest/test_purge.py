import json
from contextlib import suppress

import pytest
import zstandard

from gabo.cli.database import open_database
from gabo.config.rules_file import Config
from gabo.core.erasure.free_text import NameVariant, Scrubber, name_variants
from gabo.core.errors import GaboError
from gabo.core.events.metadata_edit import MetadataEdit
from gabo.core.names import Name
from gabo.ingest.purge import scope
from gabo.ingest.purge.scope import PurgeTarget
from gabo.ingest.purge.service import plan_purge, purge
from gabo.store.packing import unpack
from tests.support import postgres
from tests.support.events import (
    JOBS,
    TRINO,
    WAREHOUSE,
    airflow_task,
    column_lineage,
    dataset,
    dataset_event,
    facet,
    parent,
    query,
    query_id,
    run_event,
    run_id,
    time,
    whole_run,
)
from tests.support.marquez_api import dataset_path, job_path
from tests.support.marquez_catalog import API, call, home, load

SECRET = "lake.hr.salaries"
DOOMED = PurgeTarget("dataset", Name(TRINO, SECRET))


def traces(server, *texts):
    """The tables that hold any of the texts, in any column, packed or not."""
    found = set()
    tables = "SELECT format('%I.%I', schemaname, relname) FROM pg_stat_user_tables"
    for (table,) in postgres.fetch(server.database_url, tables):
        for row in postgres.fetch(server.database_url, f"SELECT * FROM {table}"):
            for value in row:
                if isinstance(value, bytes):
                    with suppress(zstandard.ZstdError, GaboError):
                        value = unpack(value)
                if any(text.lower() in str(value).lower() for text in texts):
                    found.add(table.partition(".")[2])
    return found


def run_purge(server, doomed, progress=lambda *_: None):
    async def work():
        async with open_database(server.database_url) as database:
            return await purge(database, Config(), doomed, "privacy-team", progress)

    return postgres.run(work())


def exported(server):
    return [json.loads(line) for line in server.http.get("/api/v2/export").content.splitlines()]


def names(server, kind, namespace):
    return sorted(one["name"] for one in server.get(f"{home(namespace)}/{kind}")[kind])


@pytest.fixture
def lake(server):
    links = facet(identifiers=[{"namespace": "s3://lake", "name": "/hr/pay-7f3", "type": "TABLE"}])
    secret = dataset(SECRET, "iban varchar", namespace=TRINO, symlinks=links)
    report = dataset(
        "lake.gold.costs",
        "total int, team varchar",
        namespace=TRINO,
        columnLineage=column_lineage(TRINO, total=[f"{SECRET}.iban"], team=["lake.hr.teams.name"]),
    )
    events = [dataset_event(secret), *query("DROP TABLE lake.hr.salaries", at=1)]
    for at, table in ((10, SECRET), (20, '"lake"."HR"."Salaries"'), (30, "salaries")):
        sql = f"INSERT INTO lake.gold.costs SELECT * FROM {table} JOIN lake.hr.teams USING (id)"
        events += query(sql, at=at, inputs=[secret, "lake.hr.teams"], outputs=[report])
    events += query(f"INSERT INTO {SECRET} VALUES (1)", at=40, outputs=[secret])
    error = {"errorMessage": facet(message=f"Access denied to {SECRET}.")}
    events += whole_run("audit", end="FAIL", run_facets=error)
    load(server, events)
    call(server, "POST", f"{dataset_path('/hr/pay-7f3', 's3://lake')}/fields/iban/tags/pii")
    call(server, "POST", f"{job_path(query_id(40), TRINO)}/tags/monthly")
    call(server, "POST", f"{dataset_path('lake.gold.costs', TRINO)}/tags/gold")
    return server


def test_a_purged_dataset_is_nowhere_and_other_jobs_keep_their_runs(lake):
    call(lake, "DELETE", dataset_path(SECRET, TRINO))
    assert {"log", "dataset", "job", "run", "blob", "statement"} <= traces(lake, "salaries")
    done = lake.cli("purge", "dataset", "s3://lake", "/hr/pay-7f3", "--yes", "--by", "privacy-team")
    assert done.returncode == 0, done.stderr
    assert traces(lake, "salaries", "pay-7f3", "iban", "s3://lake") == set()
    assert names(lake, "datasets", TRINO) == ["lake.gold.costs", "lake.hr.teams"]
    costs = lake.get(dataset_path("lake.gold.costs", TRINO))
    assert (costs["tags"], [one["name"] for one in costs["columnLineage"]]) == (["gold"], ["team"])
    for at in (10, 20, 30, 40):
        assert lake.get(f"{API}/jobs/runs/{run_id(query_id(at))}")["state"] == "COMPLETED"
    assert lake.get(f"{job_path(query_id(10), TRINO)}/runs")["totalCount"] == 2
    record = exported(lake)[-1]["gaboStatement"]
    assert (record["subject"], record["author"]) == ("purge", "privacy-team")
    assert record["value"]["kind"] == "dataset"


def test_nothing_is_erased_without_confirmation_or_with_other_rules(lake, tmp_path):
    before = exported(lake)
    dry = lake.cli("purge", "dataset", TRINO, SECRET, "--dry-run", "--yes")
    assert "To erase whole: 1 event and 2 statements" in dry.stdout
    assert "/hr/pay-7f3" in dry.stdout
    unconfirmed = lake.cli("purge", "dataset", TRINO, SECRET, input="")
    assert (unconfirmed.returncode, "--yes" in unconfirmed.stderr) == (1, True)
    (tmp_path / "gabo.yaml").write_text("identity: {enabled: false}")
    other = lake.cli("purge", "dataset", TRINO, SECRET, "--yes", "--config", tmp_path / "gabo.yaml")
    assert (other.returncode, "--config" in other.stderr) == (1, True)
    assert "no dataset 'nope'" in lake.cli("purge", "dataset", TRINO, "nope", "--yes").stderr
    assert exported(lake) == before


@pytest.mark.parametrize("step", ["Erasing", "Rebuilding"])
def test_an_interrupted_purge_is_finished_by_running_it_again(lake, step):
    def stop(now, *_):
        if now == step:
            raise RuntimeError(step)

    before = exported(lake)
    with pytest.raises(RuntimeError, match=step):
        run_purge(lake, DOOMED, stop)
    assert (exported(lake) == before) == (step == "Erasing")
    run_purge(lake, DOOMED)
    assert traces(lake, "salaries") == set()
    assert (
        sum(one.get("gaboStatement", {}).get("subject") == "purge" for one in exported(lake)) == 1
    )


def test_events_that_arrive_during_a_purge_are_accepted_and_purged_too(lake):
    steps = []

    def post_once(step, *_):
        if step not in steps:
            steps.append(step)
            reads = [dataset(SECRET, namespace=TRINO)] if step == "Erasing" else []
            lake.post(run_event(step, inputs=reads))

    run_purge(lake, DOOMED, post_once)
    assert names(lake, "jobs", JOBS) == ["Erasing", "Rebuilding", "audit"]
    assert traces(lake, "salaries") == set()


def test_an_event_that_is_sent_again_does_not_wait_for_the_purge_that_rewrites_it(lake):
    events = [run_event("reader", inputs=[dataset(SECRET, namespace=TRINO)])]
    lake.post(*events)

    def send_again(*_):
        while events:
            lake.post(events.pop())

    run_purge(lake, DOOMED, send_again)
    assert (events, traces(lake, "salaries")) == ([], set())


def test_a_run_that_arrives_while_the_log_is_rewritten_is_known_to_the_purge(lake):
    sql = "INSERT INTO lake.gold.late SELECT * FROM salaries"
    events = query(sql, at=99, inputs=[SECRET], outputs=["lake.gold.late"])

    def post(*_):
        while events:
            lake.post(events.pop(0))

    run_purge(lake, DOOMED, post)
    assert "lake.gold.late" in names(lake, "datasets", TRINO)
    assert traces(lake, "salaries") == set()


def test_a_purge_loads_the_names_that_stay_only_before_its_last_rounds(lake, monkeypatch):
    loads, rounds = [], []

    class Noting(dict):
        def __getitem__(self, name):
            loads.append(name)
            return super().__getitem__(name)

    def post(step, *_):
        if step == "Erasing" and len(rounds) < 4:
            rounds.append(loads.count("kept_names"))
            lake.post(run_event(f"job{len(rounds)}", inputs=[dataset(SECRET, namespace=TRINO)]))

    monkeypatch.setattr(scope, "_SQL", Noting(scope._SQL))
    run_purge(lake, DOOMED, post)
    assert (len(rounds), loads.count("kept_names")) == (4, rounds[0])
    assert traces(lake, "salaries") == set()


def test_purging_a_pipeline_erases_its_queries_and_keeps_their_tables(lake):
    pipeline = lake.get(job_path(query_id(40), TRINO))["name"]
    run_purge(lake, PurgeTarget("job", Name(TRINO, pipeline)))
    assert traces(lake, query_id(40), run_id(query_id(40)), pipeline) == set()
    assert lake.get(dataset_path(SECRET, TRINO))["fields"][0]["tags"] == ["PII"]


def test_purging_a_dag_erases_its_tasks_and_detaches_other_children(server):
    task = airflow_task("payroll", "compute", inputs=["shared"], outputs=["slips"])
    cited = {"parent": parent("payroll.compute", "payroll.compute 0")}
    load(server, [*task, *whole_run("spark", inputs=["shared"], run_facets=cited)])
    doomed = PurgeTarget("job", Name(JOBS, "payroll"))

    async def plan():
        async with open_database(server.database_url) as database:
            return await plan_purge(database, Config(), doomed)

    planned = postgres.run(plan())
    assert [job.name for job in planned.scope.jobs] == ["payroll", "payroll.compute"]
    assert planned.lost_datasets == [Name(WAREHOUSE, "slips")]
    assert {name.name for name in planned.counts.affected_datasets} == {"shared", "slips"}
    assert run_purge(server, doomed) == planned.counts
    assert traces(server, "payroll", "slips") == set()
    assert server.get(job_path("spark"))["latestRun"]["state"] == "COMPLETED"


def test_a_purged_namespace_leaves_the_rest_of_shared_events(lake):
    call(lake, "PUT", home(TRINO), {"ownerName": "analytics"})
    lake.post(run_event("copy", inputs=[dataset(SECRET, namespace=TRINO)], outputs=["kept"]))
    run_purge(lake, PurgeTarget("namespace", Name(TRINO, "")))
    assert traces(lake, TRINO, "salaries", "analytics") == set()
    assert lake.get(job_path("copy"))["outputs"] == [{"namespace": WAREHOUSE, "name": "kept"}]


def test_a_one_word_name_is_erased_from_declarations_and_alerts_too(server, tmp_path):
    file = tmp_path / "lineage.yaml"
    file.write_text("""
        name: treasury
        owner: finance
        review_by: 2099-01-01
        namespace: files
        datasets:
          - {name: bonuses, type: spreadsheet, tags: PII, columns: {rate: decimal}}
          - {name: rates, type: table, columns: {rate: decimal}}
        flows: [{name: upload, inputs: bonuses, outputs: rates, columns: {rate: rate}}]
    """)
    assert server.cli("apply", file).returncode == 0
    alert = """
        INSERT INTO alert (id, subject_id, subject, kind, opened_at, causes, body)
        VALUES (gen_random_uuid(), 1, 'job', 'failed', now(), '{}', $1)
    """
    postgres.fetch(server.database_url, alert, b'{"downstream": [{"name": "bonuses"}]}')
    assert {"alert", "statement"} <= traces(server, "bonuses")
    run_purge(server, PurgeTarget("dataset", Name("files", "bonuses")))
    assert traces(server, "bonuses") == set()
    assert '"flows":1' in server.http.get("/api/v2/declarations").text


def test_a_purged_spark_job_takes_the_start_that_had_no_name_yet(server):
    spark = {"jobType": facet(processingType="BATCH", integration="SPARK", jobType="APPLICATION")}
    start = run_event("unknown", "START", run="app", job_facets=spark)
    load(server, [start, run_event("payroll", run="app", at=5, job_facets=spark)])
    run_purge(server, PurgeTarget("job", Name(JOBS, "payroll")))
    assert not [entry for entry in exported(server) if "run" in entry]


def test_similar_names_and_signed_records_are_left_as_they_were(server):
    sql = {"sql": facet(query="SELECT * FROM public.users JOIN public.users_eu")}
    twin = dataset("public.users", namespace="other")
    record = MetadataEdit(
        subject="dataset", namespace=WAREHOUSE, name="public.users", topic="record",
        value="signed", author="audit", at=time(0),
    )  # fmt: skip
    kept = [run_event("public.users", inputs=[twin], job_facets=sql), record.document()]
    twice = [run_event("reader", inputs=[dataset("public.users", c)]) for c in ("a", "b")]
    load(server, [*kept, *twice])
    tally = run_purge(server, PurgeTarget("dataset", Name(WAREHOUSE, "public.users")))
    assert exported(server)[:-1] == [*kept, run_event("reader")]
    assert tally.still_containing_name == 2


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("from a.b.t, b.t x, t;", "from a.b.#, b.# x, #;"),
        ('"A"."B"."T".col `a`.`b`.`t`', '"A"."B"."#".col `a`.`b`.`#`'),
        (f"s3://x/a/b/t-{'0f' * 16}/data", f"s3://x/a/b/#-{'0f' * 16}/data"),
        ("table = a:b.t$data@1", "table = a:b.#$data@1"),
        (r'{"sql": "from\n\"a\".\"b\".\"t\"\nt"}', r'{"sql": "from\n\"a\".\"b\".\"#\"\n#"}'),
        ('a.b.t2 a.b.t-eu x.t "x"."t" z.b.t a.b.t.kept', None),
    ],
)
def test_a_table_is_found_in_text_however_it_is_written(text, left):
    scrubber = Scrubber(
        [*name_variants("a.b.t", table=True), NameVariant("a.b.t.kept", False)], b"s"
    )
    assert scrubber.scrub(text).replace(scrubber.scrub("t"), "#") == (left or text)
