"""Decides who hears of one alert, and what each is told that it reaches."""

from dataclasses import dataclass
from datetime import datetime
from uuid import uuid4

from msgspec.structs import replace

from gabo.core.answers.alerts import AlertKind, Downstream
from gabo.core.answers.nodes import Direction, NodeKind
from gabo.core.answers.notifications import Notification
from gabo.core.projection.run import Role
from gabo.core.teams import Teams
from gabo.features.notifications.causes import Incident, find_incidents
from gabo.features.notifications.channels import list_destinations
from gabo.features.notifications.deliveries import MAILTO
from gabo.features.notifications.reach import reached_by
from gabo.features.notifications.recipients import TEAM, Recipient, find_recipients
from gabo.graph.edges import EdgeLoader
from gabo.graph.nodes import describe_nodes
from gabo.graph.table_walk import walk_tables
from gabo.graph.traverse import WalkLimits
from gabo.graph.vertex import Vertex
from gabo.store.database import Connection
from gabo.store.named_sql import load_queries

_SQL = load_queries(__file__, "queries.sql")

_LIMITS = WalkLimits(nodes=20_000)
_MAX_LISTED = 50


@dataclass(frozen=True, slots=True)
class Plan:
    recipient: Recipient
    message: Notification | None
    """None if the recipient has already heard of the cause."""
    destinations: list[str]


async def find_explanations(edges: EdgeLoader, incident: Incident, now: datetime) -> list[Incident]:
    """Find the alerts upstream that are the likely cause of this one."""
    walk = await walk_tables(edges, [incident.subject], Direction.UPSTREAM, _LIMITS)
    vertices = set(walk.distance)
    if incident.alert.kind is AlertKind.RUN_FAILED:
        vertices.update(map(Vertex.job, await edges.job_family(incident.subject.id)))
    upstream = await find_incidents(edges.connection, vertices, now)
    return [one for one in upstream if one.explains(incident) or one.is_same_failure(incident)]


async def plan_messages(
    edges: EdgeLoader, teams: Teams, incident: Incident, explanations: list[Incident], now: datetime
) -> list[Plan]:
    connection, subject, alert = edges.connection, incident.subject, incident.alert
    walk = await walk_tables(edges, [subject], Direction.DOWNSTREAM, _LIMITS)
    writers = await _writers(edges, subject)
    siblings = await _late_with_it(edges, incident, writers, now)
    # A job's own tasks and queries have the distance 0.
    downstream = [vertex for vertex, distance in walk.distance.items() if distance]
    downstream = await reached_by(edges, incident, downstream, _LIMITS)
    touched = {*downstream, *(vertex for vertex, distance in walk.distance.items() if not distance)}
    listable = list(dict.fromkeys([*(one.subject for one in siblings), *downstream]))
    recipients = await find_recipients(connection, teams, {*touched, *listable, *writers})

    effects = filter(incident.explains, await find_incidents(connection, walk.distance, now))
    told_of_it = await _told(connection, [incident])
    told_of_cause = await _told(connection, explanations)
    # An update is news even to those who heard of an effect of the earlier problem.
    told_of_cause |= await _told(connection, [*effects, *siblings]) - told_of_it

    plans = []
    for recipient in recipients:
        concerns = recipient.owned | recipient.followed
        if alert.kind is AlertKind.SCHEMA_BROKEN and writers <= recipient.owned:
            # A team that both owns and writes the table made the change itself.
            concerns -= {subject} - recipient.followed
        if concerns.isdisjoint(touched):
            continue
        if recipient.name in told_of_cause:
            plans.append(Plan(recipient, None, []))
            continue
        reached = [vertex for vertex in listable if vertex in concerns]
        owners, reach = await _describe(connection, subject, reached, complete=not walk.stops)
        message = Notification(
            id=uuid4(),
            type="alert.updated" if recipient.name in told_of_it else "alert.opened",
            timestamp=now,
            recipient=recipient.name,
            data=replace(alert, owners=owners, downstream=reach),
        )
        plans.append(
            Plan(recipient, message, await _destinations(connection, recipient, alert.kind))
        )
    return plans


async def _writers(edges: EdgeLoader, subject: Vertex) -> set[Vertex]:
    datasets = [subject.id] if subject.kind is NodeKind.DATASET else []
    return {Vertex.job(edge.job) for edge in await edges.at_nodes(datasets, Role.OUTPUT)}


async def _late_with_it(
    edges: EdgeLoader, incident: Incident, writers: set[Vertex], now: datetime
) -> list[Incident]:
    """Find the other late tables that a late table's jobs write."""
    if incident.alert.kind is not AlertKind.DATASET_LATE:
        return []
    writes = await edges.of_jobs([job.id for job in writers], Role.OUTPUT)
    tables = {Vertex.dataset(edge.node) for edge in writes}
    return [
        one
        for one in await find_incidents(edges.connection, tables, now)
        if one.alert.kind is AlertKind.DATASET_LATE and one.explains(incident)
    ]


async def _told(connection: Connection, incidents: list[Incident]) -> set[str]:
    ids = [one.alert.id for one in incidents]
    return {name for (name,) in await connection.fetch(_SQL["told"], ids)} if ids else set()


async def _describe(
    connection: Connection, subject: Vertex, reached: list[Vertex], *, complete: bool
) -> tuple[list[str], Downstream]:
    """Return the subject's owners, and the nearest of what is reached."""
    datasets = [vertex for vertex in reached if vertex.kind is NodeKind.DATASET]
    jobs = [vertex for vertex in reached if vertex.kind is NodeKind.JOB]
    listed = [*datasets[:_MAX_LISTED], *jobs[:_MAX_LISTED]]
    nodes = await describe_nodes(connection, [subject, *listed])
    return nodes[subject].owners, Downstream(
        datasets=[nodes[vertex].id for vertex in datasets[:_MAX_LISTED]],
        jobs=[nodes[vertex].id for vertex in jobs[:_MAX_LISTED]],
        dataset_count=len(datasets),
        job_count=len(jobs),
        owners=sorted({owner for vertex in listed for owner in nodes[vertex].owners}),
        complete=complete,
    )


async def _destinations(connection: Connection, recipient: Recipient, kind: AlertKind) -> list[str]:
    if recipient.name.startswith(TEAM):
        return await list_destinations(connection, recipient.name.removeprefix(TEAM), kind)
    return [MAILTO + address for address in sorted(recipient.emails)]
