"""The whole log, as a download."""

from typing import Annotated

from litestar import get
from litestar.di import NamedDependency
from litestar.params import QueryParameter
from litestar.response import Stream

from gabo.core.access import Scope
from gabo.http.auth import needs
from gabo.queries.export import export_lines, gzipped
from gabo.store.database import Database

_LINES = "application/x-ndjson"


@get(
    "/api/v2/export",
    opt=needs(Scope.ADMIN),
    media_type=_LINES,
    response_description="One event or statement a line.",
    tags=["Operations"],
)
async def export(
    database: NamedDependency[Database],
    gzip: Annotated[
        bool, QueryParameter(description="Send with `Content-Encoding: gzip`.")
    ] = False,
) -> Stream:
    """Every event and statement so far, in the order of the log, as JSON Lines."""
    lines = await export_lines(database)
    if gzip:
        return Stream(gzipped(lines), media_type=_LINES, headers={"Content-Encoding": "gzip"})
    return Stream(lines, media_type=_LINES)


routes = [export]
