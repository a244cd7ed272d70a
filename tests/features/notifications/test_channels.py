import json

import pytest

from gabo.client import Client
from gabo.config.rules_file import parse_config
from gabo.core.access import Caller, Scope
from gabo.core.errors import ForbiddenError, GaboError, InvalidError
from gabo.core.names import Name
from gabo.features.notifications.follows import follow
from tests.support import events as e
from tests.support.alerts import HOUR, NO_WORKER
from tests.support.notifications import add_team, build_finance, client_with, load_customers
from tests.support.scripted_server import mock_server
from tests.support.server import start_server

SECRET_PATH = "/services/T0/B0/Xs3cr3tT0kenX"
MAIL = "email: {host: 127.0.0.1, from: gabo@bank.example, allowed_domains: bank.example}"


@pytest.fixture
def rules(hook):
    return f"notifications: {{allowed_hosts: ['{hook.url}'], {MAIL}}}\n"


@pytest.fixture
def server(database_url, rules):
    with start_server(database_url, rules + NO_WORKER) as running:
        add_team(running, "core", members=[{"token": "ed", "roles": ["editor"]}, {"token": "vi"}])
        add_team(running, "finance", members=[{"token": "fin"}])
        yield running


@pytest.fixture
def client(server):
    return Client(http=server.http)


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("https://hooks.chat.example/services/x", True),
        ("https://HOOKS.chat.example:443?x", True),
        ("https://a.b.bank.example/x", True),
        ("http://relay.example:8080/x", True),
        ("http://hooks.chat.example/x", False),
        ("https://hooks.chat.example:8443/x", False),
        ("https://hooks.chat.example.other.example/x", False),
        ("https://otherbank.example/x", False),
        ("https://*.bank.example/x", False),
        ("https://hooks.chat.example@other.example/x", False),
        ("https://other.example\\.bank.example/x", False),
        ("https://other.example#.bank.example", False),
        ("https://hooks.chat.example/x\n", False),
        ("hooks.chat.example/x", False),
    ],
)
def test_only_the_operators_hosts_are_allowed(url, allowed):
    hosts = "[hooks.chat.example, '*.bank.example', 'http://relay.example:8080/']"
    settings = parse_config(f"notifications: {{allowed_hosts: {hosts}}}").notifications
    if allowed:
        assert settings.check_url(url) is None
    else:
        with pytest.raises(InvalidError, match=r"may not call|should be an http"):
            settings.check_url(url)


@pytest.mark.parametrize(
    "address",
    [
        "a@other.example",
        "a@bank.example, b@other.example",
        "a@bank.example\r\nBcc: b@other.example",
        "b%other.example@bank.example",
        '"b@other.example"@bank.example',
    ],
)
def test_mail_goes_to_one_plain_address_in_an_allowed_domain(address):
    with pytest.raises(InvalidError, match=r"may not send|one e-mail address"):
        parse_config(f"notifications: {{{MAIL}}}").notifications.check_email(address)


@pytest.mark.parametrize(
    ("section", "cause"),
    [
        ("allowed_hosts: https://chat.example/hook", "without a path"),
        ("allowed_hosts: '*'", "without a path"),
        ("email: {host: a, from: a@b.example}", "allowed_domains"),
        (MAIL.replace("{", "{username: a, "), "both 'username' and 'password'"),
    ],
)
def test_a_wrong_section_is_refused_with_its_line(section, cause):
    with pytest.raises(InvalidError, match=f"settings:2.*{cause}"):
        parse_config(f"notifications:\n  {section}")


async def test_a_url_is_never_shown_logged_or_exported(alerting, client, hook, rules, capfd):
    server, alerting.notifications = alerting.server, parse_config(rules).notifications
    hook.answer = lambda _: (404, f"no {SECRET_PATH} or Xs3cr3tT0kenX")
    client.set_channel("core", "chat", "slack", hook.url + SECRET_PATH)
    alerting.post(*e.whole_run("core.<!channel>", end="FAIL"))
    await alerting.at(HOUR)
    [channel] = client.channels().channels
    assert (channel.address, channel.pending) == (f"{hook.url}/…", 1)
    assert channel.error.startswith("HTTP 404")
    assert hook.requests[0].json["text"] == "Run failed: core.&lt;!channel&gt;"
    assert b"<" not in hook.requests[0].body
    exported = server.cli("export").stdout
    assert "core/chat" in exported
    shown = [channel, client.test_channel("core", "chat"), client.notifications(team="core")]
    assert "s3cr3t" not in repr([shown, exported, capfd.readouterr()])

    hook.answer = lambda _: 200
    client.set_channel("core", "chat", "slack", f"{hook.url}/new")
    await alerting.at(HOUR + 1)
    [sent] = client.notifications(team="core").notifications
    assert [(it.channel, it.state) for it in sent.deliveries] == [("core/chat", "delivered")]


async def test_a_redirect_or_a_host_that_is_no_longer_allowed_is_not_called(alerting, client, hook):
    with mock_server() as other:
        with pytest.raises(GaboError, match="allowed_hosts"):
            client.set_channel("core", "hook", "webhook", other.url)
        client.set_channel("core", "hook", "webhook", hook.url)
        hook.answer = lambda _: (307, {}, {"Location": other.url})
        assert "redirects are not followed" in client.test_channel("core", "hook").error
        alerting.post(*load_customers(0, end="FAIL"))
        await alerting.at(HOUR)  # by rules that allow no host
    assert (len(hook.requests), other.requests) == (1, [])
    assert "may not call" in client.channels().channels[0].error
    client.remove_channel("core", "hook")
    await alerting.at(2 * HOUR)
    assert client.notifications(team="core").notifications[0].deliveries[0].state == "given_up"


async def test_only_a_teams_editors_change_its_channels(server, database, hook):
    editor, viewer = [await client_with(server, database, it, "ingest") for it in ("ed", "vi")]
    editor.set_channel("core", "hook", "webhook", hook.url, secret="0123456789abcdef")
    assert editor.test_channel("core", "hook").delivered
    assert hook.requests[0].headers["webhook-signature"].startswith("v1,")
    assert [it.name for it in viewer.channels().channels] == ["hook"]
    for refused in (
        lambda: editor.set_channel("finance", "hook", "webhook", hook.url),
        lambda: editor.channels("finance"),
        lambda: editor.notifications(team="finance"),
        lambda: editor.follows(everyone=True),
        lambda: viewer.test_channel("core", "hook"),
        lambda: viewer.remove_channel("core", "hook"),
    ):
        with pytest.raises(GaboError, match=r"may not|not a member|needs the"):
            refused()


async def test_a_reader_follows_a_table_and_a_member_sees_only_its_own(alerting, database):
    reader = await client_with(alerting.server, database, "reader", "read")
    member = await client_with(alerting.server, database, "fin", "ingest")
    alerting.post(*load_customers(0), *build_finance(10))
    reader.follow("finance.revenue")
    member.follow("finance.costs")
    with pytest.raises(GaboError, match="only to the address that they sign in with"):
        reader.follow("finance.revenue", email="boss@bank.example")
    with pytest.raises(GaboError, match="needs the role editor"):
        reader.follow("finance.revenue", team="core")
    with pytest.raises(GaboError):
        member.follow("core.customers")
    alerting.post(*load_customers(HOUR, end="FAIL"))
    await alerting.at(2 * HOUR)

    [sent] = reader.notifications().notifications
    assert (sent.recipient, sent.data.name) == ("token:reader", "core.load")
    assert sent.data.downstream.datasets == [it.dataset for it in reader.follows().follows]
    heard = member.notifications().notifications
    assert sorted(it.recipient for it in heard) == ["team:finance", "token:fin"]
    assert "core.load" not in repr(heard)
    reader.unfollow("finance.revenue")
    Client(http=alerting.server.http).remove_follower("token:fin")
    assert alerting.server.get("/api/v2/follows", everyone=True) == {"follows": []}


async def test_a_person_may_have_mail_sent_only_to_their_own_address(database, rules):
    settings, table = parse_config(rules).notifications, Name("db", "orders").id
    ann = Caller("Ann@bank.example", frozenset({Scope.READ}), groups=frozenset())
    async with database.connection() as connection:
        await follow(connection, ann, settings, table, None, "ann@bank.example")
        with pytest.raises(ForbiddenError):
            await follow(connection, ann, settings, table, None, "bob@bank.example")
        assert await connection.fetchval("SELECT email FROM follow") == "ann@bank.example"


def test_the_command_sets_and_tests_a_channel(server, hook):
    def run(*arguments):
        return server.cli("notifications", *arguments)

    assert run("set-channel", "core", "chat", "--slack", hook.url + SECRET_PATH).returncode == 0
    assert "was delivered" in run("test", "core", "chat").stdout
    assert json.loads(run("channels", "--format", "json").stdout)["channels"][0]["kind"] == "slack"
    hook.answer = lambda _: 403
    failed = run("test", "core", "chat")
    assert (failed.returncode, "HTTP 403" in failed.stderr) == (1, True)
