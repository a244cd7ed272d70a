"""Loads the evidence on how jobs use columns: their reports, checked against their SQL."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from enum import Enum, auto
from typing import NamedTuple

from msgspec.structs import replace

from gabo.core.answers.nodes import Direction
from gabo.core.projection.extraction_error import extraction_error
from gabo.core.projection.run import Role
from gabo.core.projection.run_datasets import WriteStatus, write_status
from gabo.graph.edges import Edge, EdgeLoader
from gabo.graph.evidence import DIRECT, ColumnEdge, ColumnLineage, Reference, Step, UnlistedRead
from gabo.graph.folder_columns import through_folders
from gabo.graph.reconcile import ReportedEdge, RunEvidence, doubts_about, reconcile, reported_edges
from gabo.graph.run_facets import find_tested_columns, find_typed_views, find_unmapped_columns
from gabo.graph.run_sql import RunTable, analyse_runs, load_run_tables
from gabo.graph.table_walk import walk_tables
from gabo.graph.traverse import WalkLimits
from gabo.graph.unlisted import PossibleReader, PossibleReaders
from gabo.graph.vertex import Vertex
from gabo.store.named_sql import load_queries
from gabo.store.reads.run_facts import JobRun, load_job_runs

_SQL = load_queries(__file__)
_RENAME = Step(DIRECT, "IDENTITY", "renamed")
_LEGACY_STEPS = {"IDENTITY": (DIRECT, "IDENTITY"), "MASKED": (DIRECT, "TRANSFORMATION")}
_NESTED_VIEWS = WalkLimits(depth=10, nodes=1000)


class Evidence(Enum):
    """Which evidence a loader gives."""

    REPORTED = auto()
    """Only what producers reported, as Marquez answers. No SQL is read."""
    WRITTEN = auto()
    """Where the values in tables came from. A run that failed wrote none."""
    ATTEMPTED = auto()
    """What jobs need in order to run, so failed and unfinished runs count too."""


class _Task(NamedTuple):
    job: int
    run: int


class ColumnEdgeLoader:
    """Loads and caches column evidence by job. Make one for each request."""

    def __init__(self, tables: EdgeLoader, evidence: Evidence = Evidence.WRITTEN) -> None:
        self.tables, self._connection, self._evidence = tables, tables.connection, evidence
        self._of_job: dict[int, ColumnLineage] = {}
        self._possible_readers = PossibleReaders(self._connection, tables.time_range.since)
        self._of_run: dict[int, RunEvidence] = {}
        self._jobless: dict[int, ColumnLineage] = {}
        self._cited_by: dict[int, list[int]] = {}
        self._task_of: dict[int, _Task | None] = {}
        self._named_by_task: dict[_Task, list[Reference]] = {}

    async def into(self, nodes: Collection[int]) -> ColumnLineage:
        """Load all that is known about where the columns of these datasets come from."""
        targets = set(nodes)
        writers = {edge.job for edge in await self.tables.at_nodes(targets, Role.OUTPUT)}
        found = await self._combine(writers, targets)
        return found.where(lambda _, target: target in targets)

    async def out_of(self, nodes: Collection[int]) -> ColumnLineage:
        """Load all that is known about who uses the columns of these datasets, except SELECTs."""
        sources = set(nodes)
        if not sources:
            return ColumnLineage()
        jobs, targets = await self._using(sources)
        found = await self._combine(jobs, targets, await self._in_sql_alone(sources))
        found.references += await self._only_in_tasks(jobs, found)
        return found.where(lambda source, _: source in sources)

    async def unlisted_uses(self, nodes: Collection[int]) -> ColumnLineage:
        """Load the evidence of only those jobs that use these datasets without listing them."""
        sources = set(nodes)
        jobs, targets = await self._using_unlisted(sources)
        found = await self._combine(jobs, targets, await self._in_sql_alone(sources))
        return found.where(lambda source, _: source in sources)

    async def of_jobs(self, jobs: Collection[int]) -> ColumnLineage:
        return await self._combine(jobs, ())

    async def prepare(self, of_columns: set[int], whole: set[int]) -> None:
        """Load at once what `out_of` needs for some datasets, and `unlisted_uses` for others."""
        reads = await self.tables.at_nodes(of_columns | whole, Role.INPUT)
        await self.tables.of_jobs(read.job for read in reads if read.node in whole)
        await self._load_readers(of_columns | whole)
        jobs, targets = await self._using(of_columns)
        more_jobs, more_targets = await self._using_unlisted(whole)
        await self._load(jobs | more_jobs, targets | more_targets)
        await self._tasks_above(jobs)

    async def _using(self, sources: set[int]) -> tuple[set[int], set[int]]:
        """Find the jobs, and the written datasets, whose evidence may concern these datasets."""
        reads = await self.tables.at_nodes(sources, Role.INPUT)
        # An UPDATE may list its table as an output alone.
        targets = sources | {target for _, target in await self._citing(sources)}
        jobs = {edge.job for edge in await self.tables.at_nodes(targets, Role.OUTPUT)}
        return jobs | {edge.job for edge in reads if not edge.is_read}, targets

    async def _using_unlisted(self, sources: set[int]) -> tuple[set[int], set[int]]:
        listed = {(e.job, e.node) for e in await self.tables.at_nodes(sources, Role.INPUT)}
        pairs = await self._citing(sources)
        targets = {target for _, target in pairs}
        writers = defaultdict(set)
        for edge in await self.tables.at_nodes(targets, Role.OUTPUT):
            writers[edge.node].add(edge.job)
        jobs = {j for source, target in pairs for j in writers[target] if (j, source) not in listed}
        return jobs, targets

    async def _citing(self, sources: Collection[int]) -> list[tuple[int, int]]:
        if missing := [node for node in sources if node not in self._cited_by]:
            self._cited_by |= {node: [] for node in missing}
            for source, target in await self._connection.fetch(_SQL["citing"], missing):
                self._cited_by[source].append(target)
        return [(source, target) for source in sources for target in self._cited_by[source]]

    async def _in_sql_alone(self, sources: Collection[int]) -> ColumnLineage:
        """Analyse the jobs whose SQL may use these datasets though their events do not say so."""
        parts = []
        for _, key, node, name in await self._load_readers(sources):
            if run := self._of_run.get(key):
                parts += [reconcile(run), ColumnLineage(gaps=list(doubts_about(run, name, node)))]
        return ColumnLineage.combine(parts)

    async def _load_readers(self, sources: Collection[int]) -> list[PossibleReader]:
        if self._evidence is Evidence.REPORTED or self.tables.time_range.as_of:
            return []
        readers = await self._possible_readers.of(sources)
        job_of = {one.run: one.job for one in readers if one.run not in self._of_run}
        self._of_run |= await self._load_runs(job_of, await self.tables.of_jobs(job_of.values()))
        return readers

    async def _only_in_tasks(self, jobs: Collection[int], found: ColumnLineage) -> list[Reference]:
        """Find what the tasks above these pipelines name in statements that Trino did not report.

        A task's edges are hidden where its queries have them, but by default a SELECT is no query.
        """
        references = []
        for task, queries in sorted((await self._tasks_above(jobs)).items()):
            covered = {one.column for one in found.references if one.job in queries}
            own = self._named_by_task[task]
            references += [one for one in own if one.column not in covered and one.required]
        return references

    async def _tasks_above(self, jobs: Collection[int]) -> dict[_Task, set[int]]:
        """Group pipelines by the tasks that sent their queries, and load what those tasks name."""
        if self._evidence is not Evidence.ATTEMPTED:
            return {}
        if missing := [job for job in jobs if job not in self._task_of]:
            rows = await self._connection.fetch(_SQL["tasks_above"], missing)
            self._task_of |= dict.fromkeys(missing) | {row[0]: _Task(*row[1:]) for row in rows}
        queries = defaultdict(set)
        for job in jobs:
            if (task := self._task_of[job]) and task.job not in jobs:
                queries[task].add(job)
        job_of = {task.run: task.job for task in queries if task not in self._named_by_task}
        for key, run in (await self._load_runs(job_of, ())).items():
            self._named_by_task[_Task(run.job, key)] = reconcile(run).references
        return queries

    async def _combine(
        self, jobs: Collection[int], targets: Collection[int], *more: ColumnLineage
    ) -> ColumnLineage:
        await self._load(jobs, targets)
        parts = [self._jobless[node] for node in sorted(targets)]
        return ColumnLineage.combine([*parts, *(self._of_job[job] for job in sorted(jobs)), *more])

    async def _load(self, jobs: Collection[int], targets: Collection[int]) -> None:
        if missing := sorted(job for job in jobs if job not in self._of_job):
            await self._load_jobs(missing)
        if missing := sorted(node for node in targets if node not in self._jobless):
            await self._load_jobless(missing)

    async def _load_jobless(self, nodes: list[int]) -> None:
        """Load the lineage of dataset events, and an edge for each renamed column."""
        until = self.tables.time_range.until
        self._jobless |= {node: ColumnLineage() for node in nodes}
        rows = await self._connection.fetch(_SQL["jobless"], nodes, until)
        reports = await self._reports({mapping_id: at for _, mapping_id, at, _ in rows})
        for node, mapping_id, at, origin in rows:
            self._jobless[node].edges += reported_edges(
                reports[mapping_id], node, origin, at
            ).values()
            sources = sorted({row.source for row in reports[mapping_id]} - {node})
            self._jobless[node].unlisted_reads += [UnlistedRead(None, n, (node,)) for n in sources]
        if self._evidence is Evidence.REPORTED:
            return
        # A renamed column has the values of its old name, under which earlier jobs wrote it.
        for node, old, new, origin, at in await self._connection.fetch(
            _SQL["renames"], nodes, until
        ):
            if old.lower() != new.lower():
                ends = Vertex.field(node, old), Vertex.field(node, new)
                edge = ColumnEdge(
                    *ends, old, new, None, None, (_RENAME,), "parsed", False, origin, at
                )
                self._jobless[node].edges.append(edge)

    async def _load_jobs(self, jobs: list[int]) -> None:
        edges = await self.tables.of_jobs(jobs)
        job_of = await self.tables.runs_of_jobs(jobs)
        parts = defaultdict(list)
        self._of_run |= (runs := await self._load_runs(job_of, edges))
        for run in runs.values():
            parts[run.job].append(reconcile(run))
        implied = defaultdict(list)
        for edge in edges:
            if edge.through is not None and self._evidence is not Evidence.REPORTED:
                implied[edge.job].append(edge)
        for job in jobs:
            found = ColumnLineage.combine(parts[job])
            found = self._of_job[job] = through_folders(found, implied[job])
            newest_last = sorted(found.edges, key=lambda edge: edge.last_seen)
            found.edges = list({(e.source, e.target): e for e in newest_last}.values())

    async def _load_runs(
        self, job_of: Mapping[int, int], edges: Sequence[Edge]
    ) -> dict[int, RunEvidence]:
        if not job_of:
            return {}
        connection, as_of = self._connection, self.tables.time_range.as_of
        runs = await load_job_runs(connection, job_of)
        tables = await load_run_tables(connection, runs, hidden=self.tables.hidden)
        writes = self._writes_by_run(runs, job_of, tables, edges)
        if self._evidence is not Evidence.ATTEMPTED:
            runs = {key: run for key, run in runs.items() if writes[key]}
        reports = await self._reports(
            {w.mapping: w.last_seen for some in writes.values() for w in some if w.mapping}
        )
        checked = {} if self._evidence is Evidence.REPORTED else runs
        sql = await analyse_runs(connection, checked, tables, as_of)
        unexplained = {
            k: r for k, r in checked.items() if k not in sql or not sql[k].lineage.tables
        }
        unmapped = await find_unmapped_columns(connection, as_of, unexplained, writes, reports)
        views = await find_typed_views(connection, checked, writes)
        only_reading = {k: r for k, r in checked.items() if k not in sql and not writes[k]}
        tested = await find_tested_columns(connection, only_reading, tables)
        return {
            key: RunEvidence(
                job_of[key],
                tables[key],
                writes[key],
                reports,
                unmapped[key],
                sql.get(key),
                error.message if (error := extraction_error(run.facts)) else None,
                await self._behind_known_views(tables[key], writes[key], reports)
                if key in sql
                else (),
                views[key],
                tested[key],
                run.facts.from_spark,
            )
            for key, run in sorted(runs.items())
        }

    def _writes_by_run(
        self,
        runs: Mapping[int, JobRun],
        job_of: Mapping[int, int],
        tables: Mapping[int, list[RunTable]],
        edges: Iterable[Edge],
    ) -> defaultdict[int, list[Edge]]:
        """Choose the writes of each run that count.

        A completed run's lineage holds until the next run completes, unless it reported none.
        """
        by_name = defaultdict(list)
        for edge in edges:
            if edge.role == Role.OUTPUT and edge.through is None:
                by_name[edge.job, edge.name_id].append(edge)
        writes: defaultdict[int, list[Edge]] = defaultdict(list)
        for key, run in runs.items():
            for table in (table for table in tables[key] if table.role == Role.OUTPUT):
                of_job = by_name[job_of[key], table.name_id]
                own = [edge for edge in of_job if edge.run == key]
                # Where several runs wrote the table, only the newest has an edge of its own.
                others = [
                    replace(edge, run=key, mapping=table.mapping, sources=None)
                    for edge in sorted(of_job, key=lambda edge: edge.node != table.node)[:1]
                ]
                completed = [
                    e for e in of_job if e.run and e.run in runs and runs[e.run].facts.done
                ]
                superseded = (
                    not run.facts.done
                    and not self.tables.time_range.since
                    and any(edge.mapping or not table.mapping for edge in completed)
                )
                failed = write_status(run.facts) is WriteStatus.FAILED
                if self._evidence is Evidence.ATTEMPTED or not (
                    superseded or (failed and self._evidence is Evidence.WRITTEN)
                ):
                    writes[key] += [replace(e, siblings_sources=frozenset()) for e in own or others]
        return writes

    async def _reports(self, mappings: dict[int, datetime]) -> defaultdict[int, list[ReportedEdge]]:
        reports = defaultdict(list)
        arguments = [*mappings], [*mappings.values()], self.tables.hidden
        for row in await self._connection.fetch(_SQL["reported"], *arguments) if mappings else ():
            step, legacy = Step(*row[4:8]), (row[8], row[9])
            if step.type is None and (kind := _LEGACY_STEPS.get((legacy[0] or "").upper())):
                step = Step(*kind, legacy[1] or None, step.masking)
            bare_name = row[10] and row[10].rpartition(".")[2].lower()
            reports[row[0]].append(ReportedEdge(row[1], row[2], row[3], step, legacy, bare_name))
        return reports

    async def _behind_known_views(
        self, tables: list[RunTable], writes: list[Edge], reports: Mapping[int, list[ReportedEdge]]
    ) -> set[int]:
        """Find the tables that the engine scanned behind views whose definitions are known."""
        rows = [row for write in writes for row in reports.get(write.mapping or 0, ())]
        scanned = {row.source for row in rows if row.target_column is None}
        if not (behind := scanned - {table.node for table in tables}):
            return set()
        views = [
            Vertex.dataset(t.node) for t in tables if t.role == Role.INPUT and t.node not in scanned
        ]
        upstream = await walk_tables(self.tables, views, Direction.UPSTREAM, _NESTED_VIEWS)
        # One view without a definition may be reading any of them.
        if not set(views) <= {hop.start for hop in upstream.followed}:
            return set()
        return {node for node in behind if Vertex.dataset(node) in upstream.distance}
