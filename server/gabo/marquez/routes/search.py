"""Serves Marquez's search by name, and its `v2beta` search, which here needs no OpenSearch."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Annotated, TypeAlias

from litestar import get
from litestar.di import NamedDependency
from litestar.params import QueryParameter

from gabo.core.answers.search import Hit
from gabo.core.errors import InvalidError
from gabo.features.catalog.service import last_runs_on
from gabo.features.search.service import KINDS, SearchScope, find_by_name, search
from gabo.marquez.routes.parameters import Count
from gabo.marquez.shapes import search as shapes
from gabo.store.database import Connection, Database
from gabo.store.reads.datasets import load_datasets
from gabo.store.reads.jobs import load_jobs
from gabo.store.reads.paging import PageRequest
from gabo.store.reads.redaction import redact_part

_JOB_KINDS = KINDS[1:]
_FILTERS = {"DATASET": KINDS[:1], "JOB": _JOB_KINDS}
_NEWEST_FIRST = {"NAME": False, "UPDATE_AT": True, "UPDATED_AT": True}
_DAY = r"^\d{4}-\d{2}-\d{2}$"
_OPENSEARCH_PAGE = PageRequest(10)

SearchText: TypeAlias = Annotated[str, QueryParameter(max_length=2000)]
Day: TypeAlias = Annotated[str | None, QueryParameter(description="A day in UTC, as YYYY-MM-DD.")]


@get("/api/v1/search", tags=["Search"])
async def search_names(
    database: NamedDependency[Database],
    q: SearchText = "",
    only: Annotated[str, QueryParameter(name="filter", description="dataset or job")] = "",
    sort: Annotated[str, QueryParameter(description="name or update_at")] = "name",
    limit: Count = 10,
    namespace: Annotated[str | None, QueryParameter()] = None,
    before: Day = None,
    after: Day = None,
) -> shapes.NameSearchResults:
    """The datasets and jobs whose name contains `q`, in any case. `%` and `_` are wildcards."""
    if not q.strip():
        raise InvalidError("query param q must not be blank")
    if only and only.upper() not in _FILTERS:
        raise InvalidError("query param filter must be one of [DATASET, JOB]")
    if sort and sort.upper() not in _NEWEST_FIRST:
        raise InvalidError("query param sort must be one of [NAME, UPDATE_AT]")
    kinds = _FILTERS.get(only.upper(), KINDS)
    scope = SearchScope(kinds, namespace, _day("before", before), _day("after", after))
    newest_first = _NEWEST_FIRST.get(sort.upper(), False)
    async with database.reading() as connection:
        found = await find_by_name(connection, q, scope, limit, newest_first=newest_first)
    return shapes.search_results(found)


@get("/api/v2beta/search/jobs", tags=["Search"])
async def search_jobs(database: NamedDependency[Database], q: SearchText = "") -> shapes.JobHits:
    """The ten jobs that match best, in the format of Marquez's OpenSearch results."""
    async with database.reading() as connection:
        found = await _hits(connection, q, _JOB_KINDS)
        jobs = await load_jobs(connection, list(found))
    highlights = [shapes.highlights(hit) for hit in found.values()]
    return shapes.JobHits([shapes.indexed_job(job) for job in jobs], highlights)


@get("/api/v2beta/search/datasets", tags=["Search"])
async def search_datasets(
    database: NamedDependency[Database], q: SearchText = ""
) -> shapes.DatasetHits:
    """The ten datasets that match best, in the format of Marquez's OpenSearch results."""
    async with database.reading() as connection:
        found = await _hits(connection, q, ["dataset"])
        ids = list(found)
        datasets, runs = await load_datasets(connection, ids), await last_runs_on(connection, ids)
    return shapes.DatasetHits(
        [shapes.indexed_dataset(one, runs.get(one.summary.node_id)) for one in datasets],
        [shapes.highlights(hit) for hit in found.values()],
    )


async def _hits(connection: Connection, text: str, kinds: Sequence[str]) -> dict[int, Hit]:
    """Search, and leave out what matched only in text that is withheld from the caller."""
    found = await search(connection, text, _OPENSEARCH_PAGE, kinds=kinds)
    ids = {hit.id: key.id for hit, key in zip(found.results.results, found.keys, strict=True)}
    kept = (await redact_part(connection, found.results)).results
    return {ids[hit.id]: hit for hit in kept if hit.id in ids}


def _day(parameter: str, text: str | None) -> datetime | None:
    if text is None:
        return None
    if not re.fullmatch(_DAY, text, re.ASCII):
        raise InvalidError(f'query param {parameter} must match "{_DAY}"')
    try:
        return datetime.fromisoformat(text).replace(tzinfo=UTC)
    except ValueError:
        raise InvalidError(f"query param {parameter} is not a valid date") from None


routes = [search_names, search_jobs, search_datasets]
