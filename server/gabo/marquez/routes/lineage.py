"""Serves Marquez's lineage graph, and its list of lineage events."""

from datetime import datetime
from typing import Annotated, Any

from litestar import get
from litestar.di import NamedDependency
from litestar.params import FromQuery, QueryParameter

from gabo.core.errors import InvalidError, NotFoundError
from gabo.core.events.times import parse_time
from gabo.marquez.reads.events import list_run_events
from gabo.marquez.reads.graph import graph_around_dataset, graph_around_job
from gabo.marquez.routes.parameters import Count
from gabo.marquez.shapes.common import MarquezResponse
from gabo.marquez.shapes.graph import Graph, graph
from gabo.store.database import Database
from gabo.store.reads.lookup import find_dataset, find_job, first_split
from gabo.store.reads.paging import PageRequest
from gabo.store.reads.query_plans import reading_by_index
from gabo.store.reads.visibility import held_on


class Events(MarquezResponse):
    events: list[Any]
    total_count: int


@get("/api/v1/lineage", tags=["Lineage"])
async def get_lineage(
    database: NamedDependency[Database],
    node: Annotated[
        str,
        QueryParameter(
            name="nodeId", description="`dataset:NAMESPACE:NAME` or `job:NAMESPACE:NAME`"
        ),
    ],
    depth: Count = 20,
    limit: Annotated[
        int, QueryParameter(ge=1, le=20_000, description="The most jobs to show, nearest first.")
    ] = 5000,
) -> Graph:
    """The jobs up to `depth` shared datasets away, in either direction, with their datasets."""
    kind, _, rest = node.partition(":")
    if kind not in ("dataset", "job") or ":" not in rest:
        raise NotFoundError(
            f"Node '{node}' not found: expected dataset:NAMESPACE:NAME or job:NAMESPACE:NAME."
        )
    async with reading_by_index(database) as connection:
        if kind == "job" and (job := await first_split(connection, rest, find_job)):
            found = await graph_around_job(connection, job[1].id, depth, limit)
        elif kind == "dataset" and (table := await first_split(connection, rest, find_dataset)):
            found = await graph_around_dataset(
                connection, table[1].id, depth, limit, table[0].namespace
            )
        else:
            raise NotFoundError(f"{kind.title()} '{rest}' not found.")
        held = await held_on(connection)
    return graph(found, held)


@get("/api/v1/events/lineage", tags=["Lineage"])
async def list_events(
    database: NamedDependency[Database],
    before: FromQuery[str | None] = None,
    after: FromQuery[str | None] = None,
    direction: Annotated[
        str, QueryParameter(name="sortDirection", description="`desc` or `asc`")
    ] = "desc",
    limit: Count = 100,
    offset: Count = 0,
) -> Events:
    """Run events as they were sent, ordered by event time, from `after` up to `before`."""
    if direction.lower() not in ("asc", "desc"):
        raise InvalidError("query param sortDirection must be one of [DESC, ASC]")
    start, end = _time("after", after), _time("before", before)
    async with reading_by_index(database) as connection:
        page = await list_run_events(
            connection,
            PageRequest(limit, offset),
            after=start,
            before=end,
            newest_first=direction.lower() == "desc",
        )
    return Events(page.items, page.total)


def _time(parameter: str, text: str | None) -> datetime | None:
    if not text:
        return None
    # The + of an offset arrives as a space unless the caller encoded it.
    date, separator, clock = text.partition("T")
    try:
        return parse_time(date + separator + clock.replace(" ", "+"))
    except ValueError as error:
        raise InvalidError(f"query param {parameter}: {error}") from None


routes = [get_lineage, list_events]
