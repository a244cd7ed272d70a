"""Works out where each column's values come from: other columns, a declared source, or unknown."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from gabo.core.answers.glossary import BreakKind
from gabo.core.answers.unknowns import UnknownKind
from gabo.core.events.times import TimeRange
from gabo.core.projection.run import Role, State
from gabo.graph.column_edges import ColumnEdgeLoader
from gabo.graph.edges import Edge, EdgeLoader
from gabo.graph.evidence import ColumnEdge, Gap
from gabo.graph.namesakes import Namesake, NamesakeLoader
from gabo.graph.traverse import Hop, WalkLimits, traverse
from gabo.graph.vertex import Vertex
from gabo.store.database import Connection
from gabo.store.reads import metadata
from gabo.store.reads.metadata import ALWAYS, SOURCE, UNLESS_WRITTEN
from gabo.store.reads.run_facts import load_job_runs, load_run_sql
from gabo.store.reads.schemas import current_columns

# A column that a partial report leaves out is reported as not mapped instead.
_PARTIAL = UnknownKind.PARTIAL_COLUMN_LINEAGE
_MOST_COLUMNS = 50_000
_CHANGES_NO_VALUES = re.compile(r"\b(create|alter|delete|truncate|analyze)\b", re.IGNORECASE)
_ADDS_VALUES = re.compile(
    r"\b(as|select|insert|update|merge|copy|load|call|exec|clone|external|external_location|using)\b",
    re.IGNORECASE,
)


class Break(NamedTuple):
    """Why a column cannot be traced further upstream."""

    kind: BreakKind
    job: int | None = None
    gaps: tuple[Gap, ...] = ()
    namesakes: tuple[Namesake, ...] = ()


@dataclass(frozen=True, slots=True)
class ColumnSource:
    edges: tuple[ColumnEdge, ...] = ()
    breaks: tuple[Break, ...] = ()
    is_source: bool = False


@dataclass(slots=True)
class TableWrites:
    """What is known of how one dataset is filled."""

    columns: set[str] = field(default_factory=set)
    sources: dict[Vertex, object] = field(default_factory=dict)
    """Whether the dataset, or each of its columns, was declared a source."""
    writes: dict[int, Edge] = field(default_factory=dict)
    """By job."""
    edges: defaultdict[Vertex, list[ColumnEdge]] = field(default_factory=lambda: defaultdict(list))
    """By target."""
    without_lineage: dict[int, list[Gap]] = field(default_factory=dict)
    """The writers whose column lineage is not known. One that lists no inputs has no gaps."""
    namesakes: list[Namesake] = field(default_factory=list)
    """Its probable namesakes that are written, or declared a source where it is not."""


class ColumnSources:
    """Loads and caches the sources of columns. Make one for each request."""

    def __init__(self, connection: Connection, time_range: TimeRange) -> None:
        self._connection = connection
        self._lineage = ColumnEdgeLoader(EdgeLoader(connection, time_range, reads=False))
        self._namesakes = NamesakeLoader(connection)
        self._sources: dict[Vertex, ColumnSource] = {}
        self.tables: dict[int, TableWrites] = {}

    def of(self, column: Vertex) -> ColumnSource:
        return self._sources.get(column, ColumnSource(breaks=(Break(BreakKind.LIMIT),)))

    async def load(self, columns: Iterable[Vertex]) -> None:
        """Load these columns and all that are upstream of them, up to 50,000."""
        await traverse(columns, self._load_level, WalkLimits(nodes=_MOST_COLUMNS))

    def hops_from(self, column: Vertex) -> list[Hop[Vertex, ColumnEdge]]:
        return [Hop(column, edge.source, edge) for edge in self.of(column).edges]

    async def _load_level(self, columns: list[Vertex]) -> list[Hop[Vertex, ColumnEdge]]:
        await self._load_tables({column.id for column in columns} - self.tables.keys())
        self._sources |= {
            column: _find_source(column, self.tables[column.id]) for column in columns
        }
        return [hop for column in columns for hop in self.hops_from(column)]

    async def _load_tables(self, nodes: set[int]) -> None:
        if not nodes:
            return
        loader, tables = self._lineage.tables, self.tables
        schemas = await current_columns(self._connection, nodes, loader.time_range.as_of)
        sources = await metadata.find_by_nodes(self._connection, nodes, SOURCE)
        for node in nodes:
            declared = {Vertex.field(node, "".join(s.address.key)): s.value for s in sources[node]}
            tables[node] = TableWrites({column.name.lower() for column in schemas[node]}, declared)
        jobs = {edge.job for edge in await loader.at_nodes(nodes, Role.OUTPUT)}
        reading = {edge.job for edge in await loader.of_jobs(jobs, Role.INPUT)}
        for write in await self._writes_with_values(jobs, nodes):
            tables[write.node].writes.setdefault(write.job, write)
        found = await self._lineage.into(nodes)
        for edge in found.edges:
            if edge.job is None or edge.job in tables[edge.target.id].writes:
                tables[edge.target.id].edges[edge.target].append(edge)
        for gap in found.gaps:
            if gap.job is None or gap.target is None or gap.source == gap.target:
                continue
            if gap.job in tables[gap.target].writes and gap.kind is not _PARTIAL:
                tables[gap.target].without_lineage.setdefault(gap.job, []).append(gap)
        for table in (tables[node] for node in nodes):
            mapped = {edge.job for edges in table.edges.values() for edge in edges}
            table.without_lineage |= {job: [] for job in table.writes.keys() - reading - mapped}
        await self._load_namesakes(nodes)

    async def _load_namesakes(self, nodes: set[int]) -> None:
        if not (namesakes := await self._namesakes.of(nodes)):
            return
        others = {one.target for one in namesakes}
        jobs = {edge.job for edge in await self._lineage.tables.at_nodes(others, Role.OUTPUT)}
        written = {write.node for write in await self._writes_with_values(jobs, others)}
        declared = await metadata.find_by_nodes(self._connection, others, SOURCE)
        for one in namesakes:
            table = self.tables[one.source]
            has_origin = table.sources or table.writes
            if one.target in written or (declared[one.target] and not has_origin):
                table.namesakes.append(one)

    async def _writes_with_values(self, jobs: set[int], nodes: set[int]) -> list[Edge]:
        """Load the writes that put values in these datasets. One that failed put none."""
        every = await self._lineage.tables.of_jobs(jobs, Role.OUTPUT)
        writes = [write for write in every if write.node in nodes]
        runs = await load_job_runs(self._connection, (write.run for write in writes))
        sql = await load_run_sql(self._connection, runs)
        failed = {
            key
            for key, run in runs.items()
            if run.facts.state in (State.FAILED, State.ABORTED) and not run.facts.streaming
        }
        return [
            write
            for write in writes
            if write.run not in failed and not _adds_no_values(sql.get(write.run, ""))
        ]


def _adds_no_values(sql: str) -> bool:
    """True for SQL that only creates an empty table, alters one or deletes rows."""
    return bool(_CHANGES_NO_VALUES.search(sql) and not _ADDS_VALUES.search(sql))


def _find_source(column: Vertex, table: TableWrites) -> ColumnSource:
    edges = _source_edges(column, table)
    declared = table.sources.get(column), table.sources.get(Vertex.dataset(column.id))
    if table.columns and column.column not in table.columns and not edges:
        return ColumnSource(breaks=(Break(BreakKind.UNKNOWN_COLUMN),))
    namesakes = tuple(one for one in table.namesakes if one.may_have(column.column))
    unwritten = not (table.writes or edges or namesakes)
    if ALWAYS in declared or (UNLESS_WRITTEN in declared and unwritten):
        return ColumnSource(is_source=True)
    described = any(edge.declared for edge in edges)
    breaks = [
        Break(BreakKind.NO_COLUMN_LINEAGE, job, tuple(gaps))
        for job, gaps in sorted(table.without_lineage.items())
        if all(edge.job != job for edge in edges) and (gaps or not described)
    ]
    if not edges and not breaks:
        breaks = [Break(BreakKind.NOT_MAPPED, job) for job in sorted(table.writes)]
    if namesakes:
        breaks.append(Break(BreakKind.PROBABLE_NAME, namesakes=namesakes))
    return ColumnSource(edges, tuple(breaks if edges or breaks else [Break(BreakKind.NO_ORIGIN)]))


def _source_edges(column: Vertex, table: TableWrites) -> tuple[ColumnEdge, ...]:
    """Choose the edges that a column's values come from.

    A column such as `CASE WHEN a THEN 1 END` has no direct edge, so its condition counts. For
    `count(*)` the columns of the GROUP BY count.
    """
    own = [edge for edge in table.edges[column] if edge.source != column]
    carrying = {edge.job for edge in own if edge.direct}
    chosen = [edge for edge in own if edge.direct or edge.job not in carrying]
    if not chosen and column.column in table.columns:
        chosen = [
            replace(edge, target=column)
            for edge in table.edges[Vertex.dataset(column.id)]
            if any(step.subtype == "GROUP_BY" for step in edge.steps)
        ]
    return tuple(sorted(chosen, key=lambda edge: (edge.source, edge.job or 0)))
