"""Keep the edges between jobs and datasets, and the count of reads of each dataset, up to date."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime
from uuid import UUID

from gabo.core.identity.nodes import NodeAssignment
from gabo.core.names import hash_id
from gabo.core.projection.facets import text
from gabo.core.projection.producers import airflow, trino
from gabo.core.projection.run import Role, RunAttribute, State
from gabo.core.projection.task_queries import ParentEvidence
from gabo.store.combined_statements import Read
from gabo.store.database import Connection
from gabo.store.derived.runs import Run, RunUpdate, changed_dataset_rows
from gabo.store.named_sql import load_queries, write_rows
from gabo.store.reads.facets import load_blobs

_SQL = load_queries(__file__)

_Read = tuple[int, int | None, int, str]


async def save(
    connection: Connection,
    updates: Sequence[RunUpdate],
    assignments: Mapping[int, NodeAssignment],
    changed_jobs: set[int],
) -> None:
    """Extend each edge's first and last time with these runs, and add their reads.

    `changed_jobs` are those whose current edges changed. `mark_current` must follow.
    """
    observed: dict[tuple[int, int, Role], tuple[datetime, tuple[datetime, str]]] = {}
    reads: Counter[_Read] = Counter()
    last_reads: dict[_Read, datetime] = {}
    for update in updates:
        before, run = update.before, update.after
        if run is None or run.job_id is None:
            continue
        moved = before is None or before.job_id != run.job_id
        for row in run.dataset_rows if moved else changed_dataset_rows(update):
            key = run.job_id, row.dataset_id, row.role
            seen = row.first_seen, (row.last_seen, run.facts.origin)
            known = observed.get(key, seen)
            observed[key] = min(seen[0], known[0]), max(seen[1], known[1])
        counted = _reads(before)
        for read, at in _reads(run).items():
            reads[read] += read not in counted
            last_reads[read] = max(at, last_reads.get(read, at))

    edges = [
        (*key, assignments[key[1]].node_at(last), first, last, origin)
        for key, (first, (last, origin)) in observed.items()
    ]
    await write_rows(
        connection, _SQL["add_reads"], [(*r, n, last_reads[r]) for r, n in reads.items()]
    )
    await write_rows(connection, _SQL["upsert"], edges)
    await _save_tries(connection, updates)
    await _add_definitions(
        connection, [u for u in updates if u.after and u.after.job_id in changed_jobs]
    )


async def mark_current(
    connection: Connection, updates: Sequence[RunUpdate], jobs: set[int]
) -> None:
    """Mark the current edges of these jobs.

    If a run was removed or moved to another job, which is rare, its old job's edges are first
    rebuilt from the remaining runs.
    """
    stale = {u.before.job_id for u in updates if u.before and _invalidates_edges(u.before, u.after)}
    recounted = [(id_,) for id_ in stale if id_ is not None]
    await write_rows(connection, _SQL["delete"], recounted)
    await write_rows(connection, _SQL["rebuild"], recounted)
    await write_rows(connection, _SQL["mark_current"], [*{*recounted, *((id_,) for id_ in jobs)}])


def find_jobs_to_mark(updates: Sequence[RunUpdate]) -> Read | None:
    """Return the read of the jobs whose current edges may come from several runs.

    The start and the end of a parent run decide whether the siblings before it still count.
    """
    jobs: set[int] = set()
    parents: set[UUID] = set()
    for update in updates:
        versions = [run for run in (update.before, update.after) if run]
        for run in versions:
            has_siblings = _facet_parent(run) or (run.facts.query and run.facts.query.grouped)
            if has_siblings and run.job_id is not None and run.summary.shape is not None:
                jobs.add(run.job_id)
        spans = {(run.facts.at, run.facts.ended_at, run.facts.placeholder) for run in versions}
        if len(spans) == len(versions):
            parents.update(run.facts.id for run in versions if not run.facts.static)
    return Read(_SQL["jobs_to_mark"], (list(jobs), list(parents))) if jobs or parents else None


def _facet_parent(run: Run) -> UUID | None:
    parent = run.parent_run
    return parent.id if parent and parent.link is ParentEvidence.FACET else None


async def _save_tries(connection: Connection, updates: Sequence[RunUpdate]) -> None:
    changed = [(_try_row(update.before), _try_row(update.after)) for update in updates]
    outdated = [old[:1] for old, new in changed if old and old != new]
    await write_rows(connection, _SQL["delete_tries"], outdated)
    await write_rows(
        connection, _SQL["save_tries"], [new for old, new in changed if new and old != new]
    )


def _try_row(run: Run | None) -> tuple[object, ...] | None:
    """Build a run's `task_try` row. The first try of a plain task needs none unless it fails."""
    parent = _facet_parent(run) if run else None
    found = airflow.try_of(run.facts) if run and parent else None
    if not (run and found) or (found == airflow.FIRST_TRY and run.facts.state is not State.FAILED):
        return None
    return run.key, run.job_id, parent, *found


async def _add_definitions(connection: Connection, updates: Sequence[RunUpdate]) -> None:
    """Record the pipelines that define a view, or replace a table, once they name their output."""
    runs = [
        (run, query)
        for update in updates
        if (run := update.after) and (query := run.facts.query) and query.grouped
        if run.facts.outputs and (query.verb.endswith("VIEW") or query.verb == "CREATE TABLE")
    ]
    patterns = await load_blobs(connection, (query.pattern for _, query in runs))
    rows = []
    for run, query in runs:
        of_view = query.verb.endswith("VIEW")
        replaces = trino.replaces_target(query.verb, text(patterns.parsed(query.pattern), "query"))
        rows += [
            (run.job_id, id_, hash_id(output.name.leaf), of_view, replaces)
            for id_, output in run.facts.outputs.items()
            if of_view or replaces
        ]
    await write_rows(connection, _SQL["add_definitions"], rows)


def _invalidates_edges(before: Run, after: Run | None) -> bool:
    if not before.facts.inputs and not before.facts.outputs:
        return False
    return (
        after is None
        or after.job_id != before.job_id
        or after.facts.origin != before.facts.origin
        or not _reads(before).keys() <= _reads(after).keys()
    )


def _reads(run: Run | None) -> dict[_Read, datetime]:
    query = run.facts.query if run else None
    if not (run and query and query.grouped and query.is_read):
        return {}
    user = run.facts.attribute(RunAttribute.USER) or ""
    return {
        (row.dataset_id, run.job_id, row.schema_id or 0, user): row.last_seen
        for row in run.dataset_rows
        if row.role is Role.INPUT and run.facts.state is State.COMPLETED
    }
