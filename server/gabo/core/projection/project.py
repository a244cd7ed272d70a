"""Projects one event: turns it into facts about its run, and the facet contents to store."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from msgspec.structs import replace

from gabo.core.events.event import Dataset, Event, EventType, run_uuid
from gabo.core.events.json import canonical
from gabo.core.events.times import effective_time, is_trusted, parse_time
from gabo.core.names import Name, content_id
from gabo.core.projection import lineage_facet
from gabo.core.projection.columns import facet_rows_id
from gabo.core.projection.dataset import NameUsage, SchemaKind, warehouse_in
from gabo.core.projection.facets import (
    FacetRef,
    RunFacet,
    TimestampedValue,
    name_in,
    objects,
    text,
    value_at,
)
from gabo.core.projection.partitions import partitions_of
from gabo.core.projection.producers import airflow, dbt, flink, spark, trino
from gabo.core.projection.run import (
    CaptureMethod,
    JobDependencies,
    Parent,
    Query,
    ReportedDataset,
    Root,
    RunAttribute,
    RunEnd,
    RunFacts,
    State,
)
from gabo.core.projection.work_tables import dropped_in_sql
from gabo.core.rules import Rules

_RANKS = {event_type: rank for rank, event_type in enumerate(EventType)}
_END_STATES = {
    EventType.COMPLETE: State.COMPLETED,
    EventType.ABORT: State.ABORTED,
    EventType.FAIL: State.FAILED,
}
_CAPTURE_METHODS = frozenset(CaptureMethod)
_STORED_AS_ROWS = ("schema", "columnLineage", "lineage")
_BULKY_BYTES = 16 * 1024
_ATTRIBUTE_LENGTHS = {RunAttribute.USER: 200, RunAttribute.ERROR: 4000}
_SQL_SCHEMA = "https://openlineage.io/spec/facets/1-1-0/SQLJobFacet.json#/$defs/SQLJobFacet"


class Blob(NamedTuple):
    """A job or dataset facet as canonical JSON. Equal contents are stored once."""

    name: str
    content: bytes


class FacetRows(NamedTuple):
    """A schema or lineage facet to store as rows, the first time that a dataset has it."""

    dataset_id: int
    blob: int
    cited: frozenset[Name] = frozenset()
    """The source datasets, if the column edges were already written before the event."""


class Symlink(NamedTuple):
    dataset: Name
    other: Name
    presence: NameUsage


@dataclass(frozen=True, slots=True)
class Projection:
    run: RunFacts
    """The facts from this event alone, to be merged with those of the run's other events."""
    cited: list[RunFacts]
    """A placeholder for the parent run, and one for the root if that is another run."""
    sent_at: datetime
    """The event's time as it was sent, even if that cannot be true."""
    producer: str
    event_type: str
    blobs: dict[int, Blob]
    facet_rows: dict[int, FacetRows]
    symlinks: list[Symlink]


def project(event: Event, digest: UUID, rules: Rules, received_at: datetime) -> Projection:
    """Returns the facts in an event. One without a run is stored as a run whose id is `digest`."""
    sent_at = event.event_time
    if (at := effective_time(sent_at, received_at)) != sent_at:
        event = event.model_copy(update={"event_time": at})
    return _Projector(dbt.corrected(event), digest, rules).projection(sent_at)


class _Projector:
    def __init__(self, event: Event, digest: UUID, rules: Rules) -> None:
        self.event, self.digest, self.rules = event, digest, rules
        self.type = event.type if event.run else EventType.OTHER
        self.at, self.rank = event.event_time, _RANKS[self.type]
        self.run_facets = _without_nulls(event.run.facets if event.run else None)
        self.signature = trino.signature_of(event, rules)
        self.blobs: dict[int, Blob] = {}
        self.facet_rows: dict[int, FacetRows] = {}
        self.symlinks: list[Symlink] = []

    def projection(self, sent_at: datetime) -> Projection:
        event, at, kind = self.event, self.at, self.type
        id_ = run_uuid(event.run.run_id) if event.run else self.digest
        job, inputs, outputs = lineage_facet.job_and_datasets(event)
        whole = self.signature is None or trino.writes_whole_schema(self.signature)
        started_at = at if kind is EventType.START else None
        parent, root = self._parent_and_root(id_)
        facts = RunFacts(
            id_,
            job,
            static=event.run is None,
            first_at=at,
            last_at=at,
            started_at=started_at,
            last_start_at=started_at,
            completed_at=at if kind is EventType.COMPLETE else None,
            running=kind in (EventType.START, EventType.RUNNING),
            ending=RunEnd(at, self.rank, _END_STATES[kind]) if kind in _END_STATES else None,
            parent=parent,
            query=self._query(),
            statements=airflow.statements_of(event)
            if event.run and not self.signature
            else frozenset(),
            attributes=self._attributes(),
            facets={name: self._run_facet(name, f) for name, f in self.run_facets.items()},
            from_spark=event.run is not None and spark.is_from_spark(event),
            sent_fail=kind is EventType.FAIL,
            unnamed=event.run is not None and spark.is_unnamed(event.subject.full),
            misdated=not is_trusted(at),
            dependencies=self._dependencies(),
            job_facets=flink.implied_job_facets(self.run_facets)
            | self._refs(event.job.facets if event.job else None),
            inputs=self._datasets(inputs, whole=False),
            outputs=self._datasets(outputs, whole=whole and not dbt.is_from_dbt(event)),
            dropped=dropped_in_sql(event, [*inputs, *outputs])
            if event.run and not self.signature and self.rules.identity.enabled
            else frozenset(),
            writes_to=event.writes_to,
        )
        return Projection(
            facts,
            self._placeholders(facts, root),
            sent_at,
            event.producer,
            event.label,
            self.blobs,
            self.facet_rows,
            self.symlinks,
        )

    def _placeholders(self, run: RunFacts, root: Root | None) -> list[RunFacts]:
        """Builds the runs that stand for the parent and the root until they report.

        One outside the sender's namespaces has no job. It only keeps the run id, so that the link
        is made when that run reports.
        """
        parent, job, at = run.parent, run.reported_job, self.at
        if parent is None:
            return []
        if not run.may_change(parent.job):
            return [RunFacts(parent.id, None, cited_at=at)]
        dated = bool(run.from_spark and job and spark.is_dated_application(parent.job, job))
        cited = [RunFacts(parent.id, parent.job, cited_at=at, root=root, cited_by_spark=dated)]
        if root:
            root_job = root.job if run.may_change(root.job) else None
            cited.append(RunFacts(root.id, root_job, cited_at=at))
        return cited

    def _parent_and_root(self, own_id: UUID) -> tuple[Parent | None, Root | None]:
        facet = self.run_facets.get("parent") or self.run_facets.get("parentRun")
        parent, root = _cited_run(facet), _cited_run(value_at(facet, "root"))
        if parent is None or parent.id == own_id:
            return None, None
        limit = self.event.writes_to
        further = (
            replace(root, writes_to=limit) if root and root.id not in (own_id, parent.id) else None
        )
        return Parent(self.at, self.rank, parent.id, parent.job, limit), further

    def _dependencies(self) -> JobDependencies | None:
        facet = self.run_facets.get("jobDependencies")
        if facet is None:
            return None
        upstream, downstream = (
            {job for one in objects(facet, side) if (job := name_in(one.get("job")))}
            for side in ("upstream", "downstream")
        )
        return JobDependencies(
            self.at, self.rank, tuple(sorted(upstream)), tuple(sorted(downstream))
        )

    def _attributes(self) -> dict[RunAttribute, TimestampedValue]:
        facets = self.run_facets
        origin = text(facets, "gabo_origin", "origin") or text(
            self.event.subject.facets, "gabo_origin", "origin"
        )
        values = {
            RunAttribute.ORIGIN: origin if origin in _CAPTURE_METHODS else None,
            RunAttribute.ERROR: text(facets, "errorMessage", "message"),
            RunAttribute.NOMINAL_START: _time(text(facets, "nominalTime", "nominalStartTime")),
            RunAttribute.NOMINAL_END: _time(text(facets, "nominalTime", "nominalEndTime")),
            RunAttribute.EXTERNAL_QUERY: text(facets, "externalQuery", "externalQueryId"),
            RunAttribute.TASK: airflow.task_of(facets),
        }
        if self.signature:
            values |= trino.attributes_of(self.event, facets, self.rules)
        return {
            attribute: TimestampedValue(
                self.at, self.rank, value[: _ATTRIBUTE_LENGTHS.get(attribute, 1000)]
            )
            for attribute, value in values.items()
            if value
        }

    def _run_facet(self, name: str, facet: Any) -> RunFacet:
        if content := inline_json(name, facet):
            return RunFacet(self.at, self.rank, content)
        return RunFacet(self.at, self.rank, b"", self.digest.bytes)

    def _query(self) -> Query | None:
        if self.signature is None:
            return None
        facet = {
            "_producer": "gabo",
            "_schemaURL": _SQL_SCHEMA,
            "dialect": "trino",
            "query": self.signature.pattern,
        }
        pattern = self._blob("sql", facet)
        return trino.query_of(self.event, self.signature, self.rules, self.at, self.rank, pattern)

    def _datasets(self, datasets: list[Dataset], *, whole: bool) -> dict[int, ReportedDataset]:
        reported: dict[int, ReportedDataset] = {}
        for dataset in datasets:
            name = dataset.full
            id_ = name.id
            io_facets = {**(dataset.input_facets or {}), **(dataset.output_facets or {})}
            entry = ReportedDataset(
                name, self.at, self.at, self._refs(dataset.facets, whole), self._refs(io_facets)
            )
            reported[id_] = reported[id_].merge(entry) if id_ in reported else entry
            for key in _STORED_AS_ROWS:
                if (ref := entry.facets.get(key)) and ref.blob:
                    self.facet_rows[facet_rows_id(id_, ref.blob)] = FacetRows(id_, ref.blob)
            for identifier in objects(dataset.facets, "symlinks", "identifiers"):
                if (other := name_in(identifier)) and other != name:
                    opaque = identifier.get("type") == "UUID"
                    presence = NameUsage.OPAQUE if opaque else NameUsage.SYMLINK
                    self.symlinks.append(Symlink(name, other, presence))
        return reported

    def _refs(self, facets: dict[str, Any] | None, whole: bool = False) -> dict[str, FacetRef]:
        refs = {}
        for name, facet in (facets or {}).items():
            if value_at(facet, "_deleted") is True:
                refs[name] = FacetRef(self.at, self.rank, 0)
            elif facet is not None:
                detail = SchemaKind.of(facet, whole) if name == "schema" else _detail(name, facet)
                refs[name] = FacetRef(self.at, self.rank, self._blob(name, facet), detail or "")
        return refs

    def _blob(self, name: str, facet: Any) -> int:
        content = canonical(facet)
        id_ = content_id(name.encode() + content)
        self.blobs[id_] = Blob(name, content)
        return id_


def inline_json(name: str, facet: Any) -> bytes | None:
    """Returns a run facet's JSON, to store with the run.

    Returns None for a facet over 16 KiB and for Trino's plan and statistics, which stay only in the
    log.
    """
    if trino.is_bulky(name, facet):
        return None
    content = canonical(facet)
    return content if len(content) <= _BULKY_BYTES else None


def _cited_run(value: Any) -> Root | None:
    run_id, job = text(value, "run", "runId"), name_in(value_at(value, "job"))
    return Root(run_uuid(run_id), job) if run_id and job else None


def _without_nulls(facets: dict[str, Any] | None) -> dict[str, Any]:
    return {name: facet for name, facet in (facets or {}).items() if facet is not None}


def _detail(name: str, facet: Any) -> str | None:
    """Extracts `FacetRef.detail` from a facet. Several values are joined by newlines."""
    match name:
        case "documentation":
            return text(facet, "description")
        case "sourceCodeLocation":
            return text(facet, "url")
        case "version":
            version = value_at(facet, "datasetVersion")
            return str(version)[:1000] if isinstance(version, str | int) else None
        case "catalog":
            return warehouse_in(facet)
        case "subset":
            part = partitions_of(facet)
            return part and canonical([part.columns, sorted(part.ids)]).decode()
        case "jobType":
            keys = ("processingType", "integration", "jobType")
            return "\n".join((text(facet, key) or "").replace("\n", " ").upper() for key in keys)
        case "lifecycleStateChange":
            change = (text(facet, "lifecycleStateChange") or "").replace("\n", " ").upper()
            previous = name_in(value_at(facet, "previousIdentifier"))
            return f"{change}\n{canonical(previous).decode()}" if previous else change
    return None


def _time(value: str | None) -> str | None:
    try:
        return parse_time(value).isoformat() if value else None
    except ValueError:
        return None
