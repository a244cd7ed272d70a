from tests.support.server import run_cli


def test_a_dump_restores_into_a_new_data_folder(tmp_path):
    def tool(folder, *arguments):
        result = run_cli("postgres", "run", "--data-dir", folder, *arguments, cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        return result.stdout

    made = run_cli("token", "create", "kept", "--scope=read", "--data-dir", tmp_path / "old")
    assert made.returncode == 0, made.stderr
    tool("old", "pg_dump", "--format=custom", "--file=gabo.dump")
    tool("new", "pg_restore", "--dbname=postgres", "--single-transaction", "gabo.dump")
    assert "kept" in run_cli("token", "list", "--data-dir", tmp_path / "new").stdout


def test_it_is_refused_when_another_database_is_named(tmp_path):
    variables = {"GABO_DATABASE_URL": "postgresql://unused", "GABO_DATA_DIR": tmp_path}
    result = run_cli("postgres", "run", "pg_dump", env=variables)
    assert result.returncode == 1
    assert "GABO_DATABASE_URL is set" in result.stderr
