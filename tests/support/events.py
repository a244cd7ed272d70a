"""Small builders of OpenLineage events. Times are seconds after a fixed instant."""

import json
import uuid
from datetime import UTC, datetime, timedelta

EPOCH = datetime(2026, 3, 2, 6, 0, tzinfo=UTC)
JOBS = "scheduler"
WAREHOUSE = "postgres://db:5432"
TRINO = "trino://trino:8443"
PRODUCER = "https://example.com/producer"


def time(at):
    if isinstance(at, str):
        return at
    return (at if isinstance(at, datetime) else EPOCH + timedelta(seconds=at)).isoformat()


def run_id(label):
    """The same UUID for the same label."""
    return str(uuid.uuid5(uuid.NAMESPACE_URL, str(label)))


def facet(**fields):
    return {"_producer": PRODUCER, "_schemaURL": "https://example.com/facet", **fields}


def schema(columns):
    """From text such as "id integer, email varchar, untyped"."""
    pairs = (column.strip().split(" ", 1) for column in columns.split(",") if column.strip())
    return facet(fields=[dict(zip(("name", "type"), pair, strict=False)) for pair in pairs])


def column_lineage(namespace=WAREHOUSE, **targets):
    """Each target column maps to sources such as "db.table.column", or (source, transformation)."""

    def source(entry):
        name, *steps = (entry,) if isinstance(entry, str) else entry
        table, _, field = name.rpartition(".")
        return {"namespace": namespace, "name": table, "field": field, "transformations": steps}

    return facet(
        fields={column: {"inputFields": list(map(source, s))} for column, s in targets.items()}
    )


def dataset(name, columns=None, *, namespace=WAREHOUSE, **facets):
    if columns is not None:
        facets["schema"] = schema(columns)
    return {"namespace": namespace, "name": name, "facets": facets}


def parent(job, run, namespace=JOBS):
    return facet(run={"runId": run_id(run)}, job={"namespace": namespace, "name": job})


def _datasets(items, namespace=WAREHOUSE):
    return [dataset(item, namespace=namespace) if isinstance(item, str) else item for item in items]


def _envelope(at, kind):
    return {
        "eventTime": time(at),
        "producer": PRODUCER,
        "schemaURL": f"https://openlineage.io/spec/2-0-2/OpenLineage.json#/$defs/{kind}",
    }


def job_event(job="job", *, at=0, inputs=(), outputs=(), namespace=JOBS, job_facets=None):
    return {
        **_envelope(at, "JobEvent"),
        "job": {"namespace": namespace, "name": job, "facets": job_facets or {}},
        "inputs": _datasets(inputs),
        "outputs": _datasets(outputs),
    }


def dataset_event(described, *, at=0):
    return {**_envelope(at, "DatasetEvent"), "dataset": _datasets([described])[0]}


def run_event(job="job", event_type="COMPLETE", *, run=None, at=0, run_facets=None, **parts):
    """`run` is any label, by default the job's name. Datasets are names or `dataset(...)`."""
    return {
        **job_event(job, at=at, **parts),
        **_envelope(at, "RunEvent"),
        "eventType": event_type,
        "run": {"runId": run_id(job if run is None else run), "facets": run_facets or {}},
    }


def whole_run(job="job", *, at=0, took=1, end="COMPLETE", run=None, **parts):
    """A START and a final event, both with the same datasets and facets."""
    run = f"{job} {at}" if run is None else run
    return [
        run_event(job, "START", run=run, at=at, **parts),
        run_event(job, end, run=run, at=at + took, **parts),
    ]


def query_id(at):
    return f"20260302_060000_{int(at * 10) % 100_000:05d}_{int(at) // 10_000:05d}"


def query(sql, *, at=0, took=1, end="COMPLETE", inputs=(), outputs=(), namespace=TRINO, **context):
    """Trino's two events for a query. `context` fills `trino_query_context`, such as `user`."""
    parts = {
        "run": query_id(at),
        "namespace": namespace,
        "run_facets": {"trino_query_context": facet(**context)},
        "job_facets": {
            "jobType": facet(processingType="BATCH", integration="TRINO", jobType="QUERY"),
            "sql": facet(query=sql),
        },
    }
    datasets = {"inputs": _datasets(inputs, TRINO), "outputs": _datasets(outputs, TRINO)}
    start = run_event(query_id(at), "START", at=at, **parts)
    del start["inputs"], start["outputs"]
    return [start, run_event(query_id(at), end, at=at + took, **parts, **datasets)]


def airflow_task(dag, task, *, at=0, took=10, sql=None, run_facets=None, **parts):
    """A task's two events. Its DAG run has the label `f"{dag} {at}"`."""
    job_facets = {"jobType": facet(processingType="BATCH", integration="AIRFLOW", jobType="TASK")}
    if sql:
        job_facets["sql"] = facet(query=sql)
    airflow = facet(
        dag={"dag_id": dag},
        task={"task_id": task},
        dagRun={"run_id": f"scheduled__{at}"},
        taskInstance={"try_number": 1},
    )
    run_facets = {"airflow": airflow, "parent": parent(dag, f"{dag} {at}"), **(run_facets or {})}
    return whole_run(
        f"{dag}.{task}", at=at, took=took, job_facets=job_facets, run_facets=run_facets, **parts
    )


def airflow_client_info(dag, task, at):
    return json.dumps(
        {"dag_id": dag, "task_id": task, "dag_run_id": f"scheduled__{at}", "try_number": 1}
    )
