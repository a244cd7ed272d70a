"""List the jobs, datasets and runs that a purge will erase, including soft-deleted ones."""

from dataclasses import dataclass
from typing import Literal

from gabo.core.erasure.log_entries import Erasure
from gabo.core.errors import NotFoundError
from gabo.core.names import Name
from gabo.store.database import Connection
from gabo.store.named_sql import load_queries

_SQL = load_queries(__file__)


@dataclass(frozen=True, slots=True)
class PurgeTarget:
    kind: Literal["namespace", "job", "dataset"]
    name: Name
    """A namespace has an empty name."""

    @property
    def text(self) -> str:
        return self.name.namespace if self.kind == "namespace" else self.name.name


@dataclass(frozen=True, slots=True)
class PurgeScope:
    erasure: Erasure
    jobs: list[Name]
    datasets: list[Name]
    run_keys: list[int]
    run_count: int


async def find_purge_scope(
    connection: Connection, target: PurgeTarget, earlier: PurgeScope | None = None
) -> PurgeScope:
    """List what the purge of a target erases, or raise `NotFoundError`.

    A job takes its tasks and runs with it, a dataset all of its names, and a namespace everything
    in it. A name that was folded into another job takes only the runs that were sent under it.
    With an `earlier` scope, the names that stay are not loaded again unless the erased ones differ.
    """
    namespace = target.name.namespace if target.kind == "namespace" else None
    jobs = await connection.fetch(_SQL["jobs"], target.kind, target.name.id)
    datasets = await connection.fetch(_SQL["datasets"], target.kind, target.name.id)
    job_ids, dataset_ids = ([row[0] for row in rows] for rows in (jobs, datasets))
    sent_as = target.name if target.kind == "job" and not jobs else None
    aliases = await connection.fetch(_SQL["aliases"], job_ids, sent_as and sent_as.id)
    runs = await connection.fetch(_SQL["runs"], job_ids, [row["name_id"] for row in aliases])
    if not (jobs or datasets or runs or await connection.fetchval(_SQL["namespace"], namespace)):
        where = "" if namespace else f" in namespace '{target.name.namespace}'"
        raise NotFoundError(f"there is no {target.kind} '{target.text}'{where}")
    other_names = {Name(row["namespace"], row["name"]) for row in aliases}
    related = await connection.fetch(_SQL["related_runs"], job_ids, dataset_ids)
    job_names = frozenset(Name(row[1], name) for row in jobs for name in row[2:4]) | other_names
    dataset_names = frozenset(Name(row[1], row[2]) for row in datasets)
    if earlier and (earlier.erasure.jobs, earlier.erasure.datasets) == (job_names, dataset_names):
        kept_names = earlier.erasure.kept_names
    else:
        kept = await connection.fetch(_SQL["kept_names"], job_ids, dataset_ids, namespace)
        kept_names = frozenset(name for (name,) in kept)
    erasure = Erasure(
        namespace,
        job_names,
        dataset_names,
        frozenset((run["id"], run["claim_id"]) for run in runs),
        frozenset(id_ for (id_,) in related),
        kept_names,
    )
    return PurgeScope(
        erasure,
        sorted([Name(row[1], row[3]) for row in jobs] or other_names),
        sorted(erasure.datasets),
        [run["key"] for run in runs],
        sum(not run["static"] for run in runs),
    )


async def find_datasets_only_used_by(connection: Connection, scope: PurgeScope) -> list[Name]:
    """List the other datasets that only the erased runs ever read or wrote."""
    rows = await connection.fetch(_SQL["only_used_by"], scope.run_keys)
    return sorted({Name(*row) for row in rows} - scope.erasure.datasets)


async def find_similar_names(
    connection: Connection, target: PurgeTarget, scope: PurgeScope
) -> list[Name]:
    """List the jobs and datasets that stay although their names contain the target's name."""
    rows = await connection.fetch(_SQL["similar_names"], target.text)
    return sorted({Name(*row) for row in rows} - scope.erasure.datasets - scope.erasure.jobs)
