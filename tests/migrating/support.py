"""Paths, a small catalog made through the write routes, and a comparison of two servers."""

from urllib.parse import quote

from tests.differential.exchanges import crawl
from tests.support.events import WAREHOUSE

API = "/api/v1"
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


def dataset_path(name, namespace=WAREHOUSE):
    return f"{home(namespace)}/datasets/{quote(name, safe='')}"


def job_path(name, namespace="scheduler"):
    return f"{home(namespace)}/jobs/{quote(name, safe='')}"


def call(server, method, path, body=None, *, status=200, token=None, **params):
    headers = {"Authorization": f"Bearer {token}"} if token else None
    response = server.http.request(method, path, json=body, params=params, headers=headers)
    assert response.status_code == status, f"{method} {path}: {response.text}"
    return response.json() if response.content else None


def load(server, events):
    answer = call(server, "POST", f"{API}/lineage/batch", events)
    assert answer["failed_events"] == []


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


def answers(server):
    """What every v1 read route says about everything that the server lists."""
    return {one.path: (one.status, one.body) for one in crawl(server.http, [])}
