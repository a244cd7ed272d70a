"""A member gets the part of each report that is its team's, with the verdict that an admin gets."""

import json

import pytest

from gabo.core.redaction.redact import WITHHELD
from tests.support import events as e
from tests.support.lineage_api import load
from tests.support.raw_http import bearer, make_token
from tests.support.three_teams import column, definition, table


@pytest.fixture(scope="module")
def get(company):
    with company.as_("finance") as client:
        yield lambda path, **query: client.get(path, params=query).raise_for_status().json()


def test_terms_are_those_that_link_to_a_visible_column(company, get):
    both = {"columns": [f"{table(team)}.{column(team)}" for team in ("finance", "hr")]}
    both["description"] = f"From {table('hr')}"
    assert company.server.http.put("/api/v2/terms/shared", json=both).is_success
    listed = get("/api/v2/terms")
    assert [term["name"] for term in listed["terms"]] == ["shared", "zqfin_term"]
    assert listed["totalCount"] == 2
    shared = get("/api/v2/terms/shared")
    assert sorted(":restricted:hr-" in id_ for id_ in shared["columns"]) == [False, True]
    assert shared["description"] is None
    assert get("/api/v2/terms", q="zqhr")["terms"] == []
    mine, admins = (ask("/api/v2/coverage", term="shared") for ask in (get, company.server.get))
    assert mine["terms"][0]["status"] == admins["terms"][0]["status"]
    assert "zqhr" not in json.dumps(mine)
    with company.as_("finance", "editor") as client:
        report = client.post("/api/v2/evidence", json={"element": "shared"}).raise_for_status()
    assert "zqhr" not in report.text


def test_a_report_passes_through_restricted_data_and_says_so(company, get):
    files = company.reports["finance"]
    whole = company.server.http.post("/api/v2/evidence", json={"element": "zqfin_term"}).json()
    mine, admins = (json.loads(one["json"])["report"] for one in (files, whole))
    assert mine["status"] == admins["status"]
    assert len(mine["datasets"]) == len(admins["datasets"])
    assert [gap["kind"] for gap in mine["gaps"]] == [
        *(g["kind"] for g in admins["gaps"]),
        "restricted",
    ]
    hidden = [one for one in mine["datasets"] if one["namespace"] == "restricted"]
    assert {tuple(one["owners"]) for one in hidden} == {("team:hr",)}
    assert "are restricted for the person" in files["html"]
    assert "zqhr" in whole["html"]
    assert "zqhr" not in files["html"] + files["json"]
    sent = {"json": files["json"], "html": files["html"]}
    assert company.server.http.post("/api/v2/evidence-verification", json=sent).is_success
    assert [one["digest"] for one in get("/api/v2/evidence")["reports"]] == [files["digest"]]
    assert get(f"/api/v2/evidence/{whole['digest']}")["element"] == WITHHELD


def test_events_are_those_that_involve_nothing_restricted(get):
    events = get("/api/v2/events", limit=200)["events"]
    whole = {one["name"] for one in events if one["event"]}
    assert {"zqfin_dag.test", "zqfin_dag.spare"} <= whole
    assert not {"zqfin_dag.load", "zqfin_dag.export"} & {one["name"] for one in events}
    assert [one["event"] for one in events if one["name"] == "zqfin_dag.denied"] == [{}, {}]
    assert get("/api/v2/events", name="zqhr")["events"] == []


def test_suggestions_and_marquezs_search_have_only_visible_names(company, get):
    assert company.server.get("/api/v2/names/suggestions")["totalCount"] > 1
    (suggestion,) = get("/api/v2/names/suggestions")["suggestions"]
    assert {one["name"] for one in suggestion["examples"][0]} == {table("finance", "twin")}
    assert company.server.get("/api/v2beta/search/jobs", q="zqhr_col")["hits"]
    assert get("/api/v2beta/search/jobs", q="zqhr_col") == {"hits": [], "highlights": []}
    found = get("/api/v2beta/search/datasets", q="spare")
    assert [one["name"] for one in found["hits"]] == [table("finance", "spare")]
    assert len(found["highlights"]) == 1


def test_a_restricted_reader_keeps_a_table_in_use(server):
    used, idle, feeding = (table("finance", name) for name in ("used", "idle", "feeding"))
    theirs = e.dataset(table("hr", "copy"), namespace="postgres://zqhr:5432")
    source = e.dataset(feeding, namespace=e.TRINO)
    load(
        server,
        [
            *e.query(
                f"INSERT INTO {used} VALUES (1)", outputs=[used, idle, feeding, table("hr", "idle")]
            ),
            *e.query(
                f"INSERT INTO {table('hr')} SELECT a FROM {used}",
                at=5,
                inputs=[used],
                outputs=[table("hr")],
            ),
            *e.query(f"SELECT a FROM {table('hr')}", at=10, inputs=[table("hr")]),
            *e.whole_run("copy", at=15, inputs=[source], outputs=[theirs]),
        ],
    )
    for team in ("hr", "finance"):
        assert server.http.put(f"/api/v2/teams/{team}", json=definition(team)).is_success
    member = bearer(make_token(server, name="finance-viewer")[1])
    asked = {"since": e.time(0), "kind": "table"}
    response = server.http.get("/api/v2/unused", params=asked, headers=member)
    mine, admins = response.json(), server.get("/api/v2/unused", **asked, team="finance")
    assert {item["node"]["name"] for item in mine["items"]} == {idle, feeding}
    assert [i["status"] for i in mine["items"]] == [i["status"] for i in admins["items"]]
    assert mine["totals"] == admins["totals"]
    assert "postgres://zqhr" in json.dumps(admins)
    assert "zqhr" not in response.text
