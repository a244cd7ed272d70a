"""Runs the migrations on the database that GABO_DATABASE_URL names."""

import asyncio
import importlib
import os

import asyncpg
from alembic import context
from sqlalchemy import Connection, MetaData, NullPool
from sqlalchemy.ext.asyncio import create_async_engine

from gabo.store.migrate import VERSION_TABLE, asyncpg_url

MIGRATION_LOCK = 0x6761626D


def described_tables() -> MetaData | None:
    """Only `alembic revision --autogenerate` and `alembic check` need the models."""
    if context.config.cmd_opts is None:
        return None
    from sqlmodel import SQLModel

    importlib.import_module("gabo.store.tables")
    return SQLModel.metadata


def run_migrations(connection: Connection) -> None:
    # Whoever waited for the lock reads the version afterwards, and finds nothing left to do.
    connection.exec_driver_sql("SET LOCAL statement_timeout = 0")
    connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})")
    context.configure(connection, target_metadata=described_tables(), version_table=VERSION_TABLE)
    context.run_migrations()


async def main() -> None:
    url = asyncpg_url(os.environ.get("GABO_DATABASE_URL", ""))
    # asyncpg reads the URL itself, since SQLAlchemy would not understand sslmode.
    # Without its statement cache it names no prepared statement, which a pooler may not keep.
    engine = create_async_engine(
        "postgresql+asyncpg://",
        async_creator=lambda: asyncpg.connect(url, statement_cache_size=0),
        poolclass=NullPool,
        isolation_level="READ COMMITTED",
    )
    async with engine.begin() as connection:
        await connection.run_sync(run_migrations)


asyncio.run(main())
