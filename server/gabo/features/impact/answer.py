"""Builds the impact answer: what a change affects, what is unknown, and whether it is safe."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from itertools import chain
from typing import NamedTuple

from gabo.core.answers.impact import Affected, Change, Consequence, Effect, Impact
from gabo.core.answers.nodes import Node, NodeKind
from gabo.core.answers.unknowns import Unknown, UnknownKind
from gabo.core.events.times import TimeRange
from gabo.core.projection.run import Role
from gabo.core.sql.ddl import Action
from gabo.features.impact.dropped_columns import stars_over_dropped
from gabo.features.impact.exposures import affected_exposures, load_exposures
from gabo.features.impact.readers import find_affected_readers
from gabo.features.impact.trace import ChangeAt, ImpactedNode, ImpactTrace, strongest, trace_impact
from gabo.features.impact.usage import SelectCount, load_select_counts, sum_counts
from gabo.graph.column_edges import ColumnEdgeLoader, Evidence
from gabo.graph.edges import EdgeLoader
from gabo.graph.evidence import column_spellings
from gabo.graph.nodes import describe_nodes
from gabo.graph.traverse import WalkLimits
from gabo.graph.unknowns import (
    explain_gaps,
    explain_namesakes,
    explain_rebuild,
    explain_refuted,
    gap_vertices,
    namesake_vertices,
    refuted_vertices,
)
from gabo.graph.vertex import Vertex
from gabo.store.database import Connection
from gabo.store.named_sql import load_queries

_SQL = load_queries(__file__, "queries.sql")

_BI_TOOLS = ("SUPERSET",)
"""The integrations whose jobs are listed as readers, since they write no table."""
_DBT_READERS = ("DASHBOARD", "EXPOSURE", "METRIC", "SEMANTIC_MODEL")
_CONSEQUENCES = tuple(Consequence)
_CHANGES_ROWS = (Action.TRUNCATE, Action.DELETE_ALL, Action.DELETE_SOME)


class Changed(NamedTuple):
    vertex: Vertex
    action: Action | None = None
    consequence: Consequence | None = None
    """Given where no DDL action describes the change."""
    possible: bool = False
    """It is not known whether it changes."""


async def impact(
    connection: Connection,
    changes: Sequence[Changed],
    limits: WalkLimits,
    since: datetime | None,
    skipped_jobs: Collection[int] = (),
) -> Impact:
    """Judge some changes. With `since`, only jobs and readers that have run since then count.

    `skipped_jobs` are those that the caller has judged itself. They are not listed or crossed.
    """
    tables = EdgeLoader(connection, TimeRange(since=since), reads=False, old_views=True)
    lineage = ColumnEdgeLoader(tables, Evidence.ATTEMPTED)
    roots = [_first_effect(change) for change in changes if change.action is not Action.ADD_COLUMN]
    added = [_first_effect(change) for change in changes if change.action is Action.ADD_COLUMN]
    trace = await trace_impact(lineage, roots, added, limits, skipped_jobs)
    touched = {c.vertex.id for c, _ in trace.reached if c.vertex.kind is not NodeKind.JOB}
    selects = await load_select_counts(connection, touched, since)
    selects = [select for select in selects if select.job not in skipped_jobs]
    exposures = await load_exposures(connection, touched)
    all_readers, all_examined = await find_affected_readers(lineage, trace, selects, limits.nodes)
    readers = dict(sorted(all_readers.items(), key=lambda pair: pair[1].rank)[: limits.nodes])

    changed = {root.vertex for root in (*roots, *added)}
    await _drop_unused_namesakes(tables, trace, changed, all_readers.values(), exposures)
    asked = [change.vertex for change in changes if not (change.action or change.consequence)]
    stars = await stars_over_dropped(lineage, asked)
    gaps = [*trace.gaps, *(gap for gap in stars if gap.job not in skipped_jobs)]
    data = [(c.vertex, node) for c, node in trace.reached if c.vertex.kind is not NodeKind.JOB]
    reached = strongest(
        (change.vertex, node)
        for change, node in trace.reached
        if change.vertex not in changed
        and not (change.vertex.column and Vertex.dataset(change.vertex.id) in changed)
    )
    datasets = strongest(
        (Vertex.dataset(vertex.id), node)
        for vertex, node in data
        if node.distance and Vertex.dataset(vertex.id) not in changed and vertex not in changed
    )
    written = {change.vertex.id for change in changes if change.vertex.kind is not NodeKind.JOB}
    writers = {Vertex.job(edge.job) for edge in await tables.at_nodes(written, Role.OUTPUT)}
    paths = [node.path for found in (reached, datasets, readers) for node in found.values()]
    paths += [node.path for vertex, node in data if vertex.id in exposures]
    crossed = [one for found in trace.crossed.values() for one in found]
    nodes = await describe_nodes(
        connection,
        [
            *(change.vertex for change in changes),
            *chain.from_iterable(paths),
            *writers,
            *namesake_vertices(crossed),
            *gap_vertices(gaps),
            *refuted_vertices(trace.refuted),
        ],
        spellings=column_spellings(one.edge for one in trace.refuted) | trace.spellings,
    )
    last_use = await _last_uses(connection, {vertex.id for vertex in datasets}, selects)
    for column, job in trace.column_uses:
        if job in nodes and (run := nodes[job].latest_run):
            last_use[column] = max(run.started_at, last_use.get(column, run.started_at))
    selects_of = defaultdict(list)
    for select in selects:
        selects_of[Vertex.job(select.job)].append(select)

    def listed(found: dict[Vertex, ImpactedNode], kind: NodeKind) -> list[Affected]:
        affected = [
            _affected(vertex, node, nodes, last_use.get(vertex), selects_of[vertex])
            for vertex, node in found.items()
            if vertex.kind is kind
        ]
        return sorted(affected, key=lambda one: (one.distance, one.node.id))

    exposed, exposure_unknowns = affected_exposures(exposures, trace, nodes)
    in_bi_tool = {
        v: n for v, n in reached.items() if only_reads(nodes[v].integration, nodes[v].type)
    }
    lists = (
        listed(reached, NodeKind.COLUMN),
        listed(datasets, NodeKind.DATASET),
        listed({v: n for v, n in reached.items() if v not in in_bi_tool}, NodeKind.JOB),
        listed(readers | in_bi_tool, NodeKind.JOB) + exposed,
    )
    complete = not trace.cut_at and all_examined and len(readers) == len(all_readers)
    unknowns = explain_gaps(gaps, nodes) + exposure_unknowns
    unknowns += explain_namesakes(crossed, nodes)
    unknowns += [] if complete else [_cut(limits)]
    unknowns += await explain_rebuild(connection)
    return Impact(
        changes=[Change(node=nodes[change.vertex], action=change.action) for change in changes],
        safe=not unknowns and not any(lists),
        columns=lists[0],
        datasets=lists[1],
        pipelines=lists[2],
        readers=lists[3],
        writers=sorted((nodes[job] for job in writers), key=lambda node: node.id),
        owners=sorted({owner for some in lists for one in some for owner in one.node.owners}),
        complete=complete,
        unknowns=unknowns,
        disagreements=explain_refuted(trace.refuted, nodes),
    )


async def _drop_unused_namesakes(
    tables: EdgeLoader,
    trace: ImpactTrace,
    changed: set[Vertex],
    readers: Iterable[ImpactedNode],
    exposed: Collection[int],
) -> None:
    """Keep the namesakes that something reads, and those of a changed table that a job writes."""
    used = {vertex for reader in readers for vertex in reader.path}
    used |= {c.vertex for c, _ in trace.reached if c.spreads and c.vertex.id in exposed}
    whole = [
        vertex.id
        for vertex, namesakes in trace.crossed.items()
        if not vertex.column and any(Vertex.dataset(one.source) in changed for one in namesakes)
    ]
    used |= {Vertex.dataset(edge.node) for edge in await tables.at_nodes(whole, Role.OUTPUT)}
    trace.drop_dead_ends(used)


def only_reads(integration: str | None, job_type: str | None) -> bool:
    """Whether a job stands for a chart, a dashboard or the like, and so writes no table."""
    return integration in _BI_TOOLS or (integration == "DBT" and job_type in _DBT_READERS)


def _first_effect(change: Changed) -> ChangeAt:
    """A change that is not described may be a drop, so it counts as one."""
    if change.possible:
        return ChangeAt(change.vertex, Effect.POSSIBLE, None)
    rows = change.action in _CHANGES_ROWS
    consequence = Consequence.ROWS_CHANGE if rows else Consequence.WOULD_FAIL
    return ChangeAt(change.vertex, Effect.DIRECT, change.consequence or consequence)


def _cut(limits: WalkLimits) -> Unknown:
    return Unknown(
        kind=UnknownKind.CUT,
        reason=f"the list stops at depth {limits.depth} or at the limit of {limits.nodes:,} nodes",
        fix="ask again with a greater `depth` or `limit`",
    )


async def _last_uses(
    connection: Connection, nodes: set[int], selects: list[SelectCount]
) -> dict[Vertex, datetime]:
    rows = await connection.fetch(_SQL["last_reads"], list(nodes))
    last = {Vertex.dataset(node): at for node, at in rows if at}
    for select in sorted(selects, key=lambda select: select.last_at):
        last |= {Vertex.field(select.node, name): select.last_at for name in select.columns or ()}
    return last


def _affected(
    vertex: Vertex,
    impacted: ImpactedNode,
    nodes: dict[Vertex, Node],
    last_used_at: datetime | None,
    selects: list[SelectCount],
) -> Affected:
    node = nodes[vertex]
    affected = Affected(
        node=node,
        effect=impacted.effect,
        distance=impacted.distance,
        path=[nodes[step].id for step in impacted.path],
        last_used_at=node.latest_run.started_at if node.latest_run else last_used_at,
        consequences=[one for one in _CONSEQUENCES if one in impacted.consequences],
    )
    if selects:
        # A SELECT of several affected tables is counted under each of them.
        counts = [
            sum_counts(node.id, [select for select in selects if select.node == table])
            for table in {select.node for select in selects}
        ]
        total = sum_counts(node.id, selects)
        affected.reads = max(count.reads for count in counts)
        affected.users, affected.last_used_at = total.users, total.last_read_at
    return affected
