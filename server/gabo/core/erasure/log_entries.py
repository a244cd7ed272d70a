"""Removes purged jobs and datasets from events and metadata edits, and keeps the rest of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any
from uuid import UUID

from gabo.core.erasure.free_text import NameVariant, Scrubber, name_variants, normalize_name
from gabo.core.events.event import run_uuid
from gabo.core.events.metadata_edit import ENVELOPE
from gabo.core.names import Name
from gabo.core.projection.facets import name_in, objects, text, value_at
from gabo.core.projection.producers.spark import is_unnamed

Json = dict[str, Any]

RECORD = "record"
"""The topic of saved analyses and sign-offs, which a purge never changes."""

_REMOVED = object()
_MAX_KEYWORDS = 64
# These give a job's type and parent. A word in them that equals a short name is a coincidence.
_STRUCTURAL_FACETS = ("jobType", "parent", "parentRun", "gabo_origin", "processing_engine")


@dataclass(frozen=True, slots=True)
class Erasure:
    """What one purge removes."""

    namespace: str | None
    jobs: frozenset[Name]
    datasets: frozenset[Name]
    runs: frozenset[tuple[UUID, int]]
    """Each erased run's id, with the id of the job that its events name.

    Needed because the events of a pipeline's runs do not name the pipeline.
    """
    near_runs: frozenset[UUID]
    """Runs that stay but used something erased. In their text, a short name is replaced too."""
    kept_names: frozenset[str]
    """The names of the namespaces, jobs and datasets that stay."""


class Eraser:
    """Applies an `Erasure` to log entries.

    When the dataset `lake.hr.salaries` is purged:

        a dataset event about it           is deleted
        a run event that reads it          loses that input, and the column lineage from it
        `FROM lake.hr.salaries` anywhere   becomes `FROM lake.hr.purged_1a2b3c4d`
        `FROM salaries`                    is replaced only in the runs that used the dataset
    """

    def __init__(self, erasure: Erasure, salt: bytes) -> None:
        self._salt = salt
        self._set_runs(erasure)
        self._set_names(erasure)

    def update(self, erasure: Erasure) -> None:
        """Apply a newer erasure from now on. This is quick if only its runs differ."""
        before = self._erasure
        self._set_runs(erasure)
        if replace(before, runs=erasure.runs, near_runs=erasure.near_runs) != erasure:
            self._set_names(erasure)

    def _set_runs(self, erasure: Erasure) -> None:
        self._erasure = erasure
        self._run_ids = {id_ for id_, _ in erasure.runs}

    def _set_names(self, erasure: Erasure) -> None:
        erased = [s for job in erasure.jobs for s in name_variants(job.name, table=False)]
        erased += [s for data in erasure.datasets for s in name_variants(data.name, table=True)]
        if erasure.namespace:
            erased += name_variants(erasure.namespace, table=False)[:1]
        kept_texts = set(map(normalize_name, erasure.kept_names))
        kept = [NameVariant(name, erased=False) for name in kept_texts]
        unambiguous = [s for s in erased if s.distinctive and s.text not in kept_texts]
        self._full_name_scrubber = Scrubber([*unambiguous, *kept], self._salt)
        self._short_name_scrubber = Scrubber([*erased, *kept], self._salt)
        names = [*(n.name for n in erasure.jobs | erasure.datasets), erasure.namespace]
        self._keywords = {NameVariant(normalize_name(name)).keyword for name in names if name}

    def may_concern(self, content: bytes, id_: UUID) -> bool:
        """False if the entry certainly needs no change, which saves parsing most of the log."""
        if id_ in self._run_ids or id_ in self._erasure.near_runs:
            return True
        if len(self._keywords) > _MAX_KEYWORDS:
            return True
        lowered = content.decode().lower()
        return any(keyword in lowered for keyword in self._keywords)

    def event(self, event: Json, id_: UUID) -> Json | None:
        """Returns what is left of the event, or None if all of it must be deleted.

        `id_` is the id of its run, or the event's digest if it has no run.
        """
        job = name_in(event.get("job"))
        if (job and self._is_erased_job(job)) or self._is_erased_dataset(
            name_in(event.get("dataset")) if not job else None
        ):
            return None
        if (id_, job.id) in self._erasure.runs if job else id_ in self._run_ids:
            return None
        if job and is_unnamed(job) and id_ in self._run_ids:  # Spark's START of an erased run
            return None
        kept = dict(event)
        for key in event.keys() - {"eventTime", "eventType", "producer", "schemaURL"}:
            if (value := self._without_references(event[key], key)) is _REMOVED:
                del kept[key]
            else:
                kept[key] = _map_texts(value, self._full_name_scrubber.scrub)
        if id_ in self._erasure.near_runs:
            self._scrub_short_names(kept)
        return kept

    def metadata_edit(self, document: Json) -> Json | None:
        """Returns what is left of the metadata edit, or None if all of it must be deleted."""
        edit = document[ENVELOPE]
        if edit.get("topic") == RECORD:
            return document
        name = Name(edit.get("namespace", ""), edit.get("name", ""))
        is_erased = {"job": self._is_erased_job, "dataset": self._is_erased_dataset}.get(
            edit["subject"]
        )
        if name.namespace == self._erasure.namespace or (is_erased and is_erased(name)):
            return None
        # A pipeline is named after its tables, and has another name once they are erased.
        if edit["subject"] == "job" and self._full_name_scrubber.scrub(name.name) != name.name:
            return None
        value = self._without_references(edit.get("value"), "value")
        if value is _REMOVED:
            return None
        kept = {**edit, "value": value}
        for part in {"key", "value"} & edit.keys():
            kept[part] = _map_texts(kept[part], self._full_name_scrubber.scrub)
        return {ENVELOPE: {key: kept[key] for key in edit}}

    def _is_erased_job(self, name: Name | None) -> bool:
        erasure = self._erasure
        return name is not None and (name in erasure.jobs or name.namespace == erasure.namespace)

    def _is_erased_dataset(self, name: Name | None) -> bool:
        erasure = self._erasure
        return name is not None and (
            name in erasure.datasets or name.namespace == erasure.namespace
        )

    def _is_erased_object(self, value: Json, key: str) -> bool:
        if referenced_job := name_in(value.get("job")):  # a parent, a root or a dependency
            run_id = text(value, "run", "runId")
            return self._is_erased_job(referenced_job) or (
                run_id is not None and run_uuid(run_id) in self._run_ids
            )
        is_job = key == "job" or value.get("type") == "JOB"
        return (self._is_erased_job if is_job else self._is_erased_dataset)(name_in(value))

    def _is_erased_array(self, value: list[Any]) -> bool:
        """True if the array refers to something erased.

        Declarations store references as arrays: a dataset's name, a column, or a metadata value.
        """
        match value:
            case [str(namespace), str(name)] | [[str(namespace), str(name)], str()]:
                return Name(namespace, name) in self._erasure.datasets
            case [["job" | "dataset" as subject, str(namespace), str(name), str(), list()], _]:
                is_erased = self._is_erased_job if subject == "job" else self._is_erased_dataset
                return is_erased(Name(namespace, name))
        return False

    def _without_references(self, value: Any, key: str) -> Any:
        if isinstance(value, list):
            if self._is_erased_array(value):
                return _REMOVED
            items = (self._without_references(item, key) for item in value)
            return [item for item in items if item is not _REMOVED]
        if not isinstance(value, dict):
            return value
        if self._is_erased_object(value, key):
            return _REMOVED
        members = ((name, self._without_references(item, name)) for name, item in value.items())
        return {name: item for name, item in members if item is not _REMOVED}

    def _scrub_short_names(self, event: Json) -> None:
        others = [*datasets_in(event), name_in(event.get("job"))]
        spared = frozenset(
            s.text for other in others if other for s in name_variants(other.name, table=True)
        )
        scrub = partial(self._short_name_scrubber.scrub, spared=spared)
        for part in ("run", "job"):
            facets = value_at(event, part, "facets") or {}
            for name in facets.keys() - _STRUCTURAL_FACETS:
                facets[name] = _map_texts(facets[name], scrub, keys=False)


def datasets_in(event: Json) -> Iterator[Name]:
    for dataset in (*objects(event, "inputs"), *objects(event, "outputs"), event.get("dataset")):
        if name := name_in(dataset):
            yield name


def _map_texts(value: Any, change: Callable[[str], str], *, keys: bool = True) -> Any:
    """Returns a copy with `change` applied to free text, but not to names and run ids."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, list):
        return [_map_texts(item, change, keys=keys) for item in value]
    if not isinstance(value, dict):
        return value
    fixed = {"runId", "_producer", "_schemaURL", *(("namespace", "name") if name_in(value) else ())}
    return {
        # A key is free text only if it is not an identifier, as in a map from tables to counts.
        change(key) if keys and not key.isidentifier() else key: item
        if key in fixed
        else _map_texts(item, change, keys=keys)
        for key, item in value.items()
    }
