"""Assembles the server from its routes and workers, runs it, and drains it when it stops."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager, nullcontext
from functools import cache
from typing import Any

from litestar import Litestar
from litestar.datastructures import State
from litestar.openapi import OpenAPIConfig

from gabo.config.rules_file import Config
from gabo.config.settings import Settings
from gabo.features.admin import routes as admin
from gabo.features.alerts import routes as alerts
from gabo.features.alerts import worker as alerts_worker
from gabo.features.atlas import routes as atlas
from gabo.features.audit import routes as audit
from gabo.features.capture import routes as capture
from gabo.features.catalog import descriptions
from gabo.features.catalog import routes as catalog
from gabo.features.connectors import routes as connectors
from gabo.features.connectors import worker as connectors_worker
from gabo.features.declarations import routes as declarations
from gabo.features.diff import routes as diff
from gabo.features.glossary import routes as glossary
from gabo.features.iceberg import routes as iceberg
from gabo.features.iceberg import worker as iceberg_worker
from gabo.features.identity import routes as identity
from gabo.features.impact import routes as impact
from gabo.features.impact import worker as impact_worker
from gabo.features.lineage import routes as lineage
from gabo.features.models import routes as models
from gabo.features.notifications import routes as notifications
from gabo.features.ownership import routes as ownership
from gabo.features.quality import routes as quality
from gabo.features.relay import routes as relay
from gabo.features.relay import worker as relay_worker
from gabo.features.reports import routes as reports
from gabo.features.search import routes as search
from gabo.features.tags import routes as tags
from gabo.features.teams import routes as teams
from gabo.features.unused import routes as unused
from gabo.http import event_routes, health, openapi, sign_in, web
from gabo.http.auth import authenticate
from gabo.http.bodies import Bodies, limit_bodies
from gabo.http.credentials import ApiKeys, Credentials
from gabo.http.dependencies import Services, dependencies
from gabo.http.errors import answer_failure
from gabo.http.listener import Listener, accepting_sockets
from gabo.http.middleware import OuterMiddleware
from gabo.http.offload import Offloader, offload
from gabo.http.routing import App
from gabo.http.server import Server
from gabo.http.team_access import redact_response
from gabo.http.urls import decode_parameters
from gabo.ingest.service import Ingest
from gabo.marquez.api import routes as marquez_routes
from gabo.store.database import Database
from gabo.store.event_loops import entered_on, loop_in_thread
from gabo.store.rejected_events import RejectedEventLog
from gabo.store.side_process import SideProcess
from gabo.workers import rebuild, retention, rules
from gabo.workers.supervisor import supervising
from gabo.workers.worker import Worker, WorkerServices

ROUTES = [
    *event_routes.routes,
    *health.routes,
    *openapi.routes,
    *sign_in.routes,
    *web.routes,
    *admin.routes,
    *alerts.routes,
    *atlas.routes,
    *audit.routes,
    *capture.routes,
    *catalog.routes,
    *connectors.routes,
    *declarations.routes,
    *descriptions.routes,
    *diff.routes,
    *glossary.routes,
    *iceberg.routes,
    *identity.routes,
    *impact.routes,
    *lineage.routes,
    *models.routes,
    *ownership.routes,
    *quality.routes,
    *relay.routes,
    *reports.routes,
    *search.routes,
    *tags.routes,
    *teams.routes,
    *unused.routes,
    *notifications.routes,
    *marquez_routes,
]

# Each of these lists the workers that the rules file asks for.
WORKERS = [
    alerts_worker.workers,
    connectors_worker.workers,
    iceberg_worker.workers,
    impact_worker.workers,
    relay_worker.workers,
    rebuild.workers,
    retention.workers,
    rules.workers,
]


def create_app(services: Services, offloader: Offloader) -> Litestar:
    return _assemble(
        None,
        state=State({"services": services, "specification": specification, "offloader": offloader}),
        request_max_body_size=int(services.settings.max_body_size),
    )


def app_for_reads(
    settings: Settings, config: Config, database: Database, loop: asyncio.AbstractEventLoop
) -> Litestar:
    """Build the app of the side process, which stores no rules file and runs no workers."""
    services = Services(
        settings,
        config,
        database.with_read_timeout(settings.read_timeout),
        Ingest(database, config, settings.limits),
        Bodies(settings),
        Credentials(settings, ApiKeys(settings), database),
        RejectedEventLog(database),
    )
    return create_app(services, Offloader(loop, settings))


@cache
def specification() -> dict[str, Any]:
    """Build the OpenAPI document of all routes. This is slow, so start-up does not call it."""
    return openapi.describe(_assemble)


def _assemble(openapi_config: OpenAPIConfig | None, **options: Any) -> App:
    return App(
        ROUTES,
        dependencies=dependencies(),
        middleware=[decode_parameters, authenticate, limit_bodies, offload],
        # Litestar looks for a handler by status before it looks by class.
        exception_handlers={Exception: answer_failure, 500: answer_failure},
        after_request=redact_response,
        openapi_config=openapi_config,
        logging_config=None,
        **options,
    )


def _workers(services: WorkerServices) -> list[Worker]:
    return [worker for list_workers in WORKERS for worker in list_workers(services)]


@asynccontextmanager
async def running_app(
    settings: Settings,
    config: Config,
    keys: ApiKeys,
    database: Database,
    own_url: str,
    side: SideProcess | None = None,
) -> AsyncIterator[OuterMiddleware]:
    """Start ingest and the background workers, and yield the ASGI app that answers requests.

    Leaving the block commits the events that are still queued. Without a `side` process, heavy
    work stays in this one.
    """
    async with (
        aclosing(side) if side else nullcontext(),
        Ingest(database, config, settings.limits) as ingest,
        loop_in_thread("requests", database, size=8) as request_loop,
        loop_in_thread("workers", database, size=6) as worker_loop,
        entered_on(
            worker_loop,
            supervising(
                database, _workers(WorkerServices(database, ingest, config, own_url, side))
            ),
        ),
        aclosing(RejectedEventLog(database)) as refusals,
    ):
        credentials = Credentials(settings, keys, database)
        for_requests = database.with_read_timeout(settings.read_timeout)
        services = Services(
            settings, config, for_requests, ingest, Bodies(settings), credentials, refusals
        )
        offloader = Offloader(request_loop, settings, side)
        yield OuterMiddleware(create_app(services, offloader), services)


async def serve(
    settings: Settings,
    config: Config,
    keys: ApiKeys,
    listener: Listener,
    database: Database,
    on_ready: Callable[[Server], None],
    side: SideProcess | None = None,
) -> None:
    """Answer requests in this process until it is told to stop."""
    async with running_app(settings, config, keys, database, listener.url, side) as app:
        server: Server = Server(app, settings, listener, lambda: on_ready(server))
        await server.serve(accepting_sockets(listener))
