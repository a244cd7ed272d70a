"""Describes the column edges that have no description with the expressions in their runs' SQL."""

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache, partial

from msgspec.structs import replace

from gabo.core.names import Name
from gabo.graph.evidence import ColumnEdge
from gabo.graph.run_scripts import in_parser_thread, load_run_tables, load_scripts
from gabo.store.database import Connection
from gabo.store.reads.run_facts import load_job_runs
from gabo.store.reads.schemas import current_columns

_MOST_RUNS = 50
_LONGEST_SQL = 50_000
_LONGEST_TEXT = 1000


async def with_expressions(
    connection: Connection, edges: Sequence[ColumnEdge], as_of: datetime | None
) -> list[ColumnEdge]:
    """Return the edges, with expressions where the SQL shows them. The first 50 runs are read."""
    lacking = [edge for edge in edges if _lacks_expression(edge)]
    keys = list(dict.fromkeys(edge.run for edge in lacking if edge.run))[:_MOST_RUNS]
    if not keys:
        return list(edges)
    tables = await load_run_tables(connection, keys)
    scripts = await load_scripts(connection, await load_job_runs(connection, keys), tables)
    schemas = await current_columns(connection, {edge.target.id for edge in lacking}, as_of)

    def leaves(run: int, node: int) -> list[str]:
        names = (name for table in tables[run] if table.node == node for name in table.sql_names)
        return [Name("", name).leaf.lower() for name in names]

    async def describe(edge: ColumnEdge) -> ColumnEdge:
        script = scripts.get(edge.run or 0)
        if not script or len(script.sql) > _LONGEST_SQL or not _lacks_expression(edge):
            return edge
        columns = tuple(column.name for column in schemas[edge.target.id])
        texts: list[str] = []
        for table in dict.fromkeys(leaves(script.run, edge.target.id)):
            found = await in_parser_thread(
                partial(_find, script.sql, script.dialect, table, columns)
            )
            formulas = found.get(edge.target.column.lower(), {})
            for source in leaves(script.run, edge.source.id):
                texts += formulas.get((source, edge.source.column.lower()), ())
        text = "; ".join(dict.fromkeys(texts))
        text = text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"
        main = edge.main_step
        steps = (it._replace(description=text or None) if it is main else it for it in edge.steps)
        return replace(edge, steps=tuple(steps))

    return [await describe(edge) for edge in edges]


def _lacks_expression(edge: ColumnEdge) -> bool:
    step = edge.main_step
    return edge.direct and not step.description and step.subtype != "IDENTITY"


@lru_cache(maxsize=128)
def _find(
    sql: str, dialect: str | None, table: str, columns: tuple[str, ...]
) -> dict[str, dict[tuple[str, str], list[str]]]:
    # Imported on first use, to keep sqlglot out of the server's start.
    from gabo.core.sql.column_formulas import find_formulas

    return find_formulas(sql, dialect, table, columns)
