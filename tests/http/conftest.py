import pytest

from tests.support.server import start_server


@pytest.fixture(scope="module")
def gabo(new_database):
    """One server for a whole module."""
    with start_server(new_database()) as running:
        yield running
