"""Paths, a small catalog made through the write routes, and a comparison of two servers."""

from datetime import UTC, datetime, timedelta
from urllib.parse import quote, urlencode

from gabo.demo import demo_events
from tests.support.marquez_api import dataset_path, job_path
from tools.differential.exchanges import crawl

API = "/api/v1"
CLOCK_FIELDS = ("asOf", "since", "lastHeard")
# These tell when this very server raised an alert or received a change.
OWN_HISTORY = ("/api/v2/alerts", "/api/v2/audit")
RUN_ID = "11111111-1111-4111-8111-111111111111"
TABLE = {
    "type": "DB_TABLE",
    "physicalName": "public.physical",
    "sourceName": "db",
    "fields": [{"name": "id", "type": "int", "tags": ["key"], "description": "Row id"}],
    "tags": ["gold"],
    "description": "A table",
}


def home(namespace):
    return f"{API}/namespaces/{quote(namespace, safe='')}"


def call(server, method, path, body=None, *, status=200, token=None, **params):
    headers = {"Authorization": f"Bearer {token}"} if token else None
    response = server.http.request(method, path, json=body, params=params, headers=headers)
    assert response.status_code == status, f"{method} {path}: {response.text}"
    return response.json() if response.content else None


def load(server, events):
    answer = call(server, "POST", f"{API}/lineage/batch", events)
    assert answer["failed_events"] == []


def load_recent_demo(server):
    """Load the demo's last 120 events up to yesterday, and return that day.

    Today's would lie in the future for part of the day, and the server would report a wrong clock.
    """
    yesterday = datetime.now(UTC).date() - timedelta(days=1)
    load(server, demo_events(yesterday)[-120:])
    return yesterday


def job_body(namespace, inputs=("in",), outputs=("out",), **rest):
    sides = {"inputs": inputs, "outputs": outputs}
    ids = {side: [{"namespace": namespace, "name": n} for n in sides[side]] for side in sides}
    return {"type": "BATCH", **ids, **rest}


def define(server, namespace):
    """The job `etl`, which reads the table `in` and writes `out`."""
    call(server, "PUT", home(namespace), {"ownerName": "data-team", "description": "Made by PUT"})
    source = {"type": "MYSQL", "connectionUrl": "jdbc:mysql://db/shop", "description": "The shop"}
    call(server, "PUT", f"{API}/sources/db", source)
    for name in ("in", "out"):
        call(server, "PUT", dataset_path(name, namespace), TABLE)
    body = job_body(namespace, location="https://example.com/etl", description="Loads")
    return call(server, "PUT", job_path("etl", namespace), body)


def real_parameters(server):
    """Sets of parameters that name things of the demo: others would only ever see a 404."""
    namespace, table = "postgres://db.shop.example:5432", "shop.staging.customers"
    jobs = server.get(f"{API}/jobs")["jobs"]
    job = next(job for job in jobs if job["inputs"] and job["outputs"] and job["latestRun"])
    run, node = job["latestRun"]["id"], f"dataset:{namespace}:{table}"
    of_dataset = {"namespace": namespace, "dataset": table, "name": table, "field": "email"}
    of_job = {"namespace": job["namespace"], "job": job["name"], "name": job["name"]}
    shared = {"run_id": run, "runId": run, "run": run, "source": "db", "q": "customers"}
    shared |= {"period": "DAY", "type": "run", "tag": "PII"}
    return [
        shared | parts | dict.fromkeys(("nodeId", "node", "id", "from", "to"), id_)
        for parts, id_ in (
            (of_dataset, node),
            (of_dataset, f"datasetField:{namespace}:{table}:email"),
            (of_job, f"job:{job['namespace']}:{job['name']}"),
            (of_job, f"run:{run}"),
        )
    ]


def answers(server):
    """What v1 says about everything that the server lists, and v2 about a few things."""
    found = {one.path: (one.status, one.body) for one in crawl(server.http, [])}
    real = real_parameters(server)
    for path, methods in server.get("/api/openapi.json")["paths"].items():
        plain = "get" in methods and "{" not in path
        if plain and path.startswith("/api/v2") and not path.startswith(OWN_HISTORY):
            required = [
                p["name"] for p in methods["get"].get("parameters", ()) if p.get("required")
            ]
            for query in {urlencode({n: one[n] for n in required if n in one}) for one in real}:
                response = server.http.get(f"{path}?{query}")
                body = (
                    response.json()
                    if response.headers["Content-Type"] == "application/json"
                    else response.text
                )
                found[f"{path}?{query}"] = response.status_code, _timeless(body)
    return found


def _timeless(body):
    """Without the times at which the server was asked or heard something."""
    if isinstance(body, dict):
        return {key: _timeless(value) for key, value in body.items() if key not in CLOCK_FIELDS}
    return list(map(_timeless, body)) if isinstance(body, list) else body
