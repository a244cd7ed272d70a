"""The edges between columns at one moment, reported or parsed, and the writes that have none."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from gabo.core.projection.columns import columns_of
from gabo.core.projection.facets import blob_of, text
from gabo.core.projection.run import Role
from gabo.queries.catalog.facets import load_blobs
from gabo.queries.lineage.links import Link, Links
from gabo.queries.lineage.parsed import (
    DIRECT,
    INDIRECT,
    Ends,
    Line,
    Lines,
    Script,
    Step,
    joined,
    lines_of,
    parse,
)
from gabo.queries.lineage.runs import job_runs
from gabo.queries.lineage.vertex import Vertex
from gabo.queries.schemas import current_columns
from gabo.store.named_sql import beside

_SQL = beside(__file__)


@dataclass(frozen=True, slots=True)
class ColumnLink:
    """One job fills `target` from `source`. A dataset as target has its rows decided by it."""

    source: Vertex
    target: Vertex
    source_name: str
    target_name: str | None
    job: int | None
    run: int | None
    steps: tuple[Step, ...]
    evidence: Literal["reported", "parsed"]
    type_parsed: bool
    origin: str
    last_seen: datetime
    legacy: tuple[str | None, str | None]
    """The deprecated `transformationType` and `transformationDescription`."""

    @property
    def direct(self) -> bool:
        """Whether values flow. An edge of unknown type counts as direct."""
        return any(step.type != INDIRECT for step in self.steps)

    @property
    def main_step(self) -> Step:
        """The step that lets the most through."""
        return min(self.steps, key=lambda s: (s.type == INDIRECT, s.masking, s.type != DIRECT))

    @property
    def masking(self) -> bool:
        return self.main_step.masking


class Gap(NamedTuple):
    """A job writes `target`, and it is not known which columns of `source` it uses."""

    job: int
    source: int
    target: int


@dataclass(slots=True)
class ColumnLineage:
    edges: list[ColumnLink] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)


class _Table(NamedTuple):
    role: str
    node: int
    name: str
    schema: int | None


class ColumnLinks:
    """Reads column lineage one written dataset at a time, each once. It lives for one question."""

    def __init__(self, links: Links, *, parse_sql: bool = True) -> None:
        self.links, self._connection, self._parse_sql = links, links.connection, parse_sql
        self._into: dict[int, ColumnLineage] = {}

    async def into(self, nodes: Collection[int]) -> ColumnLineage:
        """All that is known about where the columns of these datasets come from."""
        if missing := [node for node in nodes if node not in self._into]:
            await self._load(missing)
        parts = [self._into[node] for node in sorted(set(nodes))]
        return ColumnLineage(
            [edge for part in parts for edge in part.edges],
            [gap for part in parts for gap in part.gaps],
        )

    async def out_of(self, nodes: Collection[int]) -> ColumnLineage:
        """All that is known about where the columns of these datasets go."""
        sources = set(nodes)
        if not sources:
            return ColumnLineage()
        readers = await self.links.at_nodes(sources, Role.INPUT)
        writes = await self.links.of_jobs((x.job for x in readers if not x.is_read), Role.OUTPUT)
        cited = await self._connection.fetch(_SQL["citing"], list(sources))
        # An UPDATE may name its table as an output alone.
        targets = {*sources, *(link.node for link in writes), *(node for (node,) in cited)}
        found = await self.into(targets)
        return ColumnLineage(
            [edge for edge in found.edges if edge.source.id in sources],
            [gap for gap in found.gaps if gap.source in sources],
        )

    async def _load(self, nodes: list[int]) -> None:
        self._into |= {node: ColumnLineage() for node in nodes}
        wanted, until = set(nodes), self.links.moment.until
        jobs = sorted({link.job for link in await self.links.at_nodes(nodes, Role.OUTPUT)})
        writes = [x for x in await self.links.of_jobs(jobs, Role.OUTPUT) if x.node in wanted]
        if not self.links.moment.since:
            writes = _standing(writes)
        jobless = await self._connection.fetch(_SQL["jobless"], nodes, until)
        reported = await self._reported(
            {link.mapping: link.last_seen for link in writes if link.mapping}
            | {mapping: at for _, mapping, at, _ in jobless}
        )
        tables = await self._tables({link.run for link in writes if link.run})
        parsed = await self._parsed(writes, tables) if self._parse_sql else {}

        edges: dict[tuple[int | None, Vertex, Vertex], ColumnLink] = {}
        gaps: set[Gap] = set()
        for node, mapping, at, origin in jobless:
            for line in joined(reported[mapping], Lines(), False):
                edge = _edge(line, node, None, None, origin, at)
                edges[None, edge.source, edge.target] = edge
        for write in sorted(writes, key=lambda link: (link.last_seen, link.name_id)):
            report = reported[write.mapping or 0]
            from_sql, whole = parsed.get(write, (Lines(), False))
            lines = [x for x in joined(report, from_sql, whole) if write.takes(x.ends.source)]
            for line in lines:
                edge = _edge(line, write.node, write.job, write.run, write.origin, write.last_seen)
                edges[write.job, edge.source, edge.target] = edge
            if not whole:
                inputs = {t.node for t in tables[write.run or 0] if t.role == Role.INPUT}
                unknown = inputs - {ends.source for ends in report}
                gaps.update(Gap(write.job, n, write.node) for n in unknown if write.takes(n))
        for edge in edges.values():
            self._into[edge.target.id].edges.append(edge)
        for gap in sorted(gaps):
            self._into[gap.target].gaps.append(gap)

    async def _reported(self, mappings: dict[int, datetime]) -> defaultdict[int, Lines]:
        reported: defaultdict[int, Lines] = defaultdict(Lines)
        for row in await self._connection.fetch(_SQL["lines"], [*mappings], [*mappings.values()]):
            line = reported[row[0]].add(Ends(*row[1:4]), "reported", Step(*row[4:8]))
            line.legacy = row[8], row[9]
        return reported

    async def _tables(self, runs: set[int]) -> defaultdict[int, list[_Table]]:
        tables = defaultdict(list)
        for key, *table in await self._connection.fetch(_SQL["run_tables"], list(runs)):
            tables[key].append(_Table(*table))
        return tables

    async def _parsed(
        self, writes: list[Link], tables: dict[int, list[_Table]]
    ) -> dict[Link, tuple[Lines, bool]]:
        """What each write's own run said in SQL. A pipeline's pattern has lost its literals."""
        connection = self._connection
        runs = await job_runs(connection, tables)
        sql = {k: id_ for k, run in runs.items() if (id_ := blob_of(run.facts.job_facets, "sql"))}
        if not sql:
            return {}
        used = [table for key in sql for table in tables[key]]
        blobs = await load_blobs(connection, [*sql.values(), *(table.schema for table in used)])
        known = await current_columns(connection, {t.node for t in used}, self.links.moment.as_of)

        def columns(table: _Table) -> tuple[str, ...]:
            # An INSERT fills the columns that the table had then, which its own event lists.
            own = columns_of(blobs.parsed(table.schema)) if table.role == Role.OUTPUT else []
            return tuple(column.name for column in own or known[table.node])

        parsed = {}
        for write in writes:
            if write.run not in sql or not text(facet := blobs.parsed(sql[write.run]), "query"):
                continue
            of_run = tables[write.run]
            outputs = {table.name: table.node for table in of_run if table.role == Role.OUTPUT}
            inputs = {table.name: table.node for table in of_run if table.role == Role.INPUT}
            namespace = runs[write.run].facts.outputs[write.name_id].name.namespace
            script = Script(
                facet["query"],
                text(facet, "dialect") or namespace.partition(":")[0],
                # A table that is also read needs all its columns, not only those assigned.
                tuple({table.name: columns(table) for table in reversed(of_run)}.items()),
                next(iter(outputs)) if len(set(outputs.values())) == 1 else None,
            )
            written = await parse(script)
            own = [table for table in written if outputs.get(table.table) == write.node]
            if not own and script.only_output and len(written) == 1:
                own = list(written)  # under a work name, as dbt writes
            if own:
                parsed[write] = lines_of(own[-1], outputs | inputs)
        return parsed


def _standing(writes: Iterable[Link]) -> list[Link]:
    """A completed run's mapping holds until the next completes. Its links come first."""
    chosen: dict[tuple[int, int], Link] = {}
    for write in writes:
        held = chosen.setdefault((write.job, write.name_id), write)
        if write.mapping and not held.mapping:
            chosen[write.job, write.name_id] = write
    return list(chosen.values())


def _edge(
    line: Line, node: int, job: int | None, run: int | None, origin: str, at: datetime
) -> ColumnLink:
    source, source_column, target_column = line.ends
    return ColumnLink(
        Vertex.field(source, source_column),
        Vertex.field(node, target_column),
        source_column,
        target_column,
        job,
        run,
        tuple(line.steps),
        line.evidence,
        line.type_parsed,
        origin,
        at,
        line.legacy,
    )


def spellings(edges: Iterable[ColumnLink]) -> dict[Vertex, str]:
    """The columns' names in the letter case that these edges give them."""
    names = {}
    for edge in edges:
        names[edge.source] = edge.source_name
        if edge.target_name:
            names[edge.target] = edge.target_name
    return names
