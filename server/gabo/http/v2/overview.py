"""The server at a glance."""

from litestar import get
from litestar.di import NamedDependency

from gabo.core.answers.overview import Overview
from gabo.queries.overview import overview
from gabo.store.database import Database


@get("/api/v2/overview", tags=["Operations"])
async def get_overview(database: NamedDependency[Database]) -> Overview:
    """The ingest rate, each producer and when it was last heard, and why events were refused."""
    async with database.reading() as connection:
        return await overview(connection)


routes = [get_overview]
