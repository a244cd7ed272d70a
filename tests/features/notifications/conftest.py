import pytest

from tests.support.alerts import NO_WORKER, alerting
from tests.support.scripted_server import mock_server
from tests.support.server import start_server

__all__ = ["alerting"]


@pytest.fixture
def hook():
    with mock_server() as running:
        yield running


@pytest.fixture
def rules(hook):
    return f"notifications: {{allowed_hosts: ['{hook.url}']}}\n"


@pytest.fixture
def server(database_url, rules):
    with start_server(database_url, rules + NO_WORKER) as running:
        yield running
