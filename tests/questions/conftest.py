import pytest
from click.testing import CliRunner

from gabo.cli.main import gabo as commands
from tests.support.server import start_server


@pytest.fixture(scope="session")
def demo(new_database):
    """The demo as it is today, since causes are looked for in the days before now."""
    with start_server(new_database()) as server:
        assert server.cli("demo").returncode == 0
        yield server


@pytest.fixture(scope="session")
def ask():
    """Runs a command in this process, which spares each test Python's start."""

    def run(server, *arguments, **options):
        pointed = {"GABO_URL": server.url, "GABO_API_KEY": server.token, "NO_COLOR": None}
        runner = CliRunner(env=pointed | {"GABO_DATA_DIR": str(server.data_dir)})
        return runner.invoke(commands, list(map(str, arguments)), catch_exceptions=False, **options)

    return run
