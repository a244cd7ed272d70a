import asyncio
import subprocess
import sys

import pytest
from alembic.script import ScriptDirectory

from gabo.core.errors import GaboError
from gabo.store.migrate import VERSION_TABLE, check_server, migrate, migrations_folder, revisions
from tests.support.postgres import fetch
from tests.support.shared import REPOSITORY


def applied(url):
    return {row[0] for row in fetch(url, f"SELECT version_num FROM {VERSION_TABLE}")}


def test_the_revisions_read_as_text_are_those_that_alembic_sees():
    scripts = ScriptDirectory(str(migrations_folder()))
    known = {script.revision for script in scripts.walk_revisions()}
    assert revisions() == (known, {scripts.get_current_head()})


def test_the_models_describe_the_migrated_database(database_url, monkeypatch):
    monkeypatch.setenv("GABO_DATABASE_URL", database_url)
    check = subprocess.run(
        [sys.executable, "-m", "alembic", "check"], cwd=REPOSITORY, capture_output=True, text=True
    )
    assert check.returncode == 0, check.stdout + check.stderr


async def test_two_servers_may_migrate_at_once(empty_database_url):
    await asyncio.gather(migrate(empty_database_url), migrate(empty_database_url))
    assert applied(empty_database_url) == revisions()[1]


def test_migrating_leaves_alembic_and_sqlalchemy_out_of_the_process(empty_database_url):
    program = (
        "import asyncio, sys; from gabo.store.migrate import migrate;"
        "asyncio.run(migrate(sys.argv[1])); print({'alembic', 'sqlalchemy'} & set(sys.modules))"
    )
    url = empty_database_url.replace("postgresql://", "postgresql+asyncpg://")
    assert subprocess.check_output([sys.executable, "-c", program, url], text=True) == "set()\n"
    assert applied(empty_database_url) == revisions()[1]


async def test_a_newer_schema_is_refused(database_url):
    fetch(database_url, f"UPDATE {VERSION_TABLE} SET version_num = '9999'")
    with pytest.raises(GaboError, match="schema 9999, made by a newer Gabo"):
        await migrate(database_url.replace("postgresql://", "postgres://"))


async def test_a_failed_migration_says_why_and_changes_nothing(database_url):
    fetch(database_url, f"DROP TABLE {VERSION_TABLE}")
    with pytest.raises(GaboError, match=r"could not be migrated: .* already exists"):
        await migrate(database_url)
    assert fetch(database_url, "SELECT to_regclass($1)", VERSION_TABLE)[0][0] is None


async def test_a_database_in_another_encoding_is_refused(databases):
    url = databases.create("ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0")
    with pytest.raises(GaboError, match="encoding is LATIN1"):
        await migrate(url)


def test_an_old_postgres_is_refused():
    check_server(14, "UTF8")
    with pytest.raises(GaboError, match="14 or later, but this is 13"):
        check_server(13, "UTF8")


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("mysql://gabo:hunter2@127.0.0.1/gabo", "must look like postgresql://"),
        ("postgresql://gabo:hunter2@127.0.0.1:port/gabo", "check the port"),
        ("postgresql://gabo:hunter2@127.0.0.1:1/gabo?sslmode=sure", "sslmode"),
    ],
)
async def test_a_wrong_url_is_explained_without_its_password(url, cause):
    with pytest.raises(GaboError, match=cause) as raised:
        await migrate(url)
    assert "hunter2" not in str(raised.value)


async def test_a_missing_database_is_named(databases):
    databases.drop(url := databases.create())
    with pytest.raises(GaboError, match=r"cannot connect to PostgreSQL at .* does not exist"):
        await migrate(url)
