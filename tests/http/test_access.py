"""Walks every route, so that a new one cannot be left open by mistake."""

import re
from datetime import UTC, datetime

import pytest

from gabo.core.access import Scope
from gabo.core.events.metadata_edit import ENVELOPE
from gabo.http.auth import needed_scope
from tests.support.events import dataset, facet, run_event
from tests.support.raw_http import anonymously, bearer, make_token, stored
from tests.support.scripted_server import mock_server
from tests.support.server import eventually, start_server
from tests.support.write_requests import questions, seed, writes

SESSION = "/api/v2/session"


@pytest.fixture(scope="module")
def gabo(new_database):
    with (
        mock_server() as hook,
        start_server(new_database(), f"notifications: {{allowed_hosts: '{hook.url}'}}") as server,
    ):
        server.hook = hook.url
        server.limited = bearer(make_token(server, "admin", namespaces=["ours"])[1])
        yield server


def routes(server):
    for route in server.app.all_routes():
        for method, (handler, _) in route.route_handler_map.items():
            if method != "OPTIONS":
                yield method, route.path_format, needed_scope(handler.opt, method)


def test_every_route_that_changes_something_is_walked(gabo):
    walked = {request[:2] for request in writes("ours") + questions("ours")}
    served = {(m, path) for m, path, _ in routes(gabo) if m != "GET" and path != SESSION}
    assert walked == served


def test_every_route_refuses_a_token_without_its_scope(gabo):
    tokens = {scope: bearer(make_token(gabo, scope)[1]) for scope in (Scope.READ, Scope.INGEST)}
    open_paths, for_readers = set(), set()
    for method, route, needed in routes(gabo):
        path = re.sub(r"\{\w+\}", "x", route)
        if needed is None:
            assert method == "GET"
            open_paths.add(route)
            continue
        if needed is Scope.READ and method != "GET":
            for_readers.add(route)
        assert anonymously(gabo, method, path).status_code == 401, route
        for scope in tokens.keys() - {needed}:
            assert anonymously(gabo, method, path, tokens[scope]).status_code == 403, route
    assert {path for path in open_paths if "/api" in path} == {"/api/docs", "/api/openapi.json"}
    assert for_readers == {SESSION, "/api/v2/follows"} | {
        request[1] for request in questions("ours")
    }


def test_a_limited_admin_changes_nothing_outside_its_namespaces(gabo):
    gabo.post(seed("theirs") | {"eventTime": datetime.now(UTC).isoformat()})
    [alert] = eventually(lambda: gabo.get("/api/v2/alerts")["alerts"], 90)
    asked = {"change": "Rename it", "node": "dataset:theirs:orders"}
    analysis = gabo.http.post("/api/v2/analyses", json=asked).json()
    wrong = []
    for method, _, path, query, body in writes("theirs", alert["id"], analysis["id"], gabo.hook):
        before = stored(gabo)
        refusal = gabo.http.request(method, path, params=query, json=body, headers=gabo.limited)
        if path.endswith("/batch"):
            refused = refusal.json()["summary"]["successful"] == 0
        else:
            refused = refusal.status_code == 403
        if not refused or stored(gabo) != before:
            wrong.append(f"{method} {path} gave a limited token {refusal.status_code}")
        # The same request works without the limit, so the limit is why it was refused.
        allowed = gabo.http.request(method, path, params=query, json=body)
        if not allowed.is_success:
            wrong.append(f"{method} {path} gave an admin {allowed.status_code} {allowed.text}")
    assert not wrong, "\n".join(wrong)


def test_an_alias_opens_no_other_namespace(gabo):
    link = facet(identifiers=[{"namespace": "others", "name": "orders", "type": "TABLE"}])
    gabo.post(seed("others"))
    aliased = run_event(
        "link", namespace="ours", outputs=[dataset("alias", namespace="ours", symlinks=link)]
    )
    gabo.http.post("/api/v1/lineage", json=aliased, headers=gabo.limited).raise_for_status()
    said = {"subject": "dataset", "namespace": "ours", "name": "alias", "topic": "description"}
    statement = {ENVELOPE: said | {"value": "Ours now", "author": "x", "at": aliased["eventTime"]}}
    deleted = gabo.http.delete("/api/v1/namespaces/ours/datasets/alias", headers=gabo.limited)
    assert deleted.status_code == 403
    gabo.http.post("/api/v1/lineage/batch", json=[statement], headers=gabo.limited)
    assert gabo.get("/api/v1/namespaces/others/datasets/orders")["description"] is None
