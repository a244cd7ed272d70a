"""A broken column is reported to those whom it reaches, and to those whom it may reach."""

import pytest

from gabo.config.rules_file import parse_config
from tests.support import events as e
from tests.support.alerts import HOUR
from tests.support.lineage_api import short
from tests.support.notifications import add_teams, load_customers

SOURCE, REVENUE, EXPOSURE = "core.customers", "finance.revenue", "risk.exposure"


def build(target, source, select, at, end="COMPLETE"):
    """A job that copies the columns `select`, runs that SQL, or does not say what it does."""
    facets, output = {}, e.dataset(target, "id integer, email varchar")
    if isinstance(select, list):
        lineage = e.column_lineage(**{name: [f"{source}.{name}"] for name in select})
        typed = ", ".join(f"{name} varchar" for name in select)
        output = e.dataset(target, typed, columnLineage=lineage)
        select = f"SELECT {', '.join(select)} FROM {source}"
    if select:
        facets["sql"] = e.facet(query=f"INSERT INTO {target} {select}")
    job = f"{target.partition('.')[0]}.build"
    return e.whole_run(job, at=at, end=end, inputs=[source], outputs=[output], job_facets=facets)


@pytest.mark.parametrize("fails_first", [False, True])
@pytest.mark.parametrize(
    ("finance", "risk", "told"),
    [
        (["id"], ["id"], []),
        (["id"], None, []),
        (["id", "email"], ["email"], [REVENUE, EXPOSURE]),
        (["id", "email"], None, [REVENUE, EXPOSURE]),
        (f"SELECT id, 'x' FROM {SOURCE} WHERE email <> ''", ["id"], [REVENUE, EXPOSURE]),
        (f"SELECT * FROM {SOURCE}", ["email"], [REVENUE, EXPOSURE]),
        (f"SELECT {{{{ FROM {SOURCE}", ["id"], [REVENUE, EXPOSURE]),
        (f"SELECT id, email FROM {SOURCE}, other.unknown", ["email"], [REVENUE, EXPOSURE]),
        (None, ["id"], [REVENUE, EXPOSURE]),
    ],
)
async def test_a_dropped_column_is_told_where_it_is_used_or_may_be(
    alerting, hook, rules, finance, risk, told, fails_first
):
    alerting.notifications = parse_config(rules).notifications
    add_teams(alerting.server, hook)
    alerting.post(*load_customers(0), *build(REVENUE, SOURCE, finance, 10))
    alerting.post(*build(EXPOSURE, REVENUE, risk, 20))
    assert await alerting.at(HOUR) == []
    alerting.post(*load_customers(2 * HOUR, "id integer"))
    if fails_first:
        alerting.post(*build(REVENUE, SOURCE, finance, 2 * HOUR + 10, "FAIL"))
    await alerting.at(2 * HOUR + 600)
    changes = [
        it.json["data"] for it in hook.requests if it.json["data"]["kind"] == "schema_broken"
    ]
    assert sorted(short(id_) for one in changes for id_ in one["downstream"]["datasets"]) == told
    assert len(changes) == len(told)


async def test_a_retyped_column_is_told_only_as_far_as_it_flows(alerting, hook, rules):
    alerting.notifications = parse_config(rules).notifications
    add_teams(alerting.server, hook)
    alerting.post(*load_customers(0), *build(REVENUE, SOURCE, ["id", "email"], 10))
    alerting.post(*build(EXPOSURE, REVENUE, ["id"], 20))
    assert await alerting.at(HOUR) == []
    alerting.post(*load_customers(2 * HOUR, "id integer, email boolean"))
    await alerting.at(2 * HOUR + 600)
    assert [request.path for request in hook.requests] == ["/finance"]
