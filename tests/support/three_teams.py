"""Builds a server with three teams whose data flows from hr through finance to sales.

Each team's names, columns, SQL, facets, descriptions and errors hold its marker.
"""

from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime

import httpx

from tests.support import events as e
from tests.support.lineage_api import load
from tests.support.postgres import fetch
from tests.support.raw_http import bearer, make_token
from tests.support.server import eventually, start_server

MARKERS = {"hr": "zqhr", "finance": "zqfin", "sales": "zqsal"}
ROLES = ("viewer", "editor", "approver")
_SOURCE = {"finance": "hr", "sales": "finance"}
_AN_HOUR_AGO = int((datetime.now(UTC) - e.EPOCH).total_seconds()) - 3600
CHECK_ALERTS_NOW = """
    UPDATE watch SET due_at = now() WHERE subject_id IN (
        SELECT subject_id FROM watch WHERE due_at > now() FOR UPDATE SKIP LOCKED)
"""


def table(team, name="out"):
    return f"lake.{MARKERS[team]}_db.{MARKERS[team]}_{name}"


def column(team):
    return f"{MARKERS[team]}_col"


def node(team, name="out"):
    return f"dataset:{e.TRINO}:{table(team, name)}"


def task(team):
    return f"{MARKERS[team]}_dag.load"


def job(team):
    return f"job:{MARKERS[team]}-airflow:{task(team)}"


def definition(team):
    mark = MARKERS[team]
    return {
        "members": [{"token": f"{team}-{role}", "roles": [role]} for role in ROLES],
        "datasets": [{"name": f"lake.{mark}_db.*"}, {"namespace": f"s3://{mark}-bucket"}],
        "jobs": [{"namespace": f"{mark}-airflow"}],
    }


def _described(team, name, source=None):
    mark, facets = MARKERS[team], {}
    if source:
        step = {"type": "DIRECT", "subtype": "TRANSFORMATION", "description": f"f({source[1]})"}
        facets["columnLineage"] = e.column_lineage(
            e.TRINO, **{column(team): [(".".join(source), step)]}
        )
    return e.dataset(
        table(team, name),
        f"id bigint, {column(team)} row({mark}_inner)",
        namespace=e.TRINO,
        documentation=e.facet(description=f"{mark} secrets"),
        ownership=e.facet(owners=[{"name": f"{mark}_owner"}]),
        custom=e.facet(note=mark),
        **facets,
    )


def _twin(team, host):
    namespace = f"postgres://{MARKERS[team]}-{host}:5432"
    return e.dataset(table(team, "twin"), f"id int, {column(team)} text", namespace=namespace)


def _events(team, at):
    mark, upstream = MARKERS[team], _SOURCE.get(team, team)
    read = "out" if team in _SOURCE else "raw"
    source, field = table(upstream, read), column(upstream)
    inputs = (
        [_described(upstream, read)]
        if team not in _SOURCE
        else [e.dataset(source, namespace=e.TRINO)]
    )
    copy = f"INSERT INTO {table(team, 'stage')} SELECT id, f({field}) FROM {source}"
    own = f"INSERT INTO {table(team)} SELECT id, {column(team)} FROM {table(team, 'stage')}"
    stage = _described(team, "stage", (source, field))
    out = _described(team, "out", (table(team, "stage"), column(team)))
    failing = {"assertion": f"{mark}_check", "success": False, "column": column(team)}
    checked = out | {"inputFacets": {"dataQualityAssertions": e.facet(assertions=[failing])}}
    space, spare = f"{mark}-airflow", table(team, "spare")

    def airflow(name, at, error=None, sql=None, **parts):
        facets = {"parent": e.parent(f"{mark}_dag", f"{mark} dag", space), "own": e.facet(a=mark)}
        facets |= {"errorMessage": e.facet(message=error, programmingLanguage="x")} if error else {}
        return e.whole_run(
            f"{mark}_dag.{name}", at=at, namespace=space, end="FAIL" if error else "COMPLETE",
            run_facets=facets, job_facets={"sql": e.facet(query=sql)} if sql else {}, **parts,
        )  # fmt: skip

    return [
        *e.whole_run(f"{mark}_dag", run=f"{mark} dag", at=at, took=60, namespace=space),
        *airflow("load", at + 1, sql=copy, inputs=inputs, outputs=[stage]),
        *e.query(copy, at=at + 3, inputs=inputs, outputs=[stage], user=f"{mark}_user"),
        *e.query(own, at=at + 5, inputs=[stage], outputs=[out], user=f"{mark}_user"),
        *e.query(f"SELECT {column(team)} FROM {table(team)}", at=at + 7, inputs=[out]),
        *e.query(f"SELECT a.id FROM {table(team)} a, {source} b", at=at + 9, inputs=[out, *inputs]),
        *airflow("test", at + 11, inputs=[checked]),
        # No column lineage, and SQL that cannot be read, so that answers have unknowns.
        *airflow(
            "export", at + 13, sql=f"UNLOAD {field} {{{{", inputs=[out, *inputs],
            outputs=[e.dataset(f"{mark}/files", namespace=f"s3://{mark}-bucket")],
        ),
        # Errors that name another team's column, table and job. The last two runs have no datasets.
        *airflow("load", at + 15, f"Column {field} is gone", copy, inputs=inputs, outputs=[stage]),
        *airflow("denied", at + 17, f'No access to "{source}"', f"SELECT {field} FROM {source}"),
        *airflow("wait", at + 19, f"Gave up waiting for {task(upstream)}"),
        # A table with a column that nothing reads, and one that two databases seem to have.
        *airflow("spare", at + 23, inputs=[out], outputs=[_described(team, "spare")]),
        *e.query(f"SELECT id FROM {spare}", at=at + 25, inputs=[spare]),
        *(e.dataset_event(_twin(team, host), at=at) for host in ("a", "a.example.com")),
        # This team's task fills a table of the team that it reads from.
        *e.whole_run(
            "helper", at=at + 21, namespace="shared", inputs=inputs, outputs=inputs,
            run_facets={"parent": e.parent(f"{mark}_dag", f"{mark} dag", space)},
        ) * (team == "sales"),
    ]  # fmt: skip


@dataclass
class ThreeTeams:
    server: object
    secrets: dict
    analyses: dict
    reports: dict

    def as_(self, team, role="viewer"):
        """An HTTP client with the token of one member."""
        headers = bearer(self.secrets[f"{team}-{role}"])
        return httpx.Client(base_url=self.server.url, headers=headers, timeout=60, trust_env=False)


@contextmanager
def three_teams(database_url):
    with start_server(database_url) as server:
        secrets, analyses, reports = {}, {}, {}
        for position, team in enumerate(MARKERS):
            load(server, _events(team, _AN_HOUR_AGO + 100 * position))
            _ok(server.http.put(f"/api/v2/teams/{team}", json=definition(team)))
            for role in ROLES:
                secrets[f"{team}-{role}"] = make_token(server, name=f"{team}-{role}")[1]
        for team, mark in MARKERS.items():
            field = f"datasetField:{e.TRINO}:{table(team)}:{column(team)}"
            for tag in ("PII", f"{mark}_tag"):
                where = {"nodeId": field if tag == "PII" else node(team, "stage"), "tag": tag}
                _ok(server.http.put("/api/v2/annotations/tags", params=where))
            said = {"description": f"Made from {table(_SOURCE.get(team, team))}"}
            where = {"nodeId": node(team, "stage")}
            _ok(server.http.put("/api/v2/annotations/description", params=where, json=said))
            policy = {"node": node(team), "kind": "row_count", "settings": {"min": 1}}
            _ok(server.http.put("/api/v2/policies", json=policy))
            _ok(server.http.put(f"/api/v2/terms/{mark}_term", json={"columns": [field]}))
            _ok(server.http.put("/api/v2/follows", params={"node": node(team), "team": team}))
            change = {"change": f"Drop {column(team)}", "node": field}
            analyses[team] = _ok(server.http.post("/api/v2/analyses", json=change)).json()["id"]

        for team, mark in MARKERS.items():
            member, asked = bearer(secrets[f"{team}-viewer"]), {"element": f"{mark}_term"}
            reports[team] = _ok(
                server.http.post("/api/v2/evidence", json=asked, headers=member)
            ).json()

        def every_team_has_an_alert():
            fetch(database_url, CHECK_ALERTS_NOW)
            alerts = server.http.get("/api/v2/alerts").text
            return all(f"{mark}_dag.wait" in alerts for mark in MARKERS.values())

        eventually(every_team_has_an_alert, 90)
        eventually(lambda: server.get("/api/v2/notifications", team="finance")["notifications"], 90)
        yield ThreeTeams(server, secrets, analyses, reports)


def _ok(response):
    assert response.is_success, response.text
    return response
