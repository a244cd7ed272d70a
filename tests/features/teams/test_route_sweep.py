"""Calls every route as a member of one team, and looks for the other teams' markers."""

import json
import re
from itertools import product
from urllib.parse import quote

import pytest

from gabo.app import specification
from gabo.http.auth import needed_scope
from gabo.http.openapi import operations
from gabo.http.team_routes import TEAM_ROUTES, Reading
from tests.support import events as e
from tests.support import three_teams as teams
from tests.support.three_teams import MARKERS

OWN = "finance"
FOREIGN = re.compile("|".join(mark for team, mark in MARKERS.items() if team != OWN), re.IGNORECASE)
NODE_PARAMETERS = ("node", "nodeId", "parent", "from")
# Each is tried by itself, on the routes that have it.
OPTIONS = {
    "columns": ["true"], "fold": ["dag", "namespace"], "jobs": ["false"], "indirect": ["true"],
    "withDownstream": ["true"], "role": ["input"], "depth": ["1"], "kind": ["pipeline"],
    "name": ["zq"], "tag": ["PII"], "sort": ["updated"], "state": ["FAILED", "all"],
    "team": ["hr", "sales"], "prefix": ["lake"],
}  # fmt: skip
FIXED = {"tag": "PII", "before": "2026-01-01T00:00:00Z", "period": "DAY", "timezone": "UTC"}
ATLAS_NAME = "attr:qualifiedName"
ATLAS_TABLE = "/api/atlas/v2/lineage/uniqueAttribute/type/hive_table"
SEARCHES = ["zq", "lake", "out", "insert", "made from", "secrets", "col", "load"]


def places(company, team):
    """The values of path parameters that name one team's things."""
    get, mark = company.server.get, MARKERS[team]
    table = f"/api/v1/namespaces/{quote(e.TRINO, safe='')}/datasets/{teams.table(team, 'stage')}"
    alerts = [a["id"] for a in get("/api/v2/alerts")["alerts"] if mark in a["name"]]
    found = {
        "team": [team],
        "name": [f"{mark}_term"],
        "digest": [company.reports[team]["digest"]],
        "alert": alerts,
        "type_name": ["hive_table", "hive_column"],
        "guid": [get(ATLAS_TABLE, **{ATLAS_NAME: teams.table(team)})["baseEntityGuid"]],
        "analysis": [company.analyses[team]],
        "run_id": [r["id"] for r in get("/api/v2/runs", namespace=f"{mark}-airflow")["runs"]],
    }
    job = f"/api/v1/namespaces/{mark}-airflow/jobs/{teams.task(team)}"
    return {
        "datasets": found | {
            "namespace": [e.TRINO],
            "dataset": [teams.table(team, "stage")],
            "version": [get(table)["currentVersion"]],
        },
        "jobs": found | {
            "namespace": [f"{mark}-airflow"],
            "job": [f"{mark}_dag.{name}" for name in ("load", "denied", "wait", "export")],
            "version": [get(job)["currentVersion"]],
        },
    }  # fmt: skip


def nodes(company, team):
    mark = MARKERS[team]
    pipelines = company.server.get("/api/v2/jobs", name=f"INTO lake.{mark}")["jobs"]
    runs = company.server.get("/api/v2/runs", namespace=f"{mark}-airflow")["runs"]
    return [
        *(teams.node(team, name) for name in ("out", "stage")),
        *(f"{teams.table(team, name)}.{teams.column(team)}" for name in ("out", "stage")),
        teams.job(team),
        f"job:{mark}-airflow:{mark}_dag.denied",
        "job:shared:helper",
        *(job["id"] for job in pipelines),
        *(run["id"] for run in runs if run["state"] == "FAILED"),
    ]


def bodies(company, path, team):
    name = teams.table(team)
    changes = [{"kind": "removed", "table": name, "column": teams.column(team)}]
    scripts = [f"DROP TABLE {name}", "DROP TABLE zq_out", "DROP SCHEMA zqfin_db CASCADE"]
    return {
        "/api/v2/impact": [{"sql": sql} for sql in scripts],
        "/api/v2/impact/changes": [{"changes": changes}],
        "/api/v2/evidence": [
            {"element": element}
            for element in (f"{MARKERS[team]}_term", f"{name}.{teams.column(team)}")
        ],
        "/api/v2/evidence-verification": [{"json": company.reports[OWN]["json"]}],
    }.get(path, [{}])


def requests(company, team):
    """Yield (route, URL, query, body) for every route that reads, about one team's things."""
    described, in_path, asked = (
        specification()["paths"],
        places(company, team),
        nodes(company, team),
    )
    for method, path, handler in operations(company.server.app):
        if needed_scope(handler.opt, method) != "read" and method != "GET":
            continue
        if needed_scope(handler.opt, method) is None or method in ("OPTIONS", "PUT", "DELETE"):
            continue
        parameters = described.get(path, {}).get(method.lower(), {}).get("parameters", [])
        in_query = {p["name"]: p.get("required") for p in parameters if p["in"] == "query"}
        base = {name: FIXED.get(name, "x") for name, required in in_query.items() if required}
        base |= {"to": teams.node(OWN)} if "to" in base else {}
        about = next((name for name in NODE_PARAMETERS if name in in_query), None)
        base |= {"type": "run"} if path.endswith("/facets") else {}
        queries = [base | {about: one} for one in [*asked, "zq_out", "load"]] if about else []
        queries += [base | {"q": text} for text in SEARCHES] if "q" in in_query else []
        if "uniqueAttribute" in path:  # Atlas's routes are not in the OpenAPI file
            table = teams.table(team)
            queries = [{ATLAS_NAME: name} for name in (table, f"{table}.{teams.column(team)}")]
        queries += [base] if about not in base else []
        queries += [
            query | {name: value}
            for query in (queries[0], queries[-1])
            for name in in_query.keys() & OPTIONS.keys()
            for value in OPTIONS[name] * (team == OWN)
        ]
        values = in_path["datasets" if "/datasets" in path else "jobs"]
        names = re.findall(r"\{(\w+)\}", path)
        for chosen in product(*(values.get(name, ["x"]) for name in names)):
            url = path.format(**{n: quote(v, safe="") for n, v in zip(names, chosen, strict=True)})
            for query, body in product(
                queries, bodies(company, path, team) if method == "POST" else [None]
            ):
                yield (method, path), url, query, body, chosen


def sweep(company, client, team):
    """Yield each route with a response, and the response's text without what the request said."""
    done = {("POST", "/api/v2/session")}
    for route, url, query, body, in_path in requests(company, team):
        if route in done:
            continue
        response = client.request(route[0], url, params=query, json=body)
        said = json.dumps([query, body, in_path])
        text = response.text
        for word in sorted(set(re.findall(r"\w+", said)), key=len, reverse=True):
            text = re.sub(rf"\b{word}\b", "", text) if FOREIGN.search(word) else text
        if response.status_code == 403 or FOREIGN.search(text):
            done.add(route)
        yield route, response, text


@pytest.fixture(scope="module")
def own_answers(company):
    with company.as_(OWN) as client:
        return list(sweep(company, client, OWN))


def leaks(answers):
    return [
        f"{response.url}: …{text[max(0, found.start() - 150) : found.end() + 30]}…"
        for _, response, text in answers
        if (found := FOREIGN.search(text))
    ]


def test_no_answer_about_a_teams_own_things_has_another_teams_marker(own_answers):
    assert leaks(own_answers) == []
    assert [str(response.url) for _, response, _ in own_answers if response.is_server_error] == []


def test_every_route_either_answers_with_the_teams_own_data_or_is_refused(own_answers):
    reads = {route for route, _, _ in own_answers}
    answered = {route for route, response, _ in own_answers if response.is_success}
    assert answered == reads & TEAM_ROUTES.keys()
    assert {r.status_code for route, r, _ in own_answers if route not in answered} == {403}
    with_own = {route for route, r, text in own_answers if r.is_success and MARKERS[OWN] in text}
    assert {path for _, path in answered - with_own} <= {
        "/api/v2/session", "/api/v2/overview", "/api/v1/stats/jobs", "/api/v1/stats/datasets",
        "/api/v2/dataset/changes",  # nothing here is renamed: see test_table_changes.py
        "/api/v2/channels", "/api/v2/owners/unowned",
    }  # fmt: skip


def test_an_admin_who_asks_the_same_finds_the_markers(company):
    answers = list(sweep(company, company.server.http, OWN))
    leaking = {route[1] for route, _, text in answers if FOREIGN.search(text)}
    guarded = {path for (_, path), route in TEAM_ROUTES.items() if route.reading is not Reading.OWN}
    assert len(leaking & guarded) >= 35, sorted(leaking)


def test_asking_for_another_teams_things_reveals_nothing(company):
    with company.as_(OWN) as client:
        answers = list(sweep(company, client, "hr"))
        assert leaks(answers) == []
        for (method, _), response, _ in answers:
            assert not response.is_server_error, response.url
            if method == "GET" and response.is_success and "zqhr" in str(response.url):
                made_up = client.get(str(response.url).replace("zqhr", "zqno"))
                assert made_up.text == response.text.replace("zqhr", "zqno"), response.url


def test_the_table_of_team_routes_names_only_routes_that_exist(company):
    existing = {(method, path) for method, path, _ in operations(company.server.app)}
    assert TEAM_ROUTES.keys() - existing == set()
