"""Collect what a batch says about each dataset name, and merge it into the `dataset` table."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from gabo.core.identity.nodes import NodeAssignment
from gabo.core.identity.paths import folders_above, wildcards_for, without_partitions
from gabo.core.identity.spellings import standard_name
from gabo.core.identity.trino_names import base_table
from gabo.core.names import Name, hash_id
from gabo.core.projection.dataset import (
    DatasetFacts,
    NameUsage,
    dataset_facts,
    datasets_existed_at,
    symlink_facts,
    written_at,
)
from gabo.core.projection.facets import blob_of, detail_of
from gabo.core.projection.project import Projection
from gabo.core.projection.run import Role
from gabo.core.rules.identity import Canonical, Identity
from gabo.store.combined_statements import Read, Rows
from gabo.store.database import Connection
from gabo.store.derived import nodes
from gabo.store.derived.runs import RunUpdate
from gabo.store.named_sql import load_queries, write_rows
from gabo.store.packing import pack_facts, unpack_facts
from gabo.store.reads.addresses import with_proved_addresses

_SQL = load_queries(__file__)


class Datasets:
    def __init__(self, connection: Connection, rules: Identity) -> None:
        self._connection, self.rules = connection, rules
        self._has_addresses = False
        self._pending: dict[int, DatasetFacts] = {}
        self._read_ahead: dict[int, Any] = {}
        """Rows by name id, and None for a name that has none."""
        self._named_by_events: set[int] = set()
        self._hidden_by_edit: set[int] = set()
        self._for_events = False
        self.assignments: dict[int, NodeAssignment] = {}
        """The node of every name that was loaded or saved, by name id."""
        self.needs_assignment: set[int] = set()
        """Names whose node may have changed."""
        self.first_seen: list[tuple[Name, datetime]] = []
        """Names that are new, or now known from an earlier time."""
        self.needs_indexing: set[int] = set()
        """Names that are new, or have another description, or other tags or owners."""

    async def current_rules(self, *, reload: bool = False) -> Identity:
        """Return the rules with the addresses that events proved, which are loaded on first use."""
        if reload or not self._has_addresses:
            self.rules = await with_proved_addresses(self._connection, self.rules)
            self._has_addresses = True
        return self.rules

    def add_name(self, name: Name) -> None:
        """Make sure that the name gets a row, even if no event reads or writes it."""
        self._add(DatasetFacts(name))

    def add_canonical(self, rule: Canonical) -> None:
        """Make sure that the name which the rules gave gets a row, in both its spellings."""
        self.add_name(rule.name)
        self.add_name(rule.shown)

    def add_events(self, projections: Iterable[Projection]) -> None:
        for projection in projections:
            event = projection.run
            written = written_at(event)
            for role, id_, use in event.uses():
                self._add(dataset_facts(use, written if role is Role.OUTPUT else None))
                self._named_by_events.add(id_)
                if self.rules.enabled and (table := base_table(use.name)):
                    self._add(DatasetFacts(use.name, links={table.id: event.created_at}))
                    self._add(DatasetFacts(table, NameUsage.SYMLINK))
            for name, other, presence in projection.symlinks:
                self._add(symlink_facts(name, other, event.created_at, projection.producer))
                self._add(DatasetFacts(other, presence))

    def expect(self) -> Read | None:
        """Return the read of the names collected so far, for a caller that has others to send."""
        self._read_ahead = dict.fromkeys(self._pending)
        return Read(_SQL["load"], (list(self._pending),)) if self._pending else None

    def take(self, rows: Rows) -> None:
        """Keep the rows that `expect` asked for. They must not change before the next `save`."""
        self._read_ahead |= {row[0]: row for row in rows}

    def add_runs(self, updates: Iterable[RunUpdate]) -> None:
        self._for_events = True
        for update in updates:
            if run := update.after:
                alive_at = datasets_existed_at(run.facts)
                for _, id_, use in run.facts.uses():
                    if alive_at or id_ not in self._pending:
                        self._add(DatasetFacts(use.name, alive_at=alive_at))

    async def save(self) -> None:
        """Merge the collected facts into the stored rows, and note whose node may change."""
        pending, self._pending = self._pending, {}
        if not pending:
            return
        stored = await self._load(pending)
        new_names = [facts.name for id_, facts in pending.items() if id_ not in stored]
        rules = await self.current_rules() if new_names else self.rules
        rule_names = {name.id: rules.canonical(name) for name in new_names}
        rule_ids = {id_: rule.name.id for id_, rule in rule_names.items()}
        missing = {}
        for rule in rule_names.values():
            for name in (rule.name, rule.shown):
                if name.id not in pending:
                    missing[name.id], rule_ids[name.id] = name, rule.name.id
        stored |= await self._load(missing)
        pending |= {id_: DatasetFacts(name) for id_, name in missing.items()}

        added, changed, links, folders = [], [], [], []
        for id_, facts in pending.items():
            old = stored.get(id_)
            new = old.merge(facts) if old else facts
            links += [(id_, other) for other in new.links if not old or other not in old.links]
            if new.created_at and (not old or new.created_at != old.created_at):
                self.first_seen.append((new.name, new.created_at))
            if old is None:
                added.append((*_row(new, False), *_name_columns(new.name), rule_ids[id_]))
                folders += _folder_rows(new.name)
                self.assignments[id_] = NodeAssignment(id_)
                self.needs_indexing.add(id_)
                self.needs_assignment.add(id_)
                continue
            assignment = self.assignments[id_]
            unhidden = assignment.hidden and id_ in self._named_by_events
            if new != old or unhidden:
                changed.append(_row(new, assignment.hidden and not unhidden))
                if _indexed_fields(new) != _indexed_fields(old):
                    self.needs_indexing.add(id_)
                if unhidden or _affects_identity(old, new, assignment.marked):
                    self.needs_assignment.add(id_)
        await write_rows(self._connection, _SQL["add"], added)
        await write_rows(self._connection, _SQL["change"], changed)
        if named_again := self._hidden_by_edit & self._named_by_events:
            await self._connection.execute(_SQL["unhide"], list(named_again))
            self._hidden_by_edit -= named_again
        await write_rows(self._connection, _SQL["link"], links)
        await write_rows(self._connection, _SQL["add_folders"], folders)

    async def assign_nodes(self) -> None:
        """Assign each new or changed name to its node. Call this after `save`."""
        if self.needs_assignment:
            # A change of rules has no events, and recounts all namespaces once at its end.
            rules, recount = await self.current_rules(), bool(self._named_by_events)
            self.assignments |= await nodes.reassign_connected(
                self._connection,
                self.needs_assignment,
                rules,
                recount=recount,
                sample=self._for_events,
            )
        self.needs_assignment = set()

    def _add(self, facts: DatasetFacts) -> None:
        id_ = facts.name.id
        known = self._pending.get(id_)
        self._pending[id_] = known.merge(facts) if known else facts

    async def _load(self, ids: Iterable[int]) -> dict[int, DatasetFacts]:
        stored, ahead, self._read_ahead = {}, self._read_ahead, {}
        rows = list(filter(None, ahead.values()))
        if wanted := [id_ for id_ in ids if id_ not in ahead]:
            rows += await self._connection.fetch(_SQL["load"], wanted)
        for id_, packed, hidden_by_edit, *assignment in rows:
            if hidden_by_edit:
                self._hidden_by_edit.add(id_)
            stored[id_] = unpack_facts(packed, DatasetFacts)
            self.assignments[id_] = NodeAssignment(*assignment)
        return stored


def _affects_identity(old: DatasetFacts, new: DatasetFacts, marked: bool) -> bool:
    if marked and (old.alive_at != new.alive_at or old.links != new.links):
        return True
    if new.links and detail_of(old.facets, "catalog") != detail_of(new.facets, "catalog"):
        return True
    return (
        old.presence != new.presence
        or old.created_at != new.created_at
        or old.link_origins != new.link_origins
        or _by_time(old.links) != _by_time(new.links)
    )


def _by_time(links: dict[int, datetime]) -> list[int]:
    return sorted(links, key=lambda other: (links[other], other))


def _indexed_fields(facts: DatasetFacts) -> tuple[object, ...]:
    indexed = ("tags", "dbt_tags", "dbt_column_tags", "ownership", "documentation", "datasetType")
    return tuple(blob_of(facts.facets, name) for name in indexed)


def _row(facts: DatasetFacts, hidden: bool) -> tuple[object, ...]:
    return (
        facts.name.id,
        facts.created_at,
        facts.updated_at,
        blob_of(facts.facets, "tags"),
        facts.presence,
        hidden,
        detail_of(facts.facets, "documentation"),
        pack_facts(facts),
        blob_of(facts.facets, "dataSource"),
    )


def _folder_rows(name: Name) -> list[tuple[int, int]]:
    """Pair a name with the folders and wildcards that hold it, in its standard spelling only."""
    may_be_inside = "/" in name.name or name.namespace == "bigquery"
    if not may_be_inside or without_partitions(standard_name(name)) != name:
        return []
    return [(name.id, folder.id) for folder in (*folders_above(name), *wildcards_for(name))]


def _name_columns(name: Name) -> tuple[object, ...]:
    return *name, Name(name.namespace, "").id, hash_id(name.leaf)
