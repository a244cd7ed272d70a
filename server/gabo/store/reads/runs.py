"""Loads runs with their inputs, outputs and facets."""

import struct
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache
from uuid import UUID

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from gabo.core.errors import NotFoundError
from gabo.core.names import Name
from gabo.core.projection.facets import blob_ids
from gabo.core.projection.run import Role, RunAttribute, RunFacts, RunOutline, State
from gabo.store.database import Connection
from gabo.store.named_sql import load_queries
from gabo.store.packing import unpack, unpack_facts
from gabo.store.reads.facets import Facets, load_blobs
from gabo.store.reads.paging import Page, PageRequest, check_answer_size
from gabo.store.reads.run_datasets import load_inputs_and_outputs

_SQL = load_queries(__file__)

JOB_VERSION = struct.Struct(">qq")
"""A job version's id is the job's key and the version's hash, so it can be taken apart again."""


class RunDataset(Struct, frozen=True, gc=False):
    dataset: Name
    version: UUID
    facets: Facets


class Run(Struct, frozen=True, gc=False):
    key: int
    id: UUID
    job_id: int
    job: Name
    job_version: UUID | None
    state: State
    created_at: datetime
    updated_at: datetime
    started_at: datetime | None
    ended_at: datetime | None
    nominal_start: datetime | None
    nominal_end: datetime | None
    parent_id: UUID | None
    cited_parent: Name | None
    """The job that the run's `parent` facet names."""
    error: str | None
    inputs: list[RunDataset]
    outputs: list[RunDataset]
    facets: Facets
    """Without the large facets that stay in the log, unless the run comes from `get_run`."""
    other_jobs: list[Name]
    """Jobs that reported a run with the same id."""


class _EventRun(Struct):
    facets: Facets


class _Event(Struct):
    run: _EventRun


@lru_cache(maxsize=256)
def job_version_id(job_id: int, version: int | None) -> UUID | None:
    return None if version is None else UUID(bytes=JOB_VERSION.pack(job_id, version))


async def get_run(connection: Connection, key: int) -> Run:
    """Load one run with all its facets. Raise `NotFoundError` if there is none."""
    run = (await load_runs(connection, [key])).get(key)
    if run is None:
        raise NotFoundError("Run not found.")
    return replace(run, facets=await run_facets(connection, key))


async def list_runs(connection: Connection, job_id: int, paging: PageRequest) -> Page[Run]:
    """List a job's runs, newest first."""
    runs = await newest_runs(connection, [job_id], paging)
    return Page(runs[job_id], await connection.fetchval(_SQL["count"], job_id))


async def newest_runs(
    connection: Connection, job_ids: list[int], paging: PageRequest
) -> defaultdict[int, list[Run]]:
    rows = await connection.fetch(_SQL["newest"], job_ids, *paging.bounded())
    runs = await load_runs(connection, (key for _, key in rows))
    by_job = defaultdict(list)
    for job_id, key in rows:
        by_job[job_id].append(runs[key])
    return by_job


async def load_runs(connection: Connection, keys: Iterable[int | None]) -> dict[int, Run]:
    wanted = list({key for key in keys if key is not None})
    if not wanted:
        return {}
    check_answer_size(len(wanted))
    rows = await connection.fetch(_SQL["by_key"], wanted)
    uses = await load_inputs_and_outputs(connection, wanted)
    blobs = await load_blobs(
        connection,
        (id_ for of_run in uses.values() for u in of_run.values() for id_ in u.facet_ids),
    )

    def datasets(key: int, role: Role) -> list[RunDataset]:
        used = uses[key, role].values()
        return [RunDataset(use.dataset, use.version, blobs.named(use.facet_ids)) for use in used]

    runs = {}
    for key, job_id, namespace, name, version, parent_id, packed, other_jobs in rows:
        facts = unpack_facts(packed, RunOutline)
        runs[key] = Run(
            key=key,
            id=facts.id,
            job_id=job_id,
            job=Name(namespace, name),
            job_version=job_version_id(job_id, version),
            state=facts.state,
            created_at=facts.created_at,
            updated_at=facts.updated_at,
            started_at=facts.started_at,
            ended_at=facts.ended_at,
            nominal_start=_time_from_note(facts, RunAttribute.NOMINAL_START),
            nominal_end=_time_from_note(facts, RunAttribute.NOMINAL_END),
            parent_id=parent_id,
            cited_parent=facts.parent.job if facts.parent else None,
            error=facts.attribute(RunAttribute.ERROR),
            inputs=datasets(key, Role.INPUT),
            outputs=datasets(key, Role.OUTPUT),
            facets=_inline_facets(facts),
            other_jobs=[Name(*other) for other in other_jobs],
        )
    return runs


async def run_facets(connection: Connection, key: int) -> Facets:
    """Load all facets of a run. Large ones are read from the logged events that hold them."""
    facts = await _facts(connection, key)
    facets = _inline_facets(facts)
    bulky = {name: UUID(bytes=facet.event) for name, facet in facts.facets.items() if facet.event}
    if bulky:
        for digest, body in await connection.fetch(_SQL["events"], list(set(bulky.values()))):
            sent = msgspec.json.decode(unpack(body), type=_Event).run.facets
            facets |= {name: sent[name] for name in sent if bulky.get(name) == digest}
    return facets


async def job_facets_of_run(connection: Connection, key: int) -> Facets:
    """Load the job's facets as this run reported them."""
    ids = blob_ids((await _facts(connection, key)).job_facets)
    return (await load_blobs(connection, ids)).named(ids)


async def _facts(connection: Connection, key: int) -> RunFacts:
    return unpack_facts(await connection.fetchval(_SQL["facts"], key), RunFacts)


def _inline_facets(facts: RunOutline) -> Facets:
    return {name: msgspec.Raw(facet.json) for name, facet in facts.facets.items() if facet.json}


def _time_from_note(facts: RunOutline, note: RunAttribute) -> datetime | None:
    text = facts.attribute(note)
    return datetime.fromisoformat(text) if text else None
