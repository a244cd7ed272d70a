"""Times reads of a history at one size and at ten times that size, with answers of equal size.

`tests/graph/test_read_costs.py` counts the statements and rows of the same reads.
"""

from typing import NamedTuple
from urllib.parse import urlencode

import msgspec

from tests.support.events import (
    TRINO,
    WAREHOUSE,
    dataset,
    facet,
    parent,
    query,
    run_event,
    run_id,
    time,
)
from tests.support.marquez_api import dataset_path, namespace_path
from tools.benchmark.http_client import Connection
from tools.benchmark.reading import expect, timed_median

_BATCH = 200


class History(NamedTuple):
    events: list[dict]
    reads: dict[str, str]
    """The path of each read, by its name."""


def runs_with_equal_times(size, name):
    """Two jobs in a chain, whose producer gives every event the same `eventTime`."""
    a, b, c = (dataset(f"{name}.{name}_{part}", "id int") for part in "abc")
    events = [
        run_event(job, run=f"{name} {job} {n}", namespace=name, inputs=[source], outputs=[target])
        for n in range(size)
        for job, source, target in (("load", a, b), ("publish", b, c))
    ]
    reads = {
        "graph": _path("/api/v1/lineage", nodeId=_node(b)),
        "job_list": f"{namespace_path(name)}/jobs",
        "v2_graph": _path("/api/v2/graph", node=_node(b), columns="true"),
        "v2_job_list": _path("/api/v2/jobs", namespace=name),
        "dataset": dataset_path(b["name"]),
        "versions": f"{dataset_path(b['name'])}/versions?limit=10",
    }
    return History(events, reads)


def parent_with_many_children(size, name, limit=500):
    """A DAG whose tasks each copy one table."""
    events = [
        run_event(
            f"dag.task_{n}",
            run=f"{name} {n}",
            namespace=name,
            run_facets={"parent": parent("dag", name, name)},
            inputs=[f"{name}.{name}_from{n}x"],
            outputs=[f"{name}.{name}_to{n}x"],
        )
        for n in range(size)
    ]
    reads = {
        "of_job": _path("/api/v2/graph", node=f"job:{name}:dag", limit=limit),
        "of_run": _path("/api/v2/graph", node=f"run:{run_id(name)}", limit=limit),
    }
    return History(events, reads)


def table_with_long_history(size, name):
    """A table that two jobs write in turn, every minute. It gains a column half way."""
    source, events = dataset(f"{name}.{name}_ticks", "id int"), []
    for n in range(size):
        table = dataset(f"{name}.{name}_minutes", "id int" if n < size / 2 else "id int, v int")
        parts = {"namespace": name, "inputs": [source], "outputs": [table]}
        events.append(run_event(f"load_{n % 2}", run=f"{name} {n}", at=60 * n, **parts))
    node, now = _node(table), time(60 * size)
    reads = {
        "versions": f"{dataset_path(table['name'])}/versions?limit=10",
        "v2_versions": _path("/api/v2/dataset/versions", node=node, limit=10),
        "v2_dataset": _path("/api/v2/dataset", node=node),
        "schema_history": _path("/api/v2/schema-history", node=node),
        "root_cause": _path("/api/v2/root-cause", node=node, asOf=now),
        "graph_since": _path("/api/v2/graph", node=node, since=time(-60)),
        "graph_between": _path("/api/v2/graph", node=node, since=time(-60), asOf=time(54 * size)),
        "impact_since": _path("/api/v2/impact", node=f"{source['name']}.id", since=time(-60)),
    }
    return History(events, reads)


def few_tables_of_an_owner(size, name):
    """Many tables and jobs with owners, of which one owner has three."""

    def owned(n):
        return facet(owners=[{"name": name if n < 3 else f"team {n}"}])

    events = [
        run_event(
            f"load_{n}",
            run=f"{name} {n}",
            namespace=name,
            job_facets={"ownership": owned(n)},
            outputs=[dataset(f"{name}.{name}_t{n}x", ownership=owned(n))],
        )
        for n in range(size)
    ]
    return History(events, {k: _path(f"/api/v2/{k}", owner=name) for k in ("datasets", "jobs")})


def table_with_many_select_patterns(size, name, limit=100):
    """A table that Trino users query in many ways."""
    table = dataset(f"lake.{name}.{name}_orders", "id bigint", namespace=TRINO)
    events = []
    for n in range(size):
        sql = f"SELECT id AS as_{n}_x FROM {table['name']}"
        # The time is also the query's id, which must differ from those of another size.
        events.append(query(sql, at=2 * size + n, inputs=[table], user=f"user{n % 7}")[1])
    node = _node(table)
    reads = {
        "graph": _path("/api/v2/graph", node=node, fanout=limit),
        "pipelines": _path("/api/v2/graph/pipelines", node=node, limit=limit),
        "usage": _path("/api/v2/usage", node=node, limit=limit),
        "impact": _path("/api/v2/impact", node=node, limit=limit),
        "column_impact": _path("/api/v2/impact", node=f"{table['name']}.id", limit=limit),
        "v1_graph": _path("/api/v1/lineage", nodeId=node, limit=limit),
        "v2_dataset": _path("/api/v2/dataset", node=node),
    }
    return History(events, reads)


_SMALLER_SIZES = {
    runs_with_equal_times: 500,
    parent_with_many_children: 500,
    table_with_long_history: 1000,
    few_tables_of_an_owner: 500,
    table_with_many_select_patterns: 2000,
}


async def send_all(connection, events):
    for start in range(0, len(events), _BATCH):
        body = msgspec.json.encode(events[start : start + _BATCH])
        status, answer = await connection.request("POST", "/api/v1/lineage/batch", body)
        stored = status < 300 and (not answer or b'"success"' in answer)
        expect(stored, f"a batch to be stored, not {status}: {answer[:200]!r}")


def _timed(build, full_size):
    async def measure(target, scale):
        """Give each read's milliseconds and bytes at both sizes, and the ratio of the times."""
        size, results = max(4, round(full_size * scale)), {}
        async with Connection(target) as connection:
            for count in (size, 10 * size):
                history = build(count, f"{build.__name__.replace('_', '')}{count}")
                await send_all(connection, history.events)
                for name, path in history.reads.items():
                    median, body = await timed_median(connection, path)
                    found = results.setdefault(name, {"ms": [], "bytes": []})
                    found["ms"].append(median)
                    found["bytes"].append(len(body))
        for found in results.values():
            found["growth"] = round(found["ms"][1] / found["ms"][0], 2)
        return {"sizes": [size, 10 * size], **results}

    return measure


READ_SHAPES = {build.__name__: _timed(build, size) for build, size in _SMALLER_SIZES.items()}
"""Each takes a target and a scale."""


def _path(route, **parameters):
    return f"{route}?{urlencode(parameters)}"


def _node(table):
    return f"dataset:{table.get('namespace', WAREHOUSE)}:{table['name']}"
