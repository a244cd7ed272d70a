"""Load the runs that a batch changes, merge the batch's events into them, and write them back."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from uuid import UUID

from msgspec import structs

from gabo.core.events.namespace_limit import allows
from gabo.core.identity.nodes import NodeAssignment
from gabo.core.names import Name
from gabo.core.projection.job import RunSummary
from gabo.core.projection.pipelines import JobAssignment, assign_job
from gabo.core.projection.producers import dbt, spark
from gabo.core.projection.project import Projection
from gabo.core.projection.run import RunAttribute, RunFacts
from gabo.core.projection.run_datasets import RunDatasetRow, edge_hash, run_dataset_rows, version_of
from gabo.core.projection.task_queries import ParentEvidence, ParentRun, query_token, task_token
from gabo.store.combined_statements import Read, Rows
from gabo.store.database import Connection
from gabo.store.named_sql import array_literal, load_queries, write_rows
from gabo.store.packing import pack_facts, unpack_facts

_SQL = load_queries(__file__)


@dataclass
class Run:
    """A run's facts, and what other runs decide about it: its job and its parent."""

    key: int
    facts: RunFacts
    job_id: int | None = None
    parent_run: ParentRun | None = None

    @cached_property
    def assigned(self) -> JobAssignment | None:
        return assign_job(self.facts)

    @property
    def is_joined_scan(self) -> bool:
        """True for a dbt model's scan that has joined the job of the model's runs."""
        facts = self.facts
        return facts.static and self.job_id != facts.reported_job_id and bool(dbt.scan_token(facts))

    @property
    def alias(self) -> Name | None:
        """Another name by which the run makes its job known."""
        if self.is_joined_scan:
            return self.facts.reported_job
        return self.assigned.alias if self.assigned else None

    @cached_property
    def dataset_rows(self) -> list[RunDatasetRow]:
        return run_dataset_rows(self.facts)

    @cached_property
    def summary(self) -> RunSummary:
        facts = self.facts
        # A model that was scanned without its SQL must not replace the edges of its runs.
        has_edges = "sql" in facts.job_facets or not self.is_joined_scan
        return RunSummary(
            facts.at,
            facts.id,
            facts.reported_job_id,
            self.key,
            facts.created_at,
            facts.updated_at,
            facts.state,
            facts.static,
            facts.query is None or facts.query.in_graph or not facts.query.grouped,
            edge_hash(facts, self.dataset_rows) if has_edges else None,
            version_of(facts),
            self.parent_run.job_id if self.parent_run else None,
        )


@dataclass(slots=True)
class RunUpdate:
    """A run before and after the batch. None means that it does not exist."""

    before: Run | None
    after: Run | None
    has_event: bool = False
    """One of the run's own events is in the batch."""

    def change(self, **fields: object) -> None:
        """Set fields of the run's facts."""
        assert self.after is not None
        if any(getattr(self.after.facts, name) != value for name, value in fields.items()):
            self.after = replace(self.after, facts=structs.replace(self.after.facts, **fields))


class Runs:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.by_key: dict[int, RunUpdate] = {}
        self.by_id: dict[UUID, list[RunUpdate]] = {}
        """All runs for each run id in the batch. Two jobs may report the same run id."""

    def expect(self, projections: Iterable[Projection]) -> Read:
        """Return the read of the runs that these events name, whose rows `merge` needs."""
        self.by_id = {run.id: [] for p in projections for run in (p.run, *p.cited)}
        return Read(_SQL["by_id"], (list(self.by_id),))

    def merge(self, projections: Mapping[int, Projection], stored: Rows) -> None:
        """Merge the events, given by log position, into their runs.

        A new run gets the key `2 * position`. A parent that has not reported yet gets a placeholder
        run with the key `2 * position + 1`, and a root the negative of that.
        """
        self._index(self._take(stored))
        for seq, projection in projections.items():
            self._add(2 * seq, projection.run).has_event = True
        for seq, projection in projections.items():
            for sign, placeholder in zip((1, -1), projection.cited, strict=False):
                self._add(sign * (2 * seq + 1), placeholder)
        for same_id in self.by_id.values():
            if len(same_id) > 1:
                _reconcile(same_id)
                same_id[:] = [update for update in same_id if update.before or update.after]
        self.by_key = {key: u for key, u in self.by_key.items() if u.before or u.after}

    async def load_ids(self, ids: Iterable[UUID]) -> None:
        """Add all runs with these ids to `by_id`."""
        if missing := set(ids) - self.by_id.keys():
            self.by_id |= {id_: [] for id_ in missing}
            self._index(await self.load(_SQL["by_id"], list(missing)))

    async def load(self, sql: str, *arguments: object) -> list[RunUpdate]:
        """Load the runs that a query selects. Those already loaded keep their changes."""
        return self._take(await self._connection.fetch(sql, *arguments))

    def _index(self, loaded: Iterable[RunUpdate]) -> None:
        for update in loaded:
            assert update.before is not None
            self.by_id[update.before.facts.id].append(update)

    def _take(self, rows: Rows) -> list[RunUpdate]:
        found = []
        for key, packed, job_id, *parent in rows:
            if key not in self.by_key:
                parent_run = (
                    ParentRun(parent[0], parent[1], ParentEvidence(parent[2]))
                    if parent[0]
                    else None
                )
                run = Run(key, unpack_facts(packed, RunFacts), job_id, parent_run)
                self.by_key[key] = RunUpdate(run, replace(run))
            found.append(self.by_key[key])
        return found

    def has_reported(self, id_: UUID) -> bool:
        """Tell whether runs with this id are loaded, and all have events of their own."""
        runs = [update.after for update in self.by_id.get(id_, ()) if update.after]
        return bool(runs) and not any(run.facts.placeholder for run in runs)

    def updates(self) -> list[RunUpdate]:
        return [u for u in self.by_key.values() if u.has_event or u.before != u.after]

    async def save(
        self, updates: Iterable[RunUpdate], assignments: Mapping[int, NodeAssignment]
    ) -> None:
        removed, rows = [], []
        dataset_rows: list[tuple[object, ...]] = []
        for update in updates:
            before, after = update.before, update.after
            if after is None:
                removed.extend([(before.key,)] if before else [])
            elif after != before:
                rows.append(_row(after))
                dataset_rows.extend(
                    _dataset_row(after.key, row, assignments[row.dataset_id])
                    for row in changed_dataset_rows(update)
                )
        await write_rows(self._connection, _SQL["remove"], removed)
        await write_rows(self._connection, _SQL["save"], rows)
        await write_rows(self._connection, _SQL["save_datasets"], dataset_rows)

    def _add(self, key: int, facts: RunFacts) -> RunUpdate:
        for update in self.by_id[facts.id]:
            run = update.after
            same_job = run and run.facts.reported_job == facts.reported_job
            if run and same_job and (run.facts.placeholder or not facts.placeholder):
                update.after = replace(run, facts=run.facts.merge(facts))
                return update
        update = self.by_key[key] = RunUpdate(None, Run(key, facts))
        self.by_id[facts.id].append(update)
        return update


def _reconcile(same_id: list[RunUpdate]) -> None:
    """Settle which of the runs with one id remain, and give each the root that any was given.

    Placeholders go once the run has reported itself. A run named `unknown` takes the name that its
    other events give, or else the one that its children cite. An event has none of these effects
    outside the namespaces of its sender.
    """
    present = [(update, update.after.facts) for update in same_id if update.after]
    runs = [(update, facts) for update, facts in present if facts.reported_job]
    for update, facts in present:
        if runs and facts.placeholder and facts.reported_job is None:
            update.after = None
    roots = [facts.root for _, facts in runs if facts.root]
    cited = {facts.reported_job for _, facts in runs if facts.placeholder or facts.unnamed}
    real_names = sorted(job for job in cited if job and not spark.is_unnamed(job))
    reported = [facts for _, facts in runs if not facts.placeholder]
    kept: list[RunUpdate] = []
    for update, facts in sorted(runs, key=lambda pair: (pair[1].unnamed, pair[1].reported_job_id)):
        job = facts.reported_job
        assert job is not None
        name = next((name for name in real_names if name.namespace == job.namespace), job)
        named = next((other for other in kept if _namespace(other) == job.namespace), None)
        has_reported = any(other.may_change(job) for other in reported)
        root = min((one for one in roots if allows(one.writes_to, job.namespace)), default=None)
        if facts.placeholder and (has_reported or (name != job and spark.is_unnamed(job))):
            update.after = None
        elif facts.unnamed and named:
            kept[kept.index(named)] = _join(named, update)
        else:
            update.change(root=root, reported_job=name if facts.unnamed else job)
            kept.append(update)


def _namespace(update: RunUpdate) -> str:
    assert update.after and update.after.facts.reported_job
    return update.after.facts.reported_job.namespace


def _join(named: RunUpdate, unnamed: RunUpdate) -> RunUpdate:
    """Merge two runs into one, and return it. A run that is already stored keeps its key."""
    assert named.after and unnamed.after
    facts = named.after.facts.merge(unnamed.after.facts)
    kept, gone = (unnamed, named) if unnamed.before and not named.before else (named, unnamed)
    assert kept.after is not None
    kept.after, gone.after = replace(kept.after, facts=facts), None
    kept.has_event, gone.has_event = kept.has_event or gone.has_event, False
    return kept


def changed_dataset_rows(update: RunUpdate) -> list[RunDatasetRow]:
    """List the run's inputs and outputs whose `run_dataset` rows are new or changed."""
    if update.after is None:
        return []
    stored = (
        {(t.dataset_id, t.role): t for t in update.before.dataset_rows} if update.before else {}
    )
    return [t for t in update.after.dataset_rows if stored.get((t.dataset_id, t.role)) != t]


def _row(run: Run) -> tuple[object, ...]:
    facts, summary, assigned = run.facts, run.summary, run.assigned
    named = facts.dependencies
    return (
        run.key,
        facts.id,
        summary.claim_id,
        run.job_id,
        summary.at,
        summary.created_at,
        summary.updated_at,
        facts.started_at,
        facts.ended_at,
        *(run.parent_run or (None, None, None)),
        summary.shape,
        summary.version,
        query_token(facts.attribute(RunAttribute.QUERY_ID)),
        task_token(facts.attribute(RunAttribute.CLIENT_TASK)),
        assigned.signature
        if assigned and assigned.by_datasets and not assigned.final
        else dbt.scan_token(facts),
        facts.static,
        facts.placeholder,
        summary.in_graph,
        summary.state,
        facts.origin,
        facts.attribute(RunAttribute.USER),
        pack_facts(facts),
        named and array_literal(job.id for job in (*named.upstream, *named.downstream)),
        facts.coordinator_id,
        assigned.dataset_set if assigned else None,
    )


def _dataset_row(
    run_key: int, row: RunDatasetRow, assignment: NodeAssignment
) -> tuple[object, ...]:
    return (
        run_key,
        assignment.node_at(row.at),
        *row[:-3],
        row.partitions and row.partitions.columns,
        row.partitions and array_literal(sorted(row.partitions.ids)),
        array_literal(row.facet_ids),
        array_literal(row.io_facet_ids),
    )
