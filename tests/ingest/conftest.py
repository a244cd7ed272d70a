import pytest

from tests.support.lineage import Lineage


@pytest.fixture
def lineage(database):
    return Lineage(database)
