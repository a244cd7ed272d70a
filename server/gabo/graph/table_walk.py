"""Walks table-level lineage: from datasets into the jobs that read or write them, and on."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple, TypeAlias

from gabo.core.answers.nodes import Direction, NodeKind
from gabo.core.projection.run import Role
from gabo.graph.edges import Edge, EdgeLoader, merge_edges
from gabo.graph.traverse import Hop, Stop, Traversal, WalkLimits
from gabo.graph.vertex import Vertex

TableWalk: TypeAlias = Traversal[Vertex, Edge]

_LEAST_TASKS_AT_ONCE = 200


def each_direction(direction: Direction) -> tuple[Direction, ...]:
    both = Direction.UPSTREAM, Direction.DOWNSTREAM
    return both if direction is Direction.BOTH else (direction,)


def entry_and_exit_roles(direction: Direction) -> tuple[Role, Role]:
    """Return the role of the edges by which a walk enters a job, and of those that it leaves by."""
    upstream = direction is Direction.UPSTREAM
    return (Role.OUTPUT, Role.INPUT) if upstream else (Role.INPUT, Role.OUTPUT)


def data_flows(entered: Edge, leaving: Edge) -> bool:
    """True unless the job says exactly which inputs feed its output, and this input does not."""
    return entered.is_fed_by(leaving.node) and leaving.is_fed_by(entered.node)


async def walk_tables(
    loader: EdgeLoader, roots: Sequence[Vertex], direction: Direction, limits: WalkLimits
) -> TableWalk:
    """Walk upstream or downstream from datasets, jobs or runs. A DAG includes its tasks."""
    return (await walk_each_way(loader, roots, direction, limits))[direction]


async def walk_each_way(
    loader: EdgeLoader, roots: Sequence[Vertex], direction: Direction, limits: WalkLimits
) -> dict[Direction, TableWalk]:
    """Walk in one or both directions, a level of each in turn, so that both share the limit."""
    counted: set[Hashable] = set()
    walkers = {}
    for one in each_direction(direction):
        start = await _expand_roots(loader, roots, entry_and_exit_roles(one)[1], limits.nodes)
        walkers[one] = _Walker(loader, one, Traversal(start.roots, limits, counted=counted), start)
    while any([await walker.cross_jobs() for walker in walkers.values()]):
        pass
    return {one: walker.finish() for one, walker in walkers.items()}


class _Start(NamedTuple):
    roots: list[Vertex]
    edges: list[Edge]
    """Those of root jobs and runs, and of the tasks below them."""
    not_loaded: list[int]
    """The tasks for which the walk cannot have room. They may have no edges."""


async def _expand_roots(
    loader: EdgeLoader, roots: Sequence[Vertex], role: Role, most: int
) -> _Start:
    """Replace runs by their jobs. Load their edges, and those of at least `most` tasks of each."""
    start = _Start([], [], [])
    for root in roots:
        job_of: dict[int, int] = {}
        jobs = await loader.job_family(root.id) if root.kind is NodeKind.JOB else []
        if root.kind is NodeKind.RUN:
            job_of = await loader.run_family(root.id)
            root, jobs = Vertex.job(job_of[root.id]), list(job_of.values())
        start.roots.append(root)
        if jobs:
            jobs = [root.id, *sorted(set(jobs) - {root.id})]  # in the order of the walk
        found = 0
        while jobs and found <= most:
            count = max(most + 2 - found, min(most, _LEAST_TASKS_AT_ONCE))
            some, jobs = jobs[:count], jobs[count:]
            wanted = set(some)
            keys = [key for key, job in job_of.items() if job in wanted]
            loaded = await (loader.of_runs(keys) if keys else loader.of_jobs(some))
            edges = [edge for edge in loaded if edge.role == role]
            start.edges.extend(edges)
            found += len({edge.job for edge in edges})
        start.not_loaded.extend(jobs)
    return start


class _Walker:
    """Loads the levels of one walk."""

    def __init__(
        self, loader: EdgeLoader, direction: Direction, walk: TableWalk, start: _Start
    ) -> None:
        self._loader, self._walk, self._root_edges = loader, walk, start.edges
        self._not_loaded = start.not_loaded
        self._entry_role, self._exit_role = entry_and_exit_roles(direction)
        self._root_count = len(walk.distance)
        self._exits_taken: set[tuple[int, int]] = set()

    async def cross_jobs(self) -> bool:
        """Walk one level: into the jobs at the frontier's datasets, and out again."""
        walk, frontier = self._walk, self._walk.next_level()
        if not frontier:
            return False
        datasets = [vertex.id for vertex in frontier if vertex.kind is NodeKind.DATASET]
        entries = await self._loader.at_nodes(datasets, self._entry_role)
        # Sorted, so that what a limit cuts does not depend on the order of rows.
        entries.sort(key=lambda edge: (edge.node, edge.is_read, edge.job))
        taken = walk.follow(Hop(Vertex.dataset(e.node), Vertex.job(e.job), e) for e in entries)
        exits = await self._exits(hop.edge for hop in taken)
        exits.sort(key=lambda edge: (edge.job, edge.node))
        taken = walk.follow(Hop(Vertex.job(e.job), Vertex.dataset(e.node), e) for e in exits)
        self._exits_taken.update((hop.edge.job, hop.edge.node) for hop in taken)
        return True

    def finish(self) -> TableWalk:
        """Report the tasks of a root DAG for which there was no room as a stop at that DAG."""
        walk = self._walk
        reached = {vertex.id for vertex in walk.distance if vertex.kind is NodeKind.JOB}
        unloaded = [job for job in self._not_loaded if job not in reached]
        if left_out := len(walk.left_out) + len(unloaded):
            roots = list(walk.distance)[: self._root_count]
            root = min(vertex for vertex in roots if vertex.kind is NodeKind.JOB)
            shown = sum(distance == 0 for distance in walk.distance.values()) - len(roots)
            stop = walk.stops.get(root, Stop("limit", shown, shown))
            walk.stops[root] = Stop("limit", stop.shown, stop.total + left_out)
        return walk

    async def _exits(self, entries: Iterable[Edge]) -> list[Edge]:
        entered: defaultdict[int, list[Edge]] = defaultdict(list)
        for entry in entries:
            entered[entry.job].append(entry)
        exits, self._root_edges = self._root_edges, []
        exits += [
            edge
            for edge in await self._loader.of_jobs(entered, self._exit_role)
            if any(data_flows(entry, edge) for entry in entered[edge.job])
        ]
        # A cycle can lead into a job again. If it was cut the first time, it stays cut.
        return [
            edge
            for edge in merge_edges(exits)
            if (edge.job, edge.node) not in self._exits_taken
            and Vertex.job(edge.job) not in self._walk.stops
        ]
