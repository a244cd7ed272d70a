"""One cause gives one message to each team."""

from datetime import UTC, datetime, timedelta

import pytest

from gabo.client import Client
from gabo.config.rules_file import parse_config
from tests.support import events as e
from tests.support.alerts import DAY, HOUR, set_policy
from tests.support.lineage_api import load, short
from tests.support.notifications import (
    TEAMS,
    add_team,
    add_teams,
    build_finance,
    build_risk,
    load_customers,
    told,
)
from tests.support.postgres import fetch
from tests.support.server import eventually, start_server

TABLES = ("core.customers", "finance.revenue", "finance.costs", "risk.exposure")


@pytest.fixture
async def chain(alerting, hook, rules):
    alerting.notifications = parse_config(rules).notifications
    add_teams(alerting.server, hook)
    alerting.post(*load_customers(0), *build_finance(10), *build_risk(20))
    assert await alerting.at(HOUR) == []
    return alerting


def reached(hook, team):
    [data] = [it.json["data"] for it in hook.requests if it.path == f"/{team}"]
    return sorted(map(short, data["downstream"]["datasets"]))


def test_a_change_by_one_team_tells_the_other_two_exactly_once(
    database_url, hook, rules, monkeypatch
):
    """With two servers, a retry, a downstream failure, a restart and a replay."""
    monkeypatch.setattr("gabo.features.alerts.evaluator._SLEEP_PER_SECOND_OF_WORK", 0)
    monkeypatch.setattr("gabo.features.notifications.sender._FIRST_RETRY_SECONDS", 0)
    config, start = rules + "alerts: {interval: 0.05}", datetime.now(UTC) - timedelta(minutes=9)
    minute = [(start - e.EPOCH).total_seconds() + 60 * n for n in range(9)]
    hook.answer = lambda _: 503 if len(hook.requests) == 1 else 200

    def settled(alerts):
        [(found, waiting)] = fetch(
            database_url,
            """SELECT (SELECT count(*) FROM alert), EXISTS (
                   SELECT FROM notification_queue UNION ALL
                   SELECT FROM alert_delivery WHERE state = 'pending' UNION ALL
                   SELECT FROM watch WHERE due_at <= now())""",
        )
        return found == alerts and not waiting

    with start_server(database_url, config) as one, start_server(database_url, config) as two:
        add_teams(one, hook)
        load(one, load_customers(minute[0]), build_finance(minute[1]), build_risk(minute[2]))
        eventually(lambda: fetch(database_url, "SELECT FROM watch WHERE columns IS NOT NULL"))
        load(two, load_customers(minute[3], "id integer"))
        eventually(lambda: settled(1))
    with start_server(database_url, config) as again:
        assert again.cli("replay").returncode == 0
        load(again, load_customers(minute[4], "id integer"), build_finance(minute[5], "FAIL"))
        eventually(lambda: settled(2))

    refused = hook.requests.pop(0)
    assert told(hook) == [("finance", "schema_broken"), ("risk", "schema_broken")]
    assert refused.headers["webhook-id"] in [it.headers["webhook-id"] for it in hook.requests]
    assert reached(hook, "finance") == ["finance.costs", "finance.revenue"]
    assert reached(hook, "risk") == ["risk.exposure"]
    for request in hook.requests:
        assert request.json["data"]["name"].startswith("core-")
        assert b"customers" not in request.body
        assert b"email" not in request.body


@pytest.mark.parametrize("hours", [(3, 3, 3, 3), (2, 3, 4, 5), (5, 4, 3, 2), (3, 5, 2, 4)])
async def test_late_tables_are_one_message_whichever_is_late_first(chain, hook, hours):
    for table, age in zip(TABLES, hours, strict=True):
        set_policy(chain.server, table, "freshness", max_age=f"{age}h")
    for hour in range(2, 7):
        alerts = await chain.at(hour * HOUR + 600)
    assert len(alerts) == 4
    assert told(hook) == [(team, "dataset_late") for team in TEAMS]


async def test_a_failure_covers_what_it_makes_late_and_the_next_one_is_told_again(chain, hook):
    for table in TABLES:
        set_policy(chain.server, table, "freshness", max_age="3h")
    chain.post(*load_customers(2 * HOUR, end="FAIL"))
    await chain.at(2 * HOUR + 600)
    chain.post(*load_customers(3 * HOUR, end="FAIL"))
    assert len(await chain.at(4 * HOUR)) == 5
    assert told(hook) == [(team, "run_failed") for team in TEAMS]
    assert reached(hook, "core") == ["core.customers"]

    chain.post(*load_customers(5 * HOUR), *build_finance(5 * HOUR + 9), *build_risk(5 * HOUR + 19))
    assert await chain.at(5 * HOUR + 900) == []
    chain.post(*load_customers(6 * HOUR, end="FAIL"))
    await chain.at(6 * HOUR + 600)
    assert len(hook.requests) == 6


async def test_an_old_problem_upstream_does_not_hide_a_new_one(chain, hook):
    chain.post(*load_customers(2 * HOUR, "id integer"), *build_finance(3 * HOUR))
    await chain.at(3 * HOUR + 600)
    chain.post(*build_finance(DAY, "FAIL"))
    await chain.at(DAY + 600)
    kinds = ("run_failed", "schema_broken")
    assert told(hook) == [(team, kind) for team in TEAMS[1:] for kind in kinds]


async def test_a_late_table_does_not_hide_a_later_failure_upstream(chain, hook):
    set_policy(chain.server, "risk.exposure", "freshness", max_age="2h")
    await chain.at(3 * HOUR)
    chain.post(*build_finance(4 * HOUR, "FAIL"))
    await chain.at(4 * HOUR + 600)
    assert told(hook)[1:] == [("risk", "dataset_late"), ("risk", "run_failed")]


async def test_another_broken_column_is_another_message(chain, hook):
    chain.post(*load_customers(2 * HOUR, "id integer"))
    await chain.at(2 * HOUR + 600)
    chain.post(*load_customers(3 * HOUR, "id varchar"))
    await chain.at(3 * HOUR + 600)
    types = [it.json["type"] for it in hook.requests if it.path == "/risk"]
    assert types == ["alert.opened", "alert.updated"]


async def test_a_team_is_told_as_an_owner_and_alerts_show_todays_owners(chain, hook):
    client = Client(http=chain.server.http)
    add_team(chain.server, "audit", owners=["Auditors"])
    client.set_channel("audit", "hook", "webhook", f"{hook.url}/audit")
    client.set_channel("audit", "other", "slack", f"{hook.url}/no", alert_kinds=["check_failed"])
    client.add_owner("risk.exposure", "auditors")
    chain.post(*build_finance(2 * HOUR, "FAIL"))
    await chain.at(2 * HOUR + 600)
    assert [team for team, _ in told(hook)] == ["audit", "finance", "risk"]

    assert chain.alerts()[0]["owners"] == ["team:finance"]
    client.set_ownership_rule("jobs", "ann", name="*", kind="job")
    [alert] = chain.alerts()
    assert (alert["owners"], alert["downstream"]["owners"]) == (["ann"], ["ann", "auditors"])


async def test_an_error_that_names_another_teams_table_is_withheld(chain, hook):
    error = {"errorMessage": e.facet(message="Table risk.exposure is locked")}
    chain.post(*e.whole_run("core.load", at=2 * HOUR, end="FAIL", run_facets=error))
    await chain.at(2 * HOUR + 600)
    [own] = [it for it in hook.requests if it.path == "/core"]
    assert (own.json["data"]["name"], b"exposure" in own.body) == ("core.load", False)


async def test_the_operator_can_let_messages_name_everything(chain, hook):
    chain.notifications = chain.notifications.model_copy(update={"redact": False})
    chain.post(*load_customers(2 * HOUR, "id integer"))
    await chain.at(2 * HOUR + 600)
    assert ["email was removed" in it.json["data"]["summary"] for it in hook.requests] == [True] * 2


async def test_a_purge_erases_the_name_from_notifications(chain, hook):
    hook.answer = lambda _: 503
    Client(http=chain.server.http).follow("risk.exposure")
    chain.post(*load_customers(2 * HOUR, end="FAIL"))
    await chain.at(2 * HOUR + 600)
    purged = chain.server.cli("purge", "dataset", e.WAREHOUSE, "risk.exposure", "--yes")
    assert purged.returncode == 0, purged.stderr
    left = "SELECT body FROM notification UNION ALL SELECT body FROM alert_delivery"
    assert not any(b"exposure" in body for (body,) in fetch(chain.server.database_url, left))
    assert not fetch(chain.server.database_url, "SELECT FROM follow")


async def test_a_task_and_the_model_under_it_that_fail_together_are_one_message(chain, hook):
    failed = {"at": 2 * HOUR, "end": "FAIL"}
    parent = {"parent": e.parent("risk.task", "task")}
    chain.post(*e.whole_run("risk.task", run="task", **failed))
    chain.post(*e.whole_run("risk.model", namespace="dbt", run_facets=parent, **failed))
    assert len(await chain.at(3 * HOUR)) == 2
    assert told(hook) == [("risk", "run_failed")]
