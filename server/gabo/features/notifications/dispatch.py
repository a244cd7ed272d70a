"""Turns queued alerts into notifications for teams and followers, each exactly once."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime, timedelta
from uuid import UUID, uuid4

import asyncpg
import msgspec
import structlog

from gabo.config.notifications import NotificationSettings
from gabo.core.answers.notifications import Notification
from gabo.core.teams import Teams
from gabo.features.notifications import deliveries
from gabo.features.notifications.causes import Incident, load_incidents
from gabo.features.notifications.planning import Plan, find_explanations, plan_messages
from gabo.graph.edges import EdgeLoader
from gabo.store.database import Database, is_outage
from gabo.store.named_sql import load_queries
from gabo.store.reads.query_plans import reading_by_index
from gabo.store.reads.redaction import redact_answer
from gabo.store.reads.teams import read_teams
from gabo.store.reads.visibility import visibility_of

_SQL = load_queries(__file__, "queries.sql")
_log = structlog.get_logger()

_ALERTS_PER_PASS = 200
_LONGEST_WAIT = timedelta(minutes=2)
_RETRY_AFTER = timedelta(minutes=10)


async def notify_recipients(
    database: Database, settings: NotificationSettings, now: datetime, *, checking: bool = False
) -> bool:
    """Handle up to 200 queued alerts, causes before effects. Return True if more may wait.

    While checks are still due, an alert waits up to two minutes, as its cause may be among them.
    """
    async with database.connection() as connection:
        until = now - _LONGEST_WAIT if checking else now
        rows = await connection.fetch(_SQL["queued"], until, _ALERTS_PER_PASS)
        queued: dict[UUID, datetime] = {row[0]: row[1] for row in rows}
        incidents = await load_incidents(connection, queued) if queued else []
        incidents = [one for one in incidents if one.alert.resolved_at is None]
        for id_ in queued.keys() - {one.alert.id for one in incidents}:
            await connection.execute(_SQL["dequeue"], id_, queued[id_])

    explained = []
    for incident in incidents:
        async with _postponing(database, incident, now), reading_by_index(database) as connection:
            edges = EdgeLoader(connection, reads=False)
            explained.append((incident, await find_explanations(edges, incident, now)))
    # An effect has its cause's explanations, and the cause too.
    explained.sort(key=lambda pair: (len(pair[1]), pair[0].alert.since, pair[0].alert.node))
    for incident, explanations in explained:
        async with _postponing(database, incident, now):
            async with reading_by_index(database) as connection:
                teams, edges = await read_teams(connection), EdgeLoader(connection, reads=False)
                plans = await plan_messages(edges, teams, incident, explanations, now)
            outgoing = [(plan, await _outgoing(database, settings, teams, plan)) for plan in plans]
            await _store(database, incident, queued[incident.alert.id], outgoing, now)
    return len(queued) == _ALERTS_PER_PASS


@asynccontextmanager
async def _postponing(database: Database, incident: Incident, now: datetime) -> AsyncIterator[None]:
    """Put off an alert whose handling raises, so that it does not block all others."""
    try:
        yield
    except Exception as error:
        if is_outage(error) or isinstance(error, asyncpg.InterfaceError):
            raise
        _log.exception("notifying failed", alert=str(incident.alert.id))
        async with database.connection() as connection:
            await connection.execute(_SQL["postpone"], incident.alert.id, now + _RETRY_AFTER)


async def _outgoing(
    database: Database, settings: NotificationSettings, teams: Teams, plan: Plan
) -> Notification | None:
    """Return the message as it may leave the server, if it goes anywhere."""
    if not plan.destinations:
        return None
    if plan.recipient.sees is None or not settings.redact:
        return plan.message
    visibility = visibility_of(teams, plan.recipient.sees)
    async with reading_by_index(database) as connection:
        return await redact_answer(connection, visibility, plan.message)


async def _store(
    database: Database,
    incident: Incident,
    queued_at: datetime,
    outgoing: list[tuple[Plan, Notification | None]],
    now: datetime,
) -> None:
    """Take the alert off the queue and store its messages, unless another server just has."""
    alert_id = incident.alert.id
    async with database.writing(lock=False) as connection:
        if not await connection.fetchval(_SQL["dequeue"], alert_id, queued_at):
            return
        for plan, to_send in outgoing:
            message = plan.message
            is_new = await connection.fetchval(
                _SQL["save_notification"],
                *(alert_id, plan.recipient.name, len(incident.causes)),
                *(message.id if message else uuid4(), now),
                msgspec.json.encode(message) if message else None,
            )
            if is_new and to_send:
                await deliveries.queue(connection, plan.destinations, to_send)
