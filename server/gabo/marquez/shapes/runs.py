"""Builds Marquez's responses for runs and upstream runs."""

from datetime import UTC, datetime, timedelta
from uuid import UUID

from gabo.core.projection.facets import mapping
from gabo.core.projection.run import State
from gabo.marquez.reads.upstream_runs import UpstreamRun
from gabo.marquez.shapes.common import Facets, Id, MarquezResponse, Time, ids, time, time_or_none
from gabo.store.reads import runs
from gabo.store.reads.facets import content_of

_MILLISECOND = timedelta(milliseconds=1)
_EPOCH = datetime.fromtimestamp(0, UTC)


class VersionId(MarquezResponse):
    namespace: str
    name: str
    version: UUID


class RunDataset(MarquezResponse):
    dataset_version_id: VersionId
    facets: Facets


class Run(MarquezResponse):
    id: UUID
    created_at: Time
    updated_at: Time
    nominal_start_time: Time | None
    nominal_end_time: Time | None
    state: State
    started_at: Time | None
    ended_at: Time | None
    duration_ms: int | None
    args: dict[str, str]
    job_version: VersionId | None
    input_dataset_versions: list[RunDataset]
    output_dataset_versions: list[RunDataset]
    facets: Facets
    other_jobs: tuple[Id, ...] = ()


class Runs(MarquezResponse):
    runs: list[Run]
    total_count: int


class RunFacets(MarquezResponse):
    run_id: UUID
    facets: Facets


class UpstreamJob(MarquezResponse):
    namespace: str
    name: str
    version: UUID | None


class RunSummary(MarquezResponse):
    id: UUID
    start: Time | None
    end: Time | None
    status: State


class UpstreamInput(VersionId):
    produced_by_run_id: UUID | None


class UpstreamStep(MarquezResponse):
    job: UpstreamJob
    run: RunSummary
    inputs: list[UpstreamInput]


class Upstream(MarquezResponse):
    runs: list[UpstreamStep]


def run(found: runs.Run) -> Run:
    started, ended = found.started_at, found.ended_at
    created_at, updated_at = time(found.created_at), time(found.updated_at)
    return Run(
        id=found.id,
        created_at=created_at,
        updated_at=updated_at,
        nominal_start_time=time_or_none(found.nominal_start),
        nominal_end_time=time_or_none(found.nominal_end),
        state=found.state,
        # Nearly always the same times, which need not be formatted again.
        started_at=created_at if started == found.created_at else time_or_none(started),
        ended_at=updated_at if ended == found.updated_at else time_or_none(ended),
        duration_ms=_milliseconds(ended) - _milliseconds(started) if started and ended else None,
        args=_args(found),
        job_version=VersionId(*found.job, found.job_version) if found.job_version else None,
        input_dataset_versions=_datasets(found.inputs),
        output_dataset_versions=_datasets(found.outputs),
        facets=found.facets,
        other_jobs=tuple(ids(found.other_jobs)),
    )


def run_or_none(found: runs.Run | None) -> Run | None:
    return run(found) if found else None


def upstream_step(found: UpstreamRun) -> UpstreamStep:
    times = time_or_none(found.started_at), time_or_none(found.ended_at)
    return UpstreamStep(
        UpstreamJob(*found.job, found.job_version),
        RunSummary(found.id, *times, found.state),
        [UpstreamInput(*use.dataset, use.version, use.writer_id) for use in found.inputs],
    )


def _milliseconds(at: datetime) -> int:
    return (at - _EPOCH) // _MILLISECOND


def _datasets(used: list[runs.RunDataset]) -> list[RunDataset]:
    return [RunDataset(VersionId(*use.dataset, use.version), use.facets) for use in used]


def _args(found: runs.Run) -> dict[str, str]:
    """Builds `args`, in which Marquez repeats the nominal times (without `:00`) and the parent."""
    if given := content_of(found.facets, "gabo_args"):
        return {name: str(value) for name, value in mapping(given, "args").items()}
    nominal = {"nominal_start_time": found.nominal_start, "nominal_end_time": found.nominal_end}
    args = {
        name: time(at.astimezone(UTC)).replace(":00Z", "Z") for name, at in nominal.items() if at
    }
    if parent := found.cited_parent:
        args |= {"run_id": str(found.parent_id), "name": parent.name, "namespace": parent.namespace}
    return args
