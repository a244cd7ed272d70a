"""Apply a batch of log entries to the derived tables.

The number of SQL statements does not grow with the number of events in the batch.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby

from gabo.core.events.metadata_edit import MetadataEdit
from gabo.core.projection.project import Projection
from gabo.core.rules import Rules
from gabo.core.rules.stored import RULES
from gabo.store.combined_statements import combining_writes, fetch_together
from gabo.store.database import Connection
from gabo.store.derived import (
    activity,
    addresses,
    changes,
    content,
    dbt_scans,
    edges,
    inferred_states,
    metadata,
    parents,
    rules,
    search,
    work_tables,
)
from gabo.store.derived.datasets import Datasets
from gabo.store.derived.jobs import Jobs
from gabo.store.derived.runs import Runs, RunUpdate

_WRITTEN_BY_MOST_EVENTS = frozenset(
    {"activity", "dataset", "run", "run_dataset", "job", "usage", "edge"}
)


@dataclass(frozen=True, slots=True)
class Failed:
    """The reason why an entry is in the log but not in the derived tables."""

    error: str


ProjectionResult = Projection | MetadataEdit | Failed


@dataclass(frozen=True, slots=True)
class LoggedEntry:
    seq: int
    received_at: datetime
    result: ProjectionResult
    packed_facets: Mapping[int, bytes] = field(default_factory=dict)
    """Facets that were compressed before the write lock was taken, by blob id."""


async def apply(connection: Connection, entries: Sequence[LoggedEntry], config: Rules) -> None:
    """Apply the entries in log order. The caller holds the write lock, or writes replay tables."""
    await activity.record_failures(
        connection, [(e.seq, e.result.error) for e in entries if isinstance(e.result, Failed)]
    )
    # A soft delete hides earlier events but not later ones, so edits and events keep their order.
    for is_edit, group in groupby(entries, key=lambda e: isinstance(e.result, MetadataEdit)):
        if is_edit:
            edits = [e.result for e in group if isinstance(e.result, MetadataEdit)]
            await metadata.apply(connection, edits)
            if any(edit.subject == RULES for edit in edits):
                await rules.save_version(connection)
        elif events := [(e, e.result) for e in group if isinstance(e.result, Projection)]:
            async with combining_writes(connection, _WRITTEN_BY_MOST_EVENTS) as combining:
                await _apply_events(combining, events, config)


async def _apply_events(
    connection: Connection, events: Sequence[tuple[LoggedEntry, Projection]], config: Rules
) -> None:
    runs, datasets = Runs(connection), Datasets(connection, config.identity)
    projections = [projection for _, projection in events]
    facets = content.Facets(projections)
    datasets.add_events(projections)
    stored_runs, stored_datasets, missing = await fetch_together(
        connection, runs.expect(projections), datasets.expect(), facets.find_missing()
    )
    runs.merge({entry.seq: projection for entry, projection in events}, stored_runs)
    datasets.take(stored_datasets)
    packed = {id_: facet for entry, _ in events for id_, facet in entry.packed_facets.items()}
    source_datasets, new_schemas = await facets.store(connection, missing, packed)
    for name in source_datasets:
        datasets.add_name(name)

    saved = await _save(connection, runs, datasets, events, new_schemas)
    moved = await work_tables.fold(connection, saved, datasets)
    if moved.updates():
        await _save(connection, moved, Datasets(connection, config.identity), (), {})


async def _save(
    connection: Connection,
    runs: Runs,
    datasets: Datasets,
    events: Sequence[tuple[LoggedEntry, Projection]],
    new_schemas: Mapping[int, set[str]],
) -> list[RunUpdate]:
    """Write the changed runs and all that follows from them, and return their updates."""
    jobs = Jobs(connection)
    await jobs.assign(runs)
    await dbt_scans.join_scans_to_runs(connection, runs)
    await parents.link(connection, runs)
    await inferred_states.end_with_spark_applications(runs)
    updates = runs.updates()
    datasets.add_runs(updates)
    await changes.record(connection, updates, datasets)

    await activity.count(connection, [(entry.received_at, event) for entry, event in events])
    await runs.save(updates, datasets.assignments)
    await runs.save(await inferred_states.follow_children(connection, runs, updates), {})
    changed_jobs = await jobs.save(runs.updates())
    await edges.save(connection, updates, datasets.assignments, changed_jobs)
    reports = addresses.Reports(updates)
    unmarked, other_reports = await fetch_together(
        connection, edges.find_jobs_to_mark(updates), reports.find_others()
    )
    await edges.mark_current(connection, updates, changed_jobs.union(id_ for (id_,) in unmarked))
    await reports.record(connection, other_reports, datasets)

    after = (update.after for update in updates)
    ddl_runs = [run.key for run in after if run and run.facts.query and run.facts.query.changes]
    await search.index_datasets(connection, datasets.needs_indexing, new_schemas, ddl_runs)
    await search.index_jobs(connection, jobs.needs_indexing)
    return updates
