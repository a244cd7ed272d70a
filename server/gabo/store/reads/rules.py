"""Reads the rules in force, which all servers on a database share."""

from dataclasses import replace

import msgspec

from gabo.core.rules.identity import Identity
from gabo.core.rules.stored import RulesInForce, StoredValue, combine
from gabo.store.database import Connection, Database
from gabo.store.named_sql import load_queries
from gabo.store.reads.addresses import with_proved_addresses

_SQL = load_queries(__file__)
_KEPT_VERSIONS = 8
_NO_RULES = RulesInForce()
# A version is a hash of the stored entries, so it means the same rules in any database.
_by_version: dict[str, RulesInForce] = {}


async def current_identity(database: Database) -> Identity:
    """Return the identity rules in force, for a worker that holds no connection."""
    async with database.connection() as connection:
        return await read_identity(connection)


async def read_identity(connection: Connection) -> Identity:
    """Return the identity rules in force, with the addresses that events have proved."""
    return await with_proved_addresses(connection, (await read_rules(connection)).identity)


async def read_rules(connection: Connection) -> RulesInForce:
    """Return the rules as of the connection's snapshot. Unless they changed, it reads one row."""
    version = await connection.fetchval(_SQL["version"])
    if version is None:
        return _NO_RULES
    if rules := _by_version.get(version):
        return rules
    rows = await connection.fetch(_SQL["entries"])
    rules = combine(
        StoredValue(topic, name, msgspec.json.decode(value), author, at)
        for _, topic, name, value, author, at in rows
    )
    rules = replace(rules, version=rows[0]["version"] if rows else version)
    if len(_by_version) >= _KEPT_VERSIONS:
        _by_version.clear()
    if rows:
        _by_version[rows[0]["version"]] = rules
    return rules
