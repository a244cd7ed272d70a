"""Loads the edges between jobs and datasets: today's, at a past time, or over a time range."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime

from asyncpg import Record
from msgspec import Struct
from msgspec.structs import replace

from gabo.core.events.times import END_OF_TIME, TODAY, TimeRange
from gabo.core.projection.run import Role
from gabo.graph.folders import Folders
from gabo.graph.vertex import Vertex
from gabo.store.database import Connection
from gabo.store.named_sql import load_queries
from gabo.store.reads.edge_runs import find_distinct_runs, find_edge_runs
from gabo.store.reads.run_facts import load_job_runs, load_run_sql

_SQL = load_queries(__file__)
_CREATES_VIEW = re.compile(r"\bcreate\s+(?:\w+\s+){0,4}view\b", re.IGNORECASE)


class Edge(Struct, frozen=True, gc=False):
    """A job reads or writes a dataset."""

    job: int
    node: int
    role: str
    is_read: bool
    """The job is a group of SELECTs."""
    origin: str
    first_seen: datetime
    last_seen: datetime
    mapping: int | None
    """For a write, the id of the column lineage that the run reported."""
    run: int | None
    """The key of the run that reported it. `at_nodes` may leave it out."""
    name_id: int
    """The id of the name that the run used for the dataset, which may have several."""
    sources: frozenset[int] | None = None
    """For a write with a `lineage` facet, the nodes that feed it. None means every input."""
    siblings_sources: frozenset[int] = frozenset()
    """For a write, the nodes that only the job's other runs read, to write other datasets."""
    through: int | None = None
    """If the job only uses this dataset as a part or a folder of another, that other node."""

    @property
    def source_and_target(self) -> tuple[Vertex, Vertex]:
        dataset, job = Vertex.dataset(self.node), Vertex.job(self.job)
        return (dataset, job) if self.role == Role.INPUT else (job, dataset)

    def is_fed_by(self, node: int) -> bool:
        return node not in self.siblings_sources if self.sources is None else node in self.sources


class EdgeLoader:
    """Loads the edges of one time range, and caches them. Make one for each request.

    With `reads=False`, the jobs that stand for SELECTs are left out. With `hidden=True`, edges
    to datasets that were deleted through the API are included. With `old_views=True`, a view
    that exists today counts even if it was created before the time range.
    """

    def __init__(
        self,
        connection: Connection,
        time_range: TimeRange = TODAY,
        *,
        reads: bool = True,
        hidden: bool = False,
        old_views: bool = False,
    ):
        self.connection, self.time_range, self._reads = connection, time_range, reads
        self.hidden, self._old_views = hidden, old_views
        self._folders = Folders(connection, time_range)
        self._of_job: dict[int, list[Edge]] = {}
        self._at_node: dict[tuple[int, str], list[Edge]] = {}
        self._job_families: dict[int, list[int]] = {}
        self._run_families: dict[int, dict[int, int]] = {}

    async def at_nodes(self, nodes: Collection[int], role: Role) -> list[Edge]:
        """Load the reads or the writes of these datasets, one edge for each job and dataset."""
        wanted = list(dict.fromkeys(nodes))
        if missing := [node for node in wanted if (node, role) not in self._at_node]:
            loaded = await self._load_at_nodes(missing, role)
            self._at_node |= {(node, role): [] for node in missing}
            for edge in loaded:
                self._at_node[edge.node, role].append(edge)
        return [edge for node in wanted for edge in self._at_node[node, role]]

    async def _load_at_nodes(self, nodes: Collection[int], role: Role) -> list[Edge]:
        await self._folders.load(nodes)
        nested = {other for node in nodes for other in self._folders.used_through(node, role)}
        arguments = list({*nodes, *nested}), role, self._reads
        if self.time_range == TODAY:
            rows = await self.connection.fetch(_SQL["live_at_nodes"], *arguments, self.hidden)
            # What feeds a write depends on the job's other runs, so writes are loaded by job.
            if role == Role.INPUT and not nested:
                return merge_edges(Edge(*row) for row in rows)
        else:
            until = self.time_range.until
            rows = await self.connection.fetch(_SQL["candidates"], *arguments, until)
        wanted = set(nodes)
        found = await self.of_jobs([row[0] for row in rows], role)
        return merge_edges(edge for edge in found if edge.node in wanted)

    async def of_jobs(self, jobs: Iterable[int], role: Role | None = None) -> list[Edge]:
        """Load the edges of these jobs, without merging them.

        A job has one edge for each name that it used for a dataset, and for each column mapping.
        Over a time range it has one for each distinct set of inputs and outputs that its runs had.
        """
        wanted = list(dict.fromkeys(jobs))
        if missing := [job for job in wanted if job not in self._of_job]:
            loaded = await self._load(missing)
            await self._folders.load({edge.node for edge in loaded})
            by_job = defaultdict(list)
            for edge in loaded:
                by_job[edge.job].append(edge)
            self._of_job |= {job: _with_folders(by_job[job], self._folders) for job in missing}
        return [edge for job in wanted for edge in self._of_job[job] if role in (None, edge.role)]

    async def runs_of_jobs(self, jobs: Iterable[int]) -> dict[int, int]:
        """Map the key of each run that counts to its job, even if it is unfinished or failed.

        Runs with equal edges, column mappings and SQL are given once, and every `Edge.run` of
        `of_jobs` is among them. A job without edges, such as a dropped view's, has no runs.
        """
        edges = await self.of_jobs(jobs)
        if not edges:
            return {}
        with_edges = {edge.job for edge in edges}
        runs = await find_distinct_runs(self.connection, with_edges, self.time_range)
        return runs | {edge.run: edge.job for edge in edges if edge.run is not None}

    async def of_runs(self, keys: Collection[int]) -> list[Edge]:
        """Load the edges of these runs, except those that a task repeats from its own queries."""
        arguments: list[object] = [list(keys), END_OF_TIME, False, False, [], self.hidden]
        rows = await self.connection.fetch(_SQL["of_runs"], *arguments)
        return await self._to_edges(rows)

    async def job_family(self, job: int) -> list[int]:
        """List a job and all its descendants, since a DAG has no datasets of its own."""
        if job not in self._job_families:
            sql = _SQL["job_family"]
            self._job_families[job] = await self.connection.fetchval(sql, job, self._reads)
        return list(self._job_families[job])

    async def run_family(self, key: int) -> dict[int, int]:
        """Map the key of a run, and of each of its descendants, to its job."""
        if key not in self._run_families:
            [(keys, jobs)] = await self.connection.fetch(_SQL["run_family"], key)
            self._run_families[key] = dict(zip(keys or (), jobs or (), strict=True))
        return dict(self._run_families[key])

    async def _load(self, jobs: list[int]) -> list[Edge]:
        runs, before_renames = await find_edge_runs(self.connection, jobs, self.time_range)
        one_moment = not self.time_range.since
        if self._old_views and not one_moment:
            runs |= await self._view_definitions(set(jobs) - set(runs.values()))
        rows = await self.connection.fetch(
            _SQL["of_runs"],
            [*runs, *before_renames],
            self.time_range.until,
            one_moment,
            self.time_range == TODAY,
            [*before_renames],
            self.hidden,
        )
        edges = await self._to_edges(rows)
        if not one_moment:
            return edges
        completed = {edge.run for edge, row in zip(edges, rows, strict=True) if row["done"]}
        groups = defaultdict(list)
        for edge in _separate_siblings(edges, completed):
            groups[edge.job, edge.name_id, edge.node, edge.role, edge.mapping].append(edge)
        # Completed runs come first, and the newest of them stands for an edge that several have.
        return [
            group[0] if len(group) == 1 else replace(_merge(group), run=group[0].run)
            for group in groups.values()
        ]

    async def _view_definitions(self, jobs: set[int]) -> dict[int, int]:
        today = (await find_edge_runs(self.connection, jobs)).runs
        sql = await load_run_sql(self.connection, await load_job_runs(self.connection, today))
        return {key: job for key, job in today.items() if _CREATES_VIEW.search(sql.get(key, ""))}

    async def _to_edges(self, rows: Sequence[Record]) -> list[Edge]:
        edges = [Edge(*row[:-1]) for row in rows]
        mappings = list({edge.mapping for edge in edges if edge.mapping})
        found = await self.connection.fetch(_SQL["exact_sources"], mappings) if mappings else []
        exact = {mapping: frozenset(nodes) for mapping, nodes in found}
        return [replace(x, sources=exact[x.mapping]) if x.mapping in exact else x for x in edges]


def _with_folders(edges: list[Edge], folders: Folders) -> list[Edge]:
    """Add to one job's edges those to the files and folders that its datasets overlap."""
    implied = [
        replace(edge, node=other, through=edge.node)
        for edge in edges
        for other in folders.also_used(edge.job, edge.node, edge.role)
    ]
    if not implied:
        return edges
    reads = [edge for edge in (*edges, *implied) if edge.role == Role.INPUT]
    every = {read.node for read in reads}

    def with_sources(write: Edge) -> Edge:
        feeding = frozenset(r.node for r in reads if write.is_fed_by(r.through or r.node))
        if write.sources is not None:
            return replace(write, sources=write.sources | feeding)
        return replace(write, siblings_sources=frozenset(every - feeding))

    return [
        with_sources(edge) if edge.sources is not None or edge.siblings_sources else edge
        for edge in (*edges, *implied)
    ]


def _separate_siblings(edges: list[Edge], completed: Collection[int | None]) -> list[Edge]:
    """Keep the inputs of one completed run from feeding the outputs of another.

    If one run copies `raw.north` to `north` and its sibling `raw.south` to `south`, `raw.south`
    does not feed `north`. The inputs of a run that is unfinished, or wrote nothing, feed all.
    """
    writers = {edge.run for edge in edges if edge.role == Role.OUTPUT and edge.run in completed}
    of_run: defaultdict[int | None, set[int]] = defaultdict(set)
    of_job: defaultdict[int, set[int]] = defaultdict(set)
    shared: defaultdict[int, set[int]] = defaultdict(set)
    for edge in edges:
        if edge.role == Role.INPUT:
            of_run[edge.run].add(edge.node)
            (of_job if edge.run in writers else shared)[edge.job].add(edge.node)
    return [
        replace(edge, siblings_sources=frozenset(others))
        if edge.role == Role.OUTPUT
        and edge.run in writers
        and of_run[edge.run]
        and (others := of_job[edge.job] - of_run[edge.run] - shared[edge.job])
        else edge
        for edge in edges
    ]


def merge_edges(edges: Iterable[Edge]) -> list[Edge]:
    """Merge the edges that have the same job, dataset and role."""
    groups: defaultdict[tuple[int, int, str], list[Edge]] = defaultdict(list)
    for edge in edges:
        groups[edge.job, edge.node, edge.role].append(edge)
    return [group[0] if len(group) == 1 else _merge(group) for group in groups.values()]


def _merge(group: list[Edge]) -> Edge:
    exact = [edge.sources for edge in group if edge.sources is not None]
    return replace(
        max(group, key=lambda edge: (edge.last_seen, edge.origin)),
        first_seen=min(edge.first_seen for edge in group),
        sources=frozenset[int]().union(*exact) if len(exact) == len(group) else None,
        siblings_sources=frozenset.intersection(*(edge.siblings_sources for edge in group)),
    )
