"""Narrows what is downstream of a table to what its broken columns can reach."""

from collections.abc import Collection
from datetime import timedelta

from gabo.core.answers.alerts import AlertKind
from gabo.core.answers.nodes import Direction, NodeKind
from gabo.core.events.times import TimeRange
from gabo.core.projection.run import Role
from gabo.features.impact.service import Changed, impact
from gabo.features.notifications.causes import Incident
from gabo.graph.column_edges import ColumnEdgeLoader, Evidence
from gabo.graph.edges import EdgeLoader
from gabo.graph.evidence import overlap
from gabo.graph.nodes import describe_nodes
from gabo.graph.table_walk import walk_tables
from gabo.graph.traverse import WalkLimits
from gabo.graph.vertex import Vertex
from gabo.store.reads.schemas import current_columns


async def reached_by(
    edges: EdgeLoader, incident: Incident, downstream: list[Vertex], limits: WalkLimits
) -> list[Vertex]:
    """Leave out of `downstream` only what the broken columns are known not to affect."""
    names = incident.causes
    if incident.alert.kind is not AlertKind.SCHEMA_BROKEN or not (names and all(names)):
        return downstream
    columns = [Vertex.field(incident.subject.id, name) for name in sorted(names)]
    users = await _users_before(edges, incident, columns)
    if users is None:
        return downstream
    found = await impact(edges.connection, list(map(Changed, columns)), limits, None)
    if not found.complete or not all(one.job or one.dataset for one in found.unknowns):
        return downstream
    affected = (*found.columns, *found.datasets, *found.pipelines, *found.readers)
    ids = {id_ for one in affected for id_ in (one.node.id, *one.path)}
    nodes = await describe_nodes(edges.connection, downstream)
    reached = {vertex for vertex in downstream if nodes[vertex].id in ids}
    # Impact reads SQL by today's schema, in which a star no longer takes a dropped column.
    if unexplained := sorted(users - reached):
        walk = await walk_tables(edges, unexplained, Direction.DOWNSTREAM, limits)
        reached.update(walk.distance)
    # Impact may name a task's query, and not the task, which writes the same table.
    tables = [vertex.id for vertex in reached if vertex.kind is NodeKind.DATASET]
    reached.update(Vertex.job(edge.job) for edge in await edges.at_nodes(tables, Role.OUTPUT))
    return [vertex for vertex in downstream if vertex in reached]


async def _users_before(
    edges: EdgeLoader, incident: Incident, columns: Collection[Vertex]
) -> set[Vertex] | None:
    """Find the jobs that used the columns just before the change, and the tables they filled.

    Return None if a column had already gone by then.
    """
    node, before = incident.subject.id, incident.alert.since - timedelta(microseconds=1)
    schema = (await current_columns(edges.connection, [node], before))[node]
    if not incident.causes <= {column.name.lower() for column in schema}:
        return None
    tables = EdgeLoader(edges.connection, TimeRange(before), reads=False)
    lineage = await ColumnEdgeLoader(tables, Evidence.ATTEMPTED).out_of([node])
    uses = [(e.job, e.target.id) for e in lineage.edges if any(map(e.reads, columns))]
    users = {Vertex.dataset(table) for _, table in uses}
    users.update(Vertex.job(job) for job, _ in uses if job is not None)
    return users | {
        Vertex.job(one.job)
        for one in lineage.references
        if any(overlap(one.column.column, column.column) for column in columns)
    }
