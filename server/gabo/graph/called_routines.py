"""Finds the scanned or imported definitions of the routines that a job's SQL calls."""

import re
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from gabo.core.names import normalize_namespace
from gabo.core.projection.facets import text
from gabo.core.search_words import join_words
from gabo.core.sql.scripts.surroundings import ScannedSql, scanned_sql
from gabo.core.sql.tokens import RESERVED, word_set
from gabo.store.database import Connection
from gabo.store.named_sql import load_queries
from gabo.store.reads.facets import load_blobs
from gabo.store.reads.query_plans import fetch_with_plan

_SQL = load_queries(__file__)

_CALL = re.compile(
    r"""(\b(?:into|table|view|exists|function|procedure)\s+[\w."`\[\]]*?)?"""
    r"""(\.)?["`\[]?\b(\w++)["`\]]?\s*+\("""
)
_BEFORE_BRACKETS = RESERVED | word_set("any all filter over varchar decimal numeric")


class StoredRoutine(NamedTuple):
    sql: str
    dialect: str | None
    scan: ScannedSql

    def is_one_of(self, names: Collection[str]) -> bool:
        return any(name.rpartition(".")[2] in self.scan.defines for name in names)

    def is_in(self, namespaces: Collection[str]) -> bool:
        return normalize_namespace(self.scan.namespace) in map(normalize_namespace, namespaces)

    def may_be_in(self, namespaces: Collection[str]) -> bool:
        """Tell whether a job with datasets in these namespaces may call it.

        It does not if it uses another server of the same kind, and not this one.
        """
        own = normalize_namespace(self.scan.namespace)
        others = set(map(normalize_namespace, namespaces))
        return own in others or all(it.partition(":")[0] != own.partition(":")[0] for it in others)


def called_functions(sql: str) -> set[str]:
    """List the last parts of the names that may be calls of a user's own functions."""
    from sqlglot.parser import Parser

    return {
        name
        for defined, dot, name in _CALL.findall(sql[: sql.rfind("(") + 1].lower())
        if not defined
        and (dot or not (name in _BEFORE_BRACKETS or name.upper() in Parser.FUNCTIONS))
    }


async def find_routines(connection: Connection, names: Collection[str]) -> list[StoredRoutine]:
    """Load the SQL that defines routines with the same last parts as these names."""
    last_parts = {name.rpartition(".")[2] for name in names}
    words = " | ".join(f"'{word}'" for part in sorted(last_parts) if (word := join_words(part)))
    if not words:
        return []
    query = f"({words}) & (procedure | proc | function)"
    ids = [id_ for (id_,) in await fetch_with_plan(connection, "by_words", _SQL["scanned"], query)]
    blobs = await load_blobs(connection, ids)
    routines = []
    for facet in map(blobs.parsed, sorted(ids)):
        if (scan := scanned_sql(facet)) and not last_parts.isdisjoint(scan.defines):
            routines.append(StoredRoutine(text(facet, "query") or "", text(facet, "dialect"), scan))
    return routines


async def functions_reading(
    connection: Connection, nodes: Collection[int]
) -> defaultdict[int, set[str]]:
    """Map datasets to the last parts of the names of the scanned routines that read them."""
    rows = await connection.fetch(_SQL["functions_reading"], list(nodes))
    found = defaultdict[int, set[str]](set)
    if rows:
        blobs = await load_blobs(connection, (sql_id for _, sql_id in rows))
        for node, sql_id in rows:
            if scan := scanned_sql(blobs.parsed(sql_id)):
                found[node].update(scan.defines)
    return found
