"""Checks one run's reported column lineage against its SQL, and finds what neither accounts for.

A report is evidence, not truth:

- Where it is partial, both count. Trino leaves out the second branch of a UNION in a subquery, and
  the SQL adds it.
- Where the SQL proves it wrong, the SQL wins and the reported edge is kept as `Refuted`. Airflow
  pairs `INSERT INTO t (b, a) SELECT x, y` with the table's own column order.
- An input that neither explains becomes a `Gap`.

Nothing here reads the database.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from gabo.core.answers.unknowns import UnknownKind
from gabo.core.names import Name
from gabo.core.projection.run import Role
from gabo.core.sql.results import (
    DIRECT_SUBTYPES,
    UNKNOWN_COLUMNS,
    ColumnReference,
    Reason,
    Subtype,
    TableLineage,
    Usage,
)
from gabo.core.sql.tokens import mentions
from gabo.graph.edges import Edge
from gabo.graph.evidence import (
    DIRECT,
    INDIRECT,
    ColumnEdge,
    ColumnLineage,
    Gap,
    Reference,
    Refuted,
    Step,
    UnlistedRead,
)
from gabo.graph.run_sql import RunSql, RunTable
from gabo.graph.vertex import Vertex

_KINDS = {
    Reason.DYNAMIC_SQL: UnknownKind.DYNAMIC_SQL,
    Reason.UNPARSED: UnknownKind.UNPARSED_SQL,
    Reason.UNSUPPORTED: UnknownKind.UNPARSED_SQL,
    Reason.TABLE_FUNCTION: UnknownKind.UNPARSED_SQL,
}
_MAINTENANCE_VERBS = ("ALTER TABLE", "ANALYZE", "OPTIMIZE", "VACUUM")
_READING_WORDS = ("update", "delete", "merge")
_MOST_NAMED = 5


class ReportedEdge(NamedTuple):
    """One row of a `columnLineage` or `lineage` facet."""

    source: int
    source_column: str
    target_column: str | None
    step: Step
    legacy: tuple[str | None, str | None]
    bare_name: str | None
    """The last part of the source's name, if no schema was ever sent for the source."""


@dataclass(frozen=True)
class RunEvidence:
    """Everything that one run tells about its use of columns."""

    job: int
    tables: Sequence[RunTable]
    writes: Sequence[Edge]
    reports: Mapping[int, Sequence[ReportedEdge]]
    """By mapping."""
    unmapped: Mapping[int, Sequence[str]]
    """The columns of each written dataset that its report does not mention."""
    sql: RunSql | None
    extraction_error: str | None
    behind_known_views: Collection[int]
    """Cited tables that the run reads through a view whose own lineage is known."""
    views: Mapping[int, str]
    """The outputs that store no rows, such as views and charts, each with its `datasetType`."""
    checked: Mapping[int, Collection[str]]
    """For a run that only tests data, the columns that it tested in each dataset."""
    from_spark: bool

    @cached_property
    def inputs(self) -> set[int]:
        return {table.node for table in self.tables if table.role == Role.INPUT}

    @cached_property
    def read_by_sql(self) -> set[int]:
        sql = self.sql
        return {sql.nodes[t] for t in sql.lineage.tables_read if t in sql.nodes} if sql else set()


def reported_edges(
    rows: Sequence[ReportedEdge], node: int, origin: str, at: datetime, write: Edge | None = None
) -> dict[tuple[Vertex, Vertex], ColumnEdge]:
    """Build one edge for each pair of columns in a report, whatever their letter case."""
    edges: dict[tuple[Vertex, Vertex], ColumnEdge] = {}
    for row in rows:
        ends = Vertex.field(row.source, row.source_column), Vertex.field(node, row.target_column)
        step = row.step
        if step.type is None and row.target_column is None:
            step = step._replace(type=INDIRECT)
        if known := edges.get(ends):
            edges[ends] = replace(known, steps=tuple(dict.fromkeys((*known.steps, step))))
        else:
            job, run = (write.job, write.run) if write else (None, None)
            names = row.source_column, row.target_column
            edges[ends] = ColumnEdge(
                *ends, *names, job, run, (step,), "reported", False, origin, at, row.legacy
            )
    return edges


def reconcile(run: RunEvidence) -> ColumnLineage:
    found = ColumnLineage()
    for write in run.writes:
        _Write(run, write, found).add_evidence()
    found.gaps += [
        Gap(run.job, node, None, UnknownKind.NO_COLUMN_LINEAGE)
        for node in sorted(run.inputs - run.read_by_sql - run.checked.keys())
        if not any(write.is_fed_by(node) for write in run.writes) and not _only_maintains(run)
    ]
    found.references = [
        Reference(run.job, Vertex.field(node, column), True, (), reaches_result=True)
        for node, columns in run.checked.items()
        for column in sorted(columns)
    ]
    found.views = set(run.views)
    found.saved_queries = {node for node, kind in run.views.items() if kind != "VIEW"}
    if sql := run.sql:
        found.references += list(dict.fromkeys(_references(run, sql)))
        outputs = (table for table in run.tables if table.role == Role.OUTPUT)
        found.views |= {t.node for t in outputs if Name("", t.sql_names[-1]).leaf in sql.views}
        found.gaps += _unparsed_edits(run, sql)
    cited = {edge.source.id for edge in found.edges}
    written = tuple(write.node for write in run.writes)
    found.unlisted_reads = [
        UnlistedRead(run.job, node, written)
        for node in sorted((cited | run.read_by_sql) - run.inputs - set(written))
    ]
    names = run.sql.nodes if run.sql else {table.name: table.node for table in run.tables}
    for name, node in names.items():
        if node in run.inputs or node in run.read_by_sql:
            found.gaps += doubts_about(run, name, node)
    return found


def doubts_about(run: RunEvidence, name: str, node: int) -> Iterator[Gap]:
    """Yield the gaps that unreadable SQL or an extraction error leave at one dataset."""
    doubts: list[tuple[UnknownKind, str, str | None]] = []
    for doubt in run.sql.lineage.uncertainties if run.sql else ():
        # A run that lists the table as an input has used it somewhere, perhaps under another name.
        unexplained = doubt.table is None and node in run.inputs - run.read_by_sql
        if unexplained or doubt.applies_to(name):
            kind = _KINDS.get(doubt.reason, UnknownKind.MISSING_SCHEMA)
            # A view follows a column that is renamed, though its SQL still has the old name.
            renamed = doubt.reason is Reason.COLUMN_NOT_IN_SCHEMA and run.sql and run.sql.views
            column = None if renamed else doubt.column and doubt.column.lower()
            doubts.append((kind, doubt.detail.rstrip("."), column))
    if run.sql and run.sql.nodes.get(name, node) not in (node, *run.inputs):
        detail = f"its SQL names {name}, which several namespaces have"
        doubts.append((UnknownKind.NO_COLUMN_LINEAGE, detail, None))
    # The producer's parser may fail on SQL that Gabo's reads.
    if run.extraction_error is not None and (doubts or not _sql_covers_run(run)):
        doubts = [(UnknownKind.EXTRACTION_ERROR, run.extraction_error, None)]
    targets: list[int | None] = [write.node for write in run.writes if write.is_fed_by(node)]
    for kind, detail, column in doubts:
        for target in targets or [None]:
            yield Gap(run.job, node, target, kind, detail, column, _is_refresh(run))


def _unparsed_edits(run: RunEvidence, sql: RunSql) -> Iterator[Gap]:
    """Yield a gap for each output that an unreadable statement may also read, as UPDATE does."""
    written = {write.node for write in run.writes} - run.inputs
    for doubt in sql.lineage.uncertainties:
        may_read = not doubt.sql or any(mentions(doubt.sql, word) for word in _READING_WORDS)
        if doubt.table is None and may_read and not _is_refresh(run):
            for name, node in sql.nodes.items():
                if node in written and doubt.applies_to(name):
                    kind = _KINDS.get(doubt.reason, UnknownKind.UNPARSED_SQL)
                    yield Gap(run.job, node, None, kind, doubt.detail.rstrip("."))


def _is_refresh(run: RunEvidence) -> bool:
    return run.sql is not None and run.sql.verbs == {"REFRESH MATERIALIZED VIEW"}


def _only_maintains(run: RunEvidence) -> bool:
    sql = run.sql
    return bool(sql and sql.verbs and all(v.startswith(_MAINTENANCE_VERBS) for v in sql.verbs))


def _sql_covers_run(run: RunEvidence) -> bool:
    return run.sql is not None and bool(run.read_by_sql) and not run.sql.lineage.uncertainties


def _references(run: RunEvidence, sql: RunSql) -> Iterator[Reference]:
    """Yield references to the tables that are read. A job does not depend on what it only fills."""
    listed = {id(own): write.node for write in run.writes if (own := _lineage_of(run, write))}
    targets: defaultdict[ColumnReference, list[int]] = defaultdict(list)
    needed, in_result = set(), set()
    for part in (*sql.lineage.tables, *sql.lineage.reads):
        target = listed.get(id(part))
        for one in part.referenced:
            targets[one] += [] if target is None else [target]
        needed |= {one for one in part.referenced if sql.nodes.get(one.table) != target}
        if target is None:
            in_result |= {(edge.source_table, edge.source_column) for edge in part.edges}
    filled = {write.node for write in run.writes}
    for one in sql.lineage.referenced:
        node = sql.nodes.get(one.table)
        if (
            node is not None
            and (node not in filled or one in needed)
            and one.column != UNKNOWN_COLUMNS
        ):
            yield Reference(
                run.job,
                Vertex.field(node, _path(one.column, one.field)),
                one.required,
                tuple(targets[one]),
                (one.table, one.column) in in_result,
                one.usage is Usage.BY_POSITION,
            )


def _lineage_of(run: RunEvidence, write: Edge) -> TableLineage | None:
    if run.sql is None:
        return None
    tables = run.sql.lineage.tables
    own = [table for table in tables if run.sql.nodes.get(table.table) == write.node]
    outputs = {table.node for table in run.tables if table.role == Role.OUTPUT}
    if not own and len(outputs) == len(tables) == 1:
        return tables[0]  # written under a work name, as dbt does
    return own[-1] if own else None


class _Write:
    """Combines the report and the SQL for one written dataset."""

    def __init__(self, run: RunEvidence, write: Edge, found: ColumnLineage) -> None:
        self._run, self._write, self._found = run, write, found
        self._rows = run.reports.get(write.mapping or 0, ())
        self._reported = reported_edges(
            self._rows, write.node, write.origin, write.last_seen, write
        )
        self._cited = {source.id for source, _ in self._reported}
        self._own = _lineage_of(run, write)
        self._unordered = self._cited & self._find_unordered()
        self._views = self._find_opaque_views()
        self._parsed = self._parsed_edges()
        self._sql_sources = {source.id for source, _ in self._parsed}

    def add_evidence(self) -> None:
        edges = dict(self._parsed)
        for ends, reported in self._reported.items():
            if parsed := self._parsed.get(ends):
                edges[ends] = _confirmed(reported, parsed)
            elif reason := self._refutation(reported):
                self._found.refuted.append(Refuted(reported, reason))
                self._found.gaps += self._never_named(reported)
            elif not self._is_only_a_scan(reported):
                edges[ends] = reported
        self._found.edges += [e for e in edges.values() if self._write.is_fed_by(e.source.id)]
        self._found.gaps += [gap for gap in self._gaps() if self._write.is_fed_by(gap.source)]

    def _parsed_edges(self) -> dict[tuple[Vertex, Vertex], ColumnEdge]:
        sql, write = self._run.sql, self._write
        if sql is None or self._own is None:
            return {}
        by_ends = defaultdict(list)
        for one in self._own.edges:
            node = sql.nodes.get(one.source_table)
            if node is not None and not (one.target_column and node in self._unordered):
                target = Vertex.field(write.node, one.target_column)
                by_ends[Vertex.field(node, one.source_column), target].append(one)
        return {
            ends: ColumnEdge(
                *ends,
                source_name=some[0].source_column,
                target_name=some[0].target_column,
                job=write.job,
                run=write.run,
                steps=_steps(*[(e.subtype, e.masking) for e in some]),
                evidence="parsed",
                type_parsed=False,
                origin=write.origin,
                last_seen=write.last_seen,
                source_fields=frozenset([_path(e.source_column, e.source_field) for e in some]),
            )
            for ends, some in by_ends.items()
        }

    def _find_unordered(self) -> set[int]:
        """Find the tables that a star pairs by position though their column order is not known.

        Trino lists an input's columns without types, and in no particular order.
        """
        sql = self._run.sql
        if sql is None or self._own is None:
            return set()
        by_position = {one.table for one in self._own.referenced if one.usage is Usage.BY_POSITION}
        nodes = {sql.nodes[name] for name in by_position if name in sql.nodes} - {self._write.node}
        nodes -= sql.in_order
        return {node for node in nodes if not any(column.type for column in sql.columns[node])}

    @property
    def _sql_is_proof(self) -> bool:
        """Whether the SQL itself does the write, and was understood with no doubt left."""
        sql = self._run.sql
        if sql is None or self._own is None or sql.only_selects or sql.lineage.uncertainties:
            return False
        return not self._unordered

    def _refutation(self, edge: ColumnEdge) -> str | None:
        sql = self._run.sql
        if sql is None or self._own is None:
            return None
        if edge.source.id not in self._run.read_by_sql and not sql.lineage.unparsed:
            name = next(row.bare_name for row in self._rows if row.source == edge.source.id)
            if name in sql.lineage.local_names and edge.target.column:
                return f"in the SQL, {name} is a CTE or an alias, not a table"
        # A source that the report never cites may be a view over the table that it does cite.
        if (
            self._sql_is_proof
            and edge.direct
            and edge.source.id in self._run.read_by_sql
            and self._sql_sources <= self._cited
            and edge.target.column in map(str.lower, self._own.columns)
            and not any(one.reads(edge.source) for one in self._parsed_into(edge.target))
        ):
            sources = {
                f"{one.source_table.rpartition('.')[2]}.{one.source_column}"
                for one in self._own.edges
                if (one.target_column or "").lower() == edge.target.column
            }
            named = _some_of(sorted(sources)) or "no column"
            return f"the SQL fills {edge.target_name} from {named}"
        return None

    def _never_named(self, edge: ColumnEdge) -> Iterator[Gap]:
        """Yield a gap if only the refuted edge says that a column is used at all.

        In Spark, the name in the SQL may be a temporary view over the table.
        """
        sql, source = self._run.sql, edge.source
        assert sql is not None
        names = [name for name, node in sql.nodes.items() if node == source.id]
        named = any(sql.lineage.references_to(name, source.column) for name in names)
        if self._run.from_spark and source.id in self._run.read_by_sql and not named:
            detail = f"it reports {edge.source_name} as a source, which its SQL never names"
            kind = UnknownKind.PARTIAL_COLUMN_LINEAGE
            yield Gap(self._run.job, source.id, self._write.node, kind, detail, source.column)

    def _parsed_into(self, target: Vertex) -> list[ColumnEdge]:
        return [edge for (_, end), edge in self._parsed.items() if end == target]

    def _is_only_a_scan(self, edge: ColumnEdge) -> bool:
        """Trino lists every column that it scanned as deciding the rows. The SQL tells better."""
        sql = self._run.sql
        if edge.target.column or edge.steps != (Step(INDIRECT),) or not (sql and self._own):
            return False
        if edge.source.id in self._run.behind_known_views:
            return True
        if self._views:
            return False
        names = [name for name, node in sql.nodes.items() if node == edge.source.id]
        return any(
            sql.lineage.references_to(name, edge.source.column)
            and not sql.lineage.uncertainties_about(name, edge.source.column)
            for name in names
        ) or (edge.source.id == self._write.node and not sql.lineage.uncertainties)

    def _find_opaque_views(self) -> list[str]:
        """Name the inputs that must be views, if the engine scanned unknown tables behind them."""
        run = self._run
        scanned = {source.id for source, target in self._reported if not target.column}
        hidden = scanned - run.inputs - run.read_by_sql - {self._write.node}
        if not hidden - set(run.behind_known_views):
            return []
        return [t.name for t in run.tables if t.role == Role.INPUT and t.node not in scanned]

    def _gaps(self) -> Iterator[Gap]:
        run, node = self._run, self._write.node
        # A script that writes several tables explains an input even if it feeds only another one.
        explained = run.read_by_sql if self._own else set()
        # So does the report on another output, if the one on this output is whole.
        whole = self._cited and not run.unmapped.get(node)
        reports = (run.reports.get(write.mapping or 0, ()) for write in run.writes if whole)
        elsewhere = {row.source for rows in reports for row in rows} - self._cited
        for source in sorted(run.inputs - explained - elsewhere):
            if source not in self._cited:
                doubted = run.sql and any(u.table is None for u in run.sql.lineage.uncertainties)
                refuted = any(one.edge.source.id == source for one in self._found.refuted)
                if not (
                    doubted or refuted or (source == node and (self._own or _only_maintains(run)))
                ):
                    yield Gap(run.job, source, node, UnknownKind.NO_COLUMN_LINEAGE)
            elif (left_out := run.unmapped.get(node)) and not self._own:
                detail = f"it does not say what fills {_some_of(left_out)}"
                yield Gap(run.job, source, node, UnknownKind.PARTIAL_COLUMN_LINEAGE, detail)
        if self._views:
            behind = self._cited - run.inputs - explained - {node, *run.behind_known_views}
            for source in sorted(behind):
                yield Gap(
                    run.job,
                    source,
                    node,
                    UnknownKind.VIEW_WITHOUT_DEFINITION,
                    _some_of(self._views),
                )
        if run.sql and run.sql.only_selects:
            yield from self._result_gaps(run.sql)

    def _result_gaps(self, sql: RunSql) -> Iterator[Gap]:
        """Yield the gaps where a SELECT's result is not what the job writes in the end."""
        written = {column.name.lower() for column in sql.columns.get(self._write.node, ())}
        for (source, target), edge in self._parsed.items() if written else ():
            if target.column and target.column not in written and source.id not in self._cited:
                detail = f"its SQL gives the column {edge.target_name}, which the output lacks"
                kind = UnknownKind.PARTIAL_COLUMN_LINEAGE
                yield Gap(self._run.job, source.id, self._write.node, kind, detail, source.column)


def _confirmed(reported: ColumnEdge, parsed: ColumnEdge) -> ColumnEdge:
    """Keep a reported edge that the SQL confirms, with the SQL's transformations if it has none."""
    fields = parsed.source_fields
    if any(step.type and step != Step(INDIRECT) for step in reported.steps):
        # The report may mention only that a column is a condition, and not that it is a value too.
        missing = () if reported.direct or not parsed.direct else parsed.steps
        return replace(reported, source_fields=fields, steps=reported.steps + missing)
    steps = parsed.steps
    if any(step.masking for step in reported.steps):
        steps = tuple(step._replace(masking=True) for step in steps)
    return replace(reported, source_fields=fields, steps=steps, type_parsed=True)


@lru_cache(maxsize=256)
def _steps(*ways: tuple[Subtype, bool]) -> tuple[Step, ...]:
    return tuple(
        Step(DIRECT if subtype in DIRECT_SUBTYPES else INDIRECT, subtype.value, None, masking)
        for subtype, masking in dict.fromkeys(ways)
    )


def _path(column: str, field: str) -> str:
    return (f"{column}.{field}" if field else column).lower()


def _some_of(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")
