"""Follows a change downstream: through columns where their use is known, and tables where not.

Dropping `orders.status` makes `INSERT INTO paid SELECT id FROM orders WHERE status = 'paid'` fail,
and decides the rows of `paid`, and so of everything that reads `paid`. Behind a job whose use of
`orders` is not known, everything is only possibly affected, and the gap is recorded.

A change also crosses to each probable namesake of a table, and goes on from there as possible.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gabo.core.answers.impact import Consequence, Effect
from gabo.core.answers.nodes import Direction, NodeKind
from gabo.core.projection.run import Role
from gabo.graph.column_edges import ColumnEdgeLoader
from gabo.graph.column_walk import root_columns
from gabo.graph.evidence import ColumnEdge, ColumnLineage, Gap, Refuted, column_spellings, overlap
from gabo.graph.lookahead import Lookahead
from gabo.graph.namesakes import Namesake, NamesakeLoader
from gabo.graph.traverse import Hop, Traversal, WalkLimits
from gabo.graph.unlisted import find_undefined_views
from gabo.graph.vertex import Vertex

_RANK = {effect: rank for rank, effect in enumerate(Effect)}
_FAILS, _VALUES, _ROWS = Consequence


class ChangeAt(NamedTuple):
    """What happens to a column, a dataset or a job. These are the nodes of the walk."""

    vertex: Vertex
    effect: Effect
    consequence: Consequence | None
    """None behind a gap. Behind a probable namesake, what happens if the two are one table."""
    spreads: bool = True
    """False for a table whose job fails: it goes stale, but its readers still run."""

    def leads_to(
        self, vertex: Vertex, consequence: Consequence | None, effect: Effect = Effect.DIRECT
    ) -> "ChangeAt":
        """An effect is as weak as the weakest step on its path."""
        if self.consequence is None or consequence is None:
            return ChangeAt(vertex, Effect.POSSIBLE, None)
        weaker = self.effect if _RANK[self.effect] > _RANK[effect] else effect
        return ChangeAt(vertex, weaker, consequence)


_Hop = Hop[ChangeAt, int | None]
"""Its edge is the job that is crossed, if any."""


@dataclass(slots=True)
class ImpactedNode:
    """The strongest and nearest way in which the change reaches one column, dataset or job."""

    effect: Effect
    distance: int
    path: tuple[Vertex, ...]
    consequences: set[Consequence]

    @property
    def rank(self) -> tuple[int, int, tuple[Vertex, ...]]:
        """Less is stronger, then nearer."""
        return _RANK[self.effect], self.distance, self.path


def strongest(found: Iterable[tuple[Vertex, ImpactedNode]]) -> dict[Vertex, ImpactedNode]:
    """Keep the strongest entry for each vertex, with the consequences of all its entries."""
    best: dict[Vertex, ImpactedNode] = {}
    for vertex, one in found:
        if (other := best.setdefault(vertex, one)) is not one:
            first = one if one.rank <= other.rank else other
            both = one.consequences | other.consequences
            best[vertex] = ImpactedNode(first.effect, first.distance, first.path, both)
    return best


@dataclass(slots=True)
class ImpactTrace:
    reached: list[tuple[ChangeAt, ImpactedNode]] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    refuted: list[Refuted] = field(default_factory=list)
    spellings: dict[Vertex, str] = field(default_factory=dict)
    column_uses: set[tuple[Vertex, Vertex]] = field(default_factory=set)
    """Each column that was reached, with each job that is known to use it."""
    cut_at: list[Vertex] = field(default_factory=list)
    """Where a limit stopped the walk."""
    crossed: dict[Vertex, list[Namesake]] = field(default_factory=dict)
    """The columns and datasets that the change reached under a probable name, and from where."""
    dead_ends: set[Vertex] = field(default_factory=set)
    """Those of them that were reached in no other way, and that no job uses."""

    def drop_dead_ends(self, used: Collection[Vertex]) -> None:
        """Forget the namesakes at which nothing is affected. `used` are those that have readers."""
        unused = self.dead_ends.difference(used)
        self.reached = [pair for pair in self.reached if pair[0].vertex not in unused]
        self.crossed = {v: found for v, found in self.crossed.items() if v not in unused}


async def trace_impact(
    lineage: ColumnEdgeLoader,
    changes: Sequence[ChangeAt],
    added: Sequence[ChangeAt],
    limits: WalkLimits,
    skipped_jobs: Collection[int] = (),
) -> ImpactTrace:
    """Walk downstream from changed columns, datasets and jobs. A job affects what it writes.

    `skipped_jobs` are those that the caller has judged itself. They are not listed or crossed.
    """
    added = [change._replace(spreads=False) for change in added]
    roots = [*changes, *added]
    for change in changes:
        roots += await _lost_columns(lineage, change)
    walk: Traversal[ChangeAt, int | None] = Traversal(
        roots, WalkLimits(limits.depth, limits.nodes + len(roots)), count_as=lambda c: c.vertex
    )
    trace, surely_affected = ImpactTrace(), set[Vertex]()
    namesakes = NamesakeLoader(lineage.tables.connection)
    crossings = _Crossings(lineage, namesakes, (*changes, *added), roots)
    lookahead = Lookahead(lineage.tables.connection, lineage.tables.time_range.since)

    async def look_ahead(changes: list[ChangeAt]) -> None:
        starts = (change.vertex for change in changes)
        if ahead := await lookahead.guess(starts, limits.depth - walk.level, walk.room):
            whole = {vertex.id for vertex in ahead if not vertex.column}
            await lineage.prepare({vertex.id for vertex in ahead if vertex.column}, whole)
            await namesakes.of({vertex.id for vertex in ahead})

    def is_skipped(hop: _Hop) -> bool:
        end = hop.end.vertex
        return hop.edge in skipped_jobs or (end.kind is NodeKind.JOB and end.id in skipped_jobs)

    def is_new(change: ChangeAt) -> bool:
        possible = change.effect is Effect.POSSIBLE
        return change not in walk.distance and not (possible and change.vertex in surely_affected)

    async def load(frontier: list[ChangeAt]) -> list[_Hop]:
        surely_affected.update(
            c.vertex for c in frontier if c.effect is not Effect.POSSIBLE and c.spreads
        )
        starts = defaultdict(list)
        for change in frontier:
            if change.spreads and (change.vertex.kind is not NodeKind.JOB or change in changes):
                starts[change.vertex.kind].append(change)
        await look_ahead(starts[NodeKind.DATASET] + starts[NodeKind.COLUMN])
        hops = await _from_jobs(lineage, starts[NodeKind.JOB])
        hops += await _from_datasets(lineage, starts[NodeKind.DATASET], trace)
        hops += await _from_columns(lineage, starts[NodeKind.COLUMN], trace)
        if first := [change for change in frontier if change in crossings.asked]:
            data = _by_node(change for change in first if change.spreads)
            views = await find_undefined_views(lineage.tables.connection, data)
            hops += _across_gaps(views, data, trace)
            hops += await _from_added_columns(lineage, [c for c in first if not c.spreads])
        hops = [hop for hop in hops if not is_skipped(hop)]
        hops += await crossings.leaving(frontier, hops)
        # Sorted, so that paths and cuts do not depend on the order of rows.
        new = {hop for hop in hops if is_new(hop.end)}
        return sorted(new, key=lambda hop: (_order(hop.start), hop.edge or 0, _order(hop.end)))

    await walk.run(load)
    paths: dict[ChangeAt, tuple[Vertex, ...]] = {}
    for change, distance in walk.distance.items():
        path: tuple[Vertex, ...] = ()
        if hop := walk.reached_by.get(change):
            path = paths[hop.start] + (() if hop.edge is None else (Vertex.job(hop.edge),))
        path = paths[change] = (*path, change.vertex)
        if change in crossings.into:
            trace.crossed.setdefault(change.vertex, []).extend(crossings.into[change])
        if change.effect is Effect.POSSIBLE:
            change = change._replace(consequence=None)
        consequences = {change.consequence} if change.consequence else set()
        node = ImpactedNode(change.effect, distance, path, consequences)
        trace.reached.append((change, node))
    trace.cut_at = [change.vertex for change in walk.stops]
    trace.dead_ends = trace.crossed.keys() - crossings.with_lineage
    trace.gaps = [gap for gap in trace.gaps if gap.job not in skipped_jobs]
    trace.refuted = [one for one in trace.refuted if one.edge.job not in skipped_jobs]
    return trace


class _Crossings:
    """Leads changes to the probable namesakes of their datasets, and remembers how."""

    def __init__(
        self,
        lineage: ColumnEdgeLoader,
        namesakes: NamesakeLoader,
        asked: Iterable[ChangeAt],
        roots: Sequence[ChangeAt],
    ) -> None:
        self._lineage, self._namesakes = lineage, namesakes
        self._not_by_name = set(roots)
        self.asked = {change for change in asked if change.vertex.kind is not NodeKind.JOB}
        """The changes that were asked about, under all their probable names."""
        self.into: defaultdict[ChangeAt, list[Namesake]] = defaultdict(list)
        self.with_lineage = {root.vertex for root in roots}
        """The roots, and both ends of each hop that is not a crossing."""

    async def leaving(self, frontier: list[ChangeAt], others: list[_Hop]) -> list[_Hop]:
        """List the crossings of one level, given its other hops.

        No crossing follows another: two tables that each resemble a third may be known to differ.
        """
        self._not_by_name.update(hop.end for hop in others)
        self.with_lineage.update(end.vertex for hop in others for end in (hop.start, hop.end))
        at_node = _by_node(
            change
            for change in frontier
            if change.vertex.kind is not NodeKind.JOB
            and change in self._not_by_name
            and (change.spreads or change in self.asked)
        )
        hops: list[_Hop] = []
        for namesake in await self._namesakes.of(at_node):
            for change in at_node[namesake.source]:
                there = namesake.across(change.vertex)
                ends = [change._replace(vertex=there, effect=Effect.POSSIBLE)]
                if change in self.asked:
                    self.asked.add(ends[0])
                    ends += await _lost_columns(self._lineage, ends[0])
                for end in ends:
                    self.into[end].append(namesake)
                    hops.append(Hop(change, end, None))
        return hops


async def _lost_columns(lineage: ColumnEdgeLoader, change: ChangeAt) -> list[ChangeAt]:
    """A dropped dataset takes its columns with it."""
    if change.vertex.kind is not NodeKind.DATASET or change.consequence is not _FAILS:
        return []
    columns = await root_columns(lineage, [change.vertex], Direction.DOWNSTREAM)
    return [change._replace(vertex=column) for column in columns]


def _order(change: ChangeAt) -> tuple[int, Vertex, str, bool]:
    return _RANK[change.effect], change.vertex, change.consequence or "", change.spreads


async def _from_added_columns(lineage: ColumnEdgeLoader, added: Sequence[ChangeAt]) -> list[_Hop]:
    """A new column breaks only what pairs a star by position, as `INSERT INTO t SELECT *` does."""
    at_node = _by_node(added)
    found = await lineage.out_of(at_node)
    return [
        hop
        for one in found.references
        if one.by_position and found.views.isdisjoint(one.targets)
        for change in at_node[one.column.id]
        for hop in _job_fails(change, one.job, one.targets, found.views, Effect.INDIRECT)
    ]


async def _from_jobs(lineage: ColumnEdgeLoader, changes: list[ChangeAt]) -> list[_Hop]:
    hops: list[_Hop] = []
    for change in changes:
        family = await lineage.tables.job_family(change.vertex.id)
        for write in await lineage.tables.of_jobs(family, Role.OUTPUT):
            task = None if write.job == change.vertex.id else write.job
            hops.append(Hop(change, change.leads_to(Vertex.dataset(write.node), _ROWS), task))
    return hops


async def _from_datasets(
    lineage: ColumnEdgeLoader, changes: list[ChangeAt], trace: ImpactTrace
) -> list[_Hop]:
    """A change to a whole dataset affects every job that reads it, and all that those write."""
    if not changes:
        return []
    at_node = _by_node(changes)
    reads = await lineage.tables.at_nodes(at_node, Role.INPUT)
    writes = defaultdict(list)
    for write in await lineage.tables.of_jobs((read.job for read in reads), Role.OUTPUT):
        writes[write.job].append(write)
    uses: list[tuple[int | None, int, list[int]]]
    uses = [(r.job, r.node, [w.node for w in writes[r.job] if w.is_fed_by(r.node)]) for r in reads]
    unlisted = await lineage.unlisted_uses(at_node)
    uses += [(job, source, list(targets)) for job, source, targets in unlisted.unlisted_reads]
    failing = {job for job, node, _ in uses if any(c.consequence is _FAILS for c in at_node[node])}
    views = (await lineage.of_jobs({job for job in failing if job is not None})).views

    hops: list[_Hop] = []
    for job, node, targets in uses:
        for change in at_node[node]:
            if job is not None:
                hops.append(Hop(change, change.leads_to(Vertex.job(job), change.consequence), None))
            for target in targets:
                consequence = change.consequence if target in views or job is None else _ROWS
                hops.append(Hop(change, change.leads_to(Vertex.dataset(target), consequence), job))
            if change.consequence is _FAILS and job is not None:
                hops += _job_fails(change, job, targets, views, Effect.DIRECT)
    known = {(job, node) for job, node, _ in uses}
    gaps = [gap for gap in unlisted.gaps if (gap.job, gap.source) not in known]
    return hops + _across_gaps(gaps, at_node, trace)


async def _from_columns(
    lineage: ColumnEdgeLoader, changes: list[ChangeAt], trace: ImpactTrace
) -> list[_Hop]:
    at_node = _by_node(changes)
    found = await lineage.out_of(at_node)
    hops = list(_along_references(found, at_node))
    optional = {(r.job, r.column) for r in found.references if not r.required}
    optional -= {(r.job, r.column) for r in found.references if r.required}
    stored_views = found.views - found.saved_queries
    for edge in found.edges:
        for change in at_node[edge.source.id]:
            if edge.reads(change.vertex):
                trace.spellings |= column_spellings([edge])
                # A view keeps the columns that its star had, and breaks if one of them goes.
                by_star = (edge.job, edge.source) in optional and edge.target.id not in stored_views
                hops += _along_edge(change, edge, by_star, found.views)
    trace.column_uses |= {
        (start.vertex, end.vertex) for start, end, _ in hops if end.vertex.kind is NodeKind.JOB
    }
    trace.refuted += [
        one
        for one in found.refuted
        if any(one.edge.reads(change.vertex) for change in at_node[one.edge.source.id])
    ]
    return hops + _across_gaps(found.gaps, at_node, trace)


def _along_edge(
    change: ChangeAt, edge: ColumnEdge, by_star: bool, views: set[int]
) -> Iterator[_Hop]:
    effect = Effect.DIRECT if edge.direct else Effect.INDIRECT
    consequence = _VALUES if edge.target.column else _ROWS
    gone = change.consequence is _FAILS
    yield Hop(change, change.leads_to(edge.target, consequence, effect), edge.job)
    # A star passes the loss of a column on to the next job, which may name it.
    if gone and edge.target.column and (by_star or edge.job is None):
        yield Hop(change, change.leads_to(edge.target, _FAILS, effect), edge.job)
    if edge.job is not None:
        yield Hop(change, change.leads_to(Vertex.job(edge.job), consequence), None)
        if gone and not by_star:
            yield from _job_fails(change, edge.job, [edge.target.id], views, effect)


def _along_references(found: ColumnLineage, at_node: dict[int, list[ChangeAt]]) -> Iterator[_Hop]:
    """A job that names a column fails without it, even if the column is never output."""
    for one in found.references:
        for change in at_node[one.column.id]:
            if not overlap(one.column.column, change.vertex.column):
                continue
            if one.required and change.consequence is _FAILS:
                yield from _job_fails(change, one.job, one.targets, found.views, Effect.INDIRECT)
            if one.reaches_result:
                yield Hop(change, change.leads_to(Vertex.job(one.job), _VALUES), None)


def _job_fails(
    change: ChangeAt, job: int, targets: Iterable[int], views: set[int], effect: Effect
) -> Iterator[_Hop]:
    """Every query on a broken view fails too, whichever of the view's columns it uses."""
    yield Hop(change, change.leads_to(Vertex.job(job), _FAILS), None)
    for target in targets:
        broken = change.leads_to(Vertex.dataset(target), _FAILS, effect)
        yield Hop(change, broken._replace(spreads=target in views), job)


def _across_gaps(
    gaps: Iterable[Gap], at_node: dict[int, list[ChangeAt]], trace: ImpactTrace
) -> list[_Hop]:
    hops: list[_Hop] = []
    for gap in gaps:
        for change in at_node[gap.source]:
            if gap.concerns(change.vertex):
                trace.gaps.append(gap)
                if gap.job is not None:
                    hops.append(Hop(change, change.leads_to(Vertex.job(gap.job), None), None))
                if gap.target is not None:
                    target = Vertex.dataset(gap.target)
                    hops.append(Hop(change, change.leads_to(target, None), gap.job))
    return hops


def _by_node(changes: Iterable[ChangeAt]) -> dict[int, list[ChangeAt]]:
    at_node = defaultdict(list)
    for change in changes:
        at_node[change.vertex.id].append(change)
    return dict(at_node)
