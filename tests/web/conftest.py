"""One Chromium and one loaded server for all browser tests."""

from pathlib import Path

import pytest

from tests.support.server import start_server
from tests.web import estates
from tests.web.browser import chromium, missing, visitor

AXE = Path(__file__).parents[2] / "web/node_modules/axe-core/axe.min.js"


# Playwright keeps an event loop running in this thread, which must end before other folders'
# asynchronous tests start. So it lives for a module, not for the session.
@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture(scope="session")
def shop(new_database):
    """The demo and some declarations, under a root path so that every test proves that too."""
    with start_server(new_database(), root_path="/gabo") as server:
        result = server.cli("demo")
        assert result.returncode == 0, result.stderr
        estates.declare(server)
        yield server


@pytest.fixture
def app(browser, shop):
    """An administrator's page on the shop."""
    with visitor(browser, shop, shop.token) as page:
        yield page


@pytest.fixture(scope="session")
def axe():
    if not AXE.exists():
        missing("axe-core is not installed: run `npm ci` in web/")
    return AXE.read_text(encoding="utf-8")
