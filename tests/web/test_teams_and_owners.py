"""Teams, ownership, channels and follows, for an admin, a reader and a team's members."""

from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from gabo.core.access import Scope
from tests.support import events as e
from tests.support.lineage_api import load
from tests.support.notifications import add_team, build_finance, load_customers
from tests.support.postgres import fetch
from tests.support.raw_http import make_token
from tests.support.scripted_server import mock_server
from tests.support.server import eventually, start_server
from tests.support.three_teams import CHECK_ALERTS_NOW
from tests.web.browser import button, link, visit, visitor
from tests.web.test_accessibility import findings
from tests.web.test_names import press

SECRET_PATH = "/services/Xs3cr3tX"


@pytest.fixture(scope="module")
def hook():
    with mock_server(lambda request: 410 if "gone" in request.path else 200) as running:
        yield running


@pytest.fixture(scope="module")
def bank(new_database, hook):
    rules = f"notifications: {{allowed_hosts: ['{hook.url}']}}"
    with start_server(new_database(), rules) as server:
        others = e.whole_run("misc", at=20, outputs=["raw.clicks", "cards.payments"])
        load(server, [*load_customers(0), *build_finance(10), *others])
        add_team(server, "core")
        members = [{"token": "editor", "roles": ["editor"]}, {"token": "viewer"}]
        add_team(server, "finance", members=members)
        yield server


@pytest.fixture(scope="module")
def tokens(bank):
    scopes = {"reader": [Scope.READ], "editor": [], "viewer": []}
    return {name: make_token(bank, *held, name=name)[1] for name, held in scopes.items()}


@pytest.fixture
def admin(browser, bank):
    with visitor(browser, bank, bank.token) as page:
        yield page


def field(page, label):
    return page.get_by_label(label, exact=True)


def type_text(page, text):
    """Type at the focus, pressing Tab for each tab character."""
    for position, part in enumerate(text.split("\t")):
        if position:
            page.keyboard.press("Tab")
        page.keyboard.type(part)


def is_told(server, team):
    fetch(server.database_url, CHECK_ALERTS_NOW)
    return server.get("/api/v2/notifications", team=team)["notifications"]


def table(page, name):
    return page.get_by_role("table", name=name, exact=True)


def test_a_team_is_created_by_keyboard_then_edited_and_removed(admin, bank, axe):
    visit(admin, "teams")
    press(admin, "New team")
    admin.keyboard.type("core\n")
    expect(admin.get_by_role("alert")).to_contain_text("'core' is taken")
    field(admin, "Team name").fill("cards")
    press(admin, "Add a member")
    type_text(admin, "<b>analysts</b>\t\t ")
    press(admin, "Add a dataset pattern")
    admin.keyboard.type("cards.*")
    press(admin, "Add a job pattern")
    assert findings(admin, axe) == []
    press(admin, "Save the team")
    expect(table(admin, "Members")).to_contain_text("<b>analysts</b>Groupviewer, editor")
    saved = bank.get("/api/v2/teams/cards")
    assert (saved["datasets"], saved["jobs"]) == ([{"namespace": "*", "name": "cards.*"}], [])

    button(admin, "Edit the team").click()
    field(admin, "Description").fill("Debit and credit")
    button(admin, "Save the team").click()
    expect(admin.get_by_text("Saved. The change is in force.")).to_be_focused()
    assert bank.get("/api/v2/teams/cards") == saved | {"description": "Debit and credit"}

    link(admin, "All teams").click()
    field(admin, "Dataset or job").fill("cards.payments")
    button(admin, "Look up").click()
    admin.locator(".properties").get_by_role("link", name="cards", exact=True).click()
    button(admin, "Remove cards").click()
    button(admin, "Yes, remove").click()
    expect(table(admin, "Teams").get_by_role("link")).to_have_text(["core", "finance"])


def test_saving_a_team_does_not_undo_someone_elses_change(admin, bank):
    visit(admin, "team", name="core")
    button(admin, "Edit the team").click()
    field(admin, "Description").fill("Mine")
    add_team(bank, "core", description="Theirs")
    button(admin, "Save the team").click()
    expect(admin.get_by_role("alert")).to_contain_text("changed this team meanwhile")
    expect(field(admin, "Description")).to_have_value("Mine")
    assert bank.get("/api/v2/teams/core")["description"] == "Theirs"


def test_a_rule_gives_an_owner_and_the_dataset_says_where_it_came_from(admin, axe):
    visit(admin, "ownership")
    expect(admin.get_by_text("No rules yet")).to_be_visible()
    expect(table(admin, "Without an owner")).to_contain_text("raw.clicks")
    press(admin, "New rule")
    type_text(admin, "raw\t\traw.*\t\tingestion")
    press(admin, "Save the rule")
    expect(table(admin, "Rules")).to_contain_text("raw.*ingestion")
    expect(table(admin, "Without an owner")).not_to_contain_text("raw.clicks")
    button(admin, "Edit raw").click()
    field(admin, "Owners").fill("ingestion\nann")
    assert findings(admin, axe) == []
    button(admin, "Save the rule").click()
    expect(table(admin, "Rules")).to_contain_text("ingestion, ann")

    visit(admin, "dataset", node="raw.clicks")
    expect(admin.get_by_text("From the rule raw")).to_have_count(2)
    visit(admin, "ownership")
    button(admin, "Remove raw").click()
    button(admin, "Yes, remove").click()
    expect(table(admin, "Without an owner")).to_contain_text("raw.clicks")


def test_an_editor_adds_and_tests_a_channel_whose_url_stays_secret(
    browser, bank, tokens, hook, axe
):
    with visitor(browser, bank, tokens["editor"]) as page:
        visit(page, "team", name="finance")
        expect(button(page, "Edit the team")).to_have_count(0)
        expect(table(page, "Members")).to_contain_text("viewerTokenviewer")
        press(page, "New channel")
        type_text(page, "chat\t\thttp://127.0.0.1:1/not-allowed\n")
        expect(page.get_by_role("alert")).to_contain_text("allowed_hosts")
        field(page, "Webhook URL").fill(hook.url + SECRET_PATH)
        press(page, "Save the channel")
        press(page, "Send a test to chat")
        expect(page.get_by_text("The test message to chat was delivered.")).to_be_focused()
        assert [request.path for request in hook.requests] == [SECRET_PATH]
        expect(table(page, "Channels")).to_contain_text(f"{hook.url}/…")

        button(page, "Edit chat").click()
        expect(field(page, "Webhook URL")).to_have_value("")
        assert SECRET_PATH not in page.content()
        assert findings(page, axe) == []
        field(page, "Webhook URL").fill(f"{hook.url}/gone")
        button(page, "Save the channel").click()
        expect(page.get_by_text("Saved the channel chat")).to_be_visible()
        button(page, "Send a test to chat").click()
        expect(page.get_by_text("was not delivered")).to_contain_text("410")
        button(page, "Remove chat").click()
        button(page, "Yes, remove").click()
        expect(page.get_by_text("No channels yet")).to_be_visible()


def test_a_member_follows_a_table_and_is_told_of_a_restricted_cause(browser, bank, tokens, axe):
    with visitor(browser, bank, tokens["viewer"]) as page:
        visit(page, "dataset", node="finance.revenue")
        button(page, "Follow").dblclick()
        expect(button(page, "Unfollow")).to_be_visible()
        load(
            bank,
            load_customers(int((datetime.now(UTC) - e.EPOCH).total_seconds()) - 3600, end="FAIL"),
        )
        eventually(lambda: is_told(bank, "finance"), 60)

        link(page, "See your notifications").click()
        expect(table(page, "Follows")).to_contain_text("finance.revenueYou")
        expect(table(page, "Messages")).to_contain_text("Restricted (core)")
        assert "core.load" not in page.content()
        assert findings(page, axe) == []
        press(page, "Unfollow")
        expect(page.get_by_text("No table is followed")).to_be_visible()


def test_an_editor_follows_a_table_for_the_team(browser, bank, tokens):
    with visitor(browser, bank, tokens["editor"]) as page:
        visit(page, "notifications", team="finance")
        press(page, "Follow a table")
        page.keyboard.type("finance.costs\n")
        expect(table(page, "Follows")).to_contain_text("finance.costsfinanceThe team's channels")
        button(page, "Unfollow").click()
        expect(page.get_by_text("No table is followed")).to_be_visible()


@pytest.mark.parametrize("who", ["reader", "viewer"])
def test_controls_that_someone_may_not_use_are_absent_and_nothing_is_refused(
    browser, bank, tokens, who
):
    with visitor(browser, bank, tokens[who]) as page:
        refused = []
        page.on("response", lambda one: one.status >= 400 and refused.append(one.url))
        for path, query in {
            "teams": {},
            "team": {"name": "finance"},
            "notifications": {"team": "finance"},
        }.items():
            visit(page, path, **query)
            expect(page.locator("main")).to_contain_text("can change")
            expect(page.locator("main button:not([type=submit])")).to_have_count(0)
        for path in ("ownership", "connectors", "names"):
            visit(page, path)
            explained = page.get_by_text("This page covers the data of all teams")
            expect(explained).to_have_count(int(who == "viewer"))
            expect(button(page, "New rule")).to_have_count(0)
        expect(link(page, "Connectors")).to_have_count(int(who == "reader"))
        assert refused == []
