import json
from datetime import date

import pytest

from gabo.cli.demo import demo_events
from tests.ingest.test_identity import BANK_RULES
from tests.lineage.asking import load
from tests.support.server import start_server

READS_RULE = "reads:\n  - user: monitor\n    action: hide\n"
LAST_DEMO_DAY = date(2026, 3, 13)


@pytest.fixture(scope="session")
def bank(new_database, shared):
    with start_server(new_database(), BANK_RULES) as server:
        for producer in ("airflow", "dbt", "trino"):
            lines = (shared / "events" / f"{producer}.jsonl").read_text("utf-8").splitlines()
            load(server, map(json.loads, lines))
        yield server


@pytest.fixture(scope="session")
def demo(new_database):
    with start_server(new_database()) as server:
        load(server, demo_events(LAST_DEMO_DAY))
        yield server


@pytest.fixture(scope="module")
def gabo(new_database):
    """One server for a file's tests, each of which uses names of its own."""
    with start_server(new_database(), READS_RULE) as server:
        yield server
