import json

import pytest

from gabo.core.config import parse_config
from tests.ingest.test_identity import BANK_RULES
from tests.support.server import start_server
from tests.watch.watching import Watching

NO_WORKER = "alerts: {enabled: false}\n"


@pytest.fixture(scope="session")
def bank_events(shared):
    files = [shared / "events" / f"{name}.jsonl" for name in ("airflow", "dbt", "trino")]
    return [json.loads(line) for file in files for line in file.read_text().splitlines()]


@pytest.fixture
def server(database_url):
    """Tests evaluate alerts themselves, by a clock of their own."""
    with start_server(database_url, BANK_RULES + NO_WORKER) as running:
        yield running


@pytest.fixture
def watching(server, database):
    return Watching(server, database, parse_config("").alerts)
