"""A table's renames are shown only to the team that now holds it."""

from tests.support import events as e
from tests.support.lineage_api import load
from tests.support.raw_http import bearer, make_token
from tests.support.three_teams import definition, node, table


def test_a_rename_between_teams_is_shown_only_to_the_new_team(server):
    old, new = table("hr"), table("finance")
    load(
        server,
        [
            *e.query(f"CREATE TABLE {old} (id int)", outputs=[old]),
            *e.query(f"ALTER TABLE {old} RENAME TO {new}", at=10),
            *e.query(f"INSERT INTO {new} VALUES (1)", at=20, outputs=[new]),
        ],
    )
    for team in ("hr", "finance"):
        assert server.http.put(f"/api/v2/teams/{team}", json=definition(team)).is_success
    finance, hr = (bearer(make_token(server, name=f"{t}-viewer")[1]) for t in ("finance", "hr"))

    def ask(route, headers):
        return server.http.get(
            f"/api/v2/{route}", params={"node": node("finance")}, headers=headers
        )

    (change,) = ask("dataset/changes", finance).json()["changes"]
    assert (change["table"]["name"], change["renamedTo"]["name"]) == (old, new)
    # All names of a dataset go with the one that is shown, here as on its own page.
    assert [one["name"] for one in ask("dataset", finance).json()["otherNames"]] == [old]
    assert change["run"]["job"]["namespace"] == "restricted"
    assert ask("dataset/changes", hr).status_code == 404


def test_a_limited_token_can_drop_and_rename_any_table_as_the_manual_warns(server):
    for team in ("hr", "finance"):
        assert server.http.put(f"/api/v2/teams/{team}", json=definition(team)).is_success
    source, copy, moved = table("hr", "source"), table("hr", "copy"), table("finance")
    described = e.dataset(source, "salary int")
    load(server, e.whole_run("theirs", inputs=[described], outputs=[copy]))
    limited = bearer(make_token(server, "ingest", name="spark", namespaces=["spark"])[1])
    member = bearer(make_token(server, name="finance-viewer")[1])

    def report(name, at, **change):
        output = e.dataset(name, lifecycleStateChange=e.facet(**change))
        event = e.run_event("ddl", namespace="spark", run=name, at=at, outputs=[output])
        assert server.http.post("/api/v1/lineage", json=event, headers=limited).status_code == 201

    report(copy, 10, lifecycleStateChange="DROP")
    (drop,) = server.get("/api/v2/dataset/changes", node=copy)["changes"]
    assert drop["run"]["job"]["namespace"] == "spark"

    previous = {"namespace": e.WAREHOUSE, "name": source}
    report(moved, 20, lifecycleStateChange="RENAME", previousIdentifier=previous)
    shown = server.http.get("/api/v2/dataset", params={"node": moved}, headers=member).json()
    assert [column["name"] for column in shown["columns"]] == ["salary"]
