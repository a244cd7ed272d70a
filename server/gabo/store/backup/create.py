"""Back up every table from one snapshot, while servers go on writing."""

from contextlib import closing
from typing import IO

import asyncpg
from sqlmodel import SQLModel

import gabo.store.tables  # noqa: F401
from gabo.core.errors import GaboError
from gabo.store.backup.archive import ArchiveWriter, Manifest, Table
from gabo.store.migrate import MIGRATION_LOCK, applied_revisions, check_known, connected
from gabo.store.named_sql import load_queries

_SQL = load_queries(__file__)


async def create_backup(url: str, file: IO[bytes]) -> Manifest:
    """Write a backup. It never migrates, so a new Gabo can back up before it upgrades."""
    applied = await applied_revisions(url)
    if not applied:
        raise GaboError("the database has no tables of Gabo's: there is nothing to back up")
    check_known(applied, "the database")
    try:
        async with connected(url) as guard, guard.transaction(), connected(url) as connection:
            # Blocks migrations and a replay's swap. The lock needs a connection of its own, or the
            # snapshot would be taken before the wait for it.
            await guard.execute(_SQL["begin"])
            await guard.execute("SELECT pg_advisory_xact_lock_shared($1)", MIGRATION_LOCK)
            # A restored database has no triggers to keep `access_change` true, so it starts empty.
            wanted = sorted(SQLModel.metadata.tables.keys() - {"access_change"})
            names = await guard.fetch(_SQL["present"], wanted)
            async with connection.transaction(isolation="repeatable_read", readonly=True):
                return await _copy(connection, [name for (name,) in names], file)
    except (asyncpg.PostgresError, asyncpg.InterfaceError) as error:
        raise GaboError(f"the backup failed: {error}") from error


async def _copy(connection: "asyncpg.Connection", names: list[str], file: IO[bytes]) -> Manifest:
    await connection.execute(_SQL["begin"])
    await connection.execute(f"LOCK TABLE {', '.join(names)} IN ACCESS SHARE MODE")
    [(revision, taken_at, entries)] = await connection.fetch(_SQL["state"])
    tables = []
    for name in names:
        columns = dict(map(tuple, await connection.fetch(_SQL["columns"], name)))
        counters = {column: last for column, last in columns.items() if last}
        tables.append(Table(name, list(columns), counters))
    manifest = Manifest(revision, taken_at, entries, tables)
    with closing(ArchiveWriter(file, manifest)) as archive:

        async def write(data: bytes) -> None:
            archive.write(data)

        for table in tables:
            await connection.copy_from_table(
                table.name, output=write, columns=table.columns, format="binary"
            )
            archive.end_table()
    return manifest
