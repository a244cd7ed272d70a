import re
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest

from gabo.core.access import Scope
from gabo.http import credentials
from gabo.http.auth import needed_scope
from gabo.http.openapi import operations
from gabo.http.web import PAGES
from tests.support.postgres import fetch
from tests.support.raw_http import LINEAGE, anonymously, bearer, body, make_token, stored
from tests.support.server import eventually, start_server

OPEN = {"/healthz", "/readyz", "/api/docs", "/api/openapi.json"}
SIGN_IN = {"/auth/methods", "/auth/login", "/auth/callback"}
OPEN |= SIGN_IN | {*PAGES, "/assets/{name}"}
INGEST = {("POST", LINEAGE), ("POST", f"{LINEAGE}/batch"), ("POST", "/api/v2/quality")}
INGEST |= {("POST", f"/torch-pipeline{LINEAGE}")}
INGEST |= {("POST", f"/api/v2/connectors/{what}") for what in ("objects", "results")}
OF_THE_CALLER = ("/api/v2/session", "/api/v2/follows")
EXAMPLES = {"uuid": str(uuid4()), "int": "1"}


def statuses(server, headers):
    """The status of every route, keyed by method and pattern."""
    found = {}
    for route in server.app.all_routes():
        path = re.sub(r"\{\w+:(\w+)\}", lambda match: EXAMPLES.get(match[1], "x"), route.path)
        for method in route.methods or ("GET", "POST"):
            response = anonymously(server, method, path, headers)
            found[method, route.path_format] = response.status_code
    return found


def status(server, headers):
    return anonymously(server, "GET", "/metrics", headers).status_code


def test_only_health_and_static_files_are_open(gabo):
    answered = {route for route, code in statuses(gabo, {}).items() if code != 401}
    assert answered == {("GET", path) for path in OPEN}


def test_an_ingest_token_can_only_post_events_and_checks(gabo):
    _, secret = make_token(gabo, Scope.INGEST)
    admitted = {route for route, code in statuses(gabo, bearer(secret)).items() if code != 403}
    assert {route for route in admitted if route[1] not in OPEN} == INGEST


def test_a_read_token_reads_everything_and_writes_nothing(gabo):
    _, secret = make_token(gabo, Scope.READ)
    found = statuses(gabo, bearer(secret))
    for method, path, handler in operations(gabo.app):
        reads = needed_scope(handler.opt, method) in (Scope.READ, None)
        assert (found[method, path] != 403) == reads, (method, path)
        changes = method in ("PUT", "PATCH", "DELETE") and path not in OF_THE_CALLER
        assert not (reads and (changes or (method, path) in INGEST))


def test_a_refusal_says_why(gabo):
    _, expired = make_token(gabo, Scope.READ, expires_at=datetime.now(UTC) - timedelta(seconds=1))
    _, writer = make_token(gabo, Scope.INGEST, name="trino")
    for headers, code, words in [
        ({}, 401, "no token was sent"),
        ({"Authorization": "Basic YTpi"}, 401, "Bearer TOKEN"),
        (bearer("wrong"), 401, "not one that this server knows"),
        (bearer("gabo_" + "0" * 48), 401, "not one that this server knows"),
        (bearer(expired), 401, "is expired"),
        (bearer(writer), 403, "needs the 'read' scope, but the token 'trino' has only: ingest"),
    ]:
        response = anonymously(gabo, "GET", "/metrics", headers)
        assert (response.status_code, response.json()["code"]) == (code, code)
        assert words in response.json()["message"]
        assert ("www-authenticate" in response.headers) == (code == 401)


def test_the_scheme_may_be_in_any_case(gabo):
    assert status(gabo, {"authorization": f"bearer  {gabo.token}"}) == 200


def test_a_token_writes_only_to_its_namespaces(gabo):
    _, secret = make_token(gabo, Scope.INGEST, namespaces=["ours"])
    before = stored(gabo)
    ours, theirs = body(namespace="ours"), body(namespace="theirs")
    refused = anonymously(gabo, "POST", LINEAGE, bearer(secret), content=theirs)
    assert refused.status_code == 403
    assert "'theirs'" in refused.json()["message"]
    both = b"[%s,%s]" % (theirs, ours)
    batch = anonymously(gabo, "POST", f"{LINEAGE}/batch", bearer(secret), content=both).json()
    assert [failed["index"] for failed in batch["failed_events"]] == [0]
    assert stored(gabo) == before + 1


def test_a_revoked_token_stops_working(gabo):
    token, secret = make_token(gabo, Scope.READ)
    assert status(gabo, bearer(secret)) == 200
    fetch(gabo.database_url, "UPDATE token SET revoked_at = now() WHERE id = $1", token.id)
    assert eventually(lambda: status(gabo, bearer(secret)) == 401)


def test_a_cached_token_costs_no_query(gabo, monkeypatch):
    monkeypatch.setattr(credentials, "_CACHE_SECONDS", 3600)
    token, secret = make_token(gabo, Scope.READ)
    assert status(gabo, bearer(secret)) == 200
    fetch(gabo.database_url, "DELETE FROM token WHERE id = $1", token.id)
    assert status(gabo, bearer(secret)) == 200


def test_the_database_holds_no_secret(gabo):
    token, secret = make_token(gabo, Scope.READ)
    (row,) = fetch(gabo.database_url, "SELECT token::text FROM token WHERE id = $1", token.id)
    assert secret.removeprefix("gabo_") not in row[0]


def test_a_lost_database_is_503_and_not_401(server, postgres_url):
    _, secret = make_token(server, Scope.INGEST)
    name = server.database_url.partition("?")[0].rpartition("/")[2]
    fetch(postgres_url, f'ALTER DATABASE "{name}" ALLOW_CONNECTIONS false')
    fetch(
        postgres_url,
        "SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity WHERE datname = $1",
        name,
    )

    def post(token):
        return anonymously(server, "POST", LINEAGE, bearer(token), content=body())

    for response in (post(secret), post(server.token), server.http.get("/readyz")):
        assert response.status_code == 503
        assert 1 <= int(response.headers["Retry-After"]) <= 4
    assert server.get("/healthz") == {"status": "ok"}
    fetch(postgres_url, f'ALTER DATABASE "{name}" ALLOW_CONNECTIONS true')
    assert post(secret).status_code == 201
    assert server.get("/readyz") == {"status": "ready"}


def test_the_key_file_follows_a_rotation(database_url, tmp_path, monkeypatch):
    monkeypatch.setattr(credentials, "_CACHE_SECONDS", 0)
    path = tmp_path / "keys"
    path.write_text("old\n")
    with start_server(database_url, api_key=None, api_key_file=path) as server:

        def working():
            return [key for key in ("old", "new") if status(server, bearer(key)) == 200]

        assert working() == ["old"]
        path.write_text("old\nnew\n")
        assert working() == ["old", "new"]
        path.write_text("new")
        assert working() == ["new"]
        path.unlink()
        assert working() == ["new"]
        path.write_text("")
        assert working() == []


@pytest.fixture(scope="module")
def with_headers(new_database):
    with start_server(
        new_database(),
        api_key="access:secret",
        token_headers="X-Api-Key, X-Other",
        access_key_header="X-Access",
        secret_key_header="X-Secret",
    ) as running:
        yield running


def test_other_headers_carry_the_token(with_headers):
    _, secret = make_token(with_headers, Scope.READ)
    assert status(with_headers, {"x-api-key": secret}) == 200
    assert status(with_headers, {"X-Other": f"Bearer {secret}"}) == 200
    assert status(with_headers, {"X-Api-Key": secret} | bearer("the-gateways")) == 200
    assert status(with_headers, {"X-Unnamed": secret}) == 401


def test_both_keys_of_a_pair_must_match(with_headers):
    token, secret = make_token(with_headers, Scope.READ, name="trino")
    for access_key, secret_key, expected in [
        (token.id, secret, 200),
        ("trino", secret, 200),
        ("access", "secret", 200),
        ("other", secret, 401),
        ("", secret, 401),
        ("other", "secret", 401),
        (token.id, "", 401),
    ]:
        assert status(with_headers, {"X-Access": access_key, "X-Secret": secret_key}) == expected


def test_no_auth_admits_anyone(database_url):
    with start_server(database_url, no_auth=True) as server:
        server.post(body())
        assert status(server, {}) == status(server, bearer("anything")) == 200
