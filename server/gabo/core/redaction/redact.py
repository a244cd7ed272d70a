"""Replaces the restricted parts of a typed answer, by rules that hold for any type.

Each struct gets a level from the dataset or job that it is about:

- `VISIBLE`: only a text or facet that mentions a restricted name is withheld.
- `MIXED`: free text and facets are withheld, but for a few that describe only the job itself.
- `RESTRICTED`: the name becomes a placeholder. Only numbers, times, fixed words and ids stay.
"""

from collections.abc import Iterable
from functools import partial
from hashlib import blake2b
from itertools import chain, repeat
from types import NoneType
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from gabo.core.answers.alerts import Alert, AlertKind, Downstream
from gabo.core.answers.analyses import Analyses, Analysis
from gabo.core.answers.evidence import EvidenceReport
from gabo.core.answers.graph import Graph
from gabo.core.answers.impact import Impact
from gabo.core.answers.nodes import Node, NodeKind
from gabo.core.answers.search import Hit, SearchResults
from gabo.core.answers.tags import TagPlaces
from gabo.core.answers.unknowns import Unknown, UnknownKind
from gabo.core.answers.unused import Unused, UnusedColumns
from gabo.core.errors import NotFoundError
from gabo.core.names import Name
from gabo.core.redaction.batches import (
    Batch,
    column,
    in_groups,
    unless_same,
    with_columns,
    within_lists,
)
from gabo.core.redaction.evidence import finish_report
from gabo.core.redaction.fields import (
    CODE,
    COLUMN_NAMES,
    FACET_FIELDS,
    Field,
    Layout,
    Use,
    layout_of,
)
from gabo.core.redaction.references import (
    ID_PREFIXES,
    Access,
    Findings,
    Level,
    References,
    references_of,
    texts_in,
)

NAMESPACE = "restricted"
"""The namespace of every placeholder."""
WITHHELD = "(withheld: it may name restricted data)"

# What a person wrote about a job, and the facets that say nothing of its data.
_OWN_TEXTS = frozenset({"description", "location", "parent_job_name"})
_OWN_FACETS = frozenset({
    "documentation", "jobType", "nominalTime", "ownership", "parent", "processing_engine",
    "sourceCodeLocation", "tags",
})  # fmt: skip
# The types that `_prepare` or `_finish` changes.
_ADJUSTED = (
    Graph,
    TagPlaces,
    Analyses,
    Analysis,
    SearchResults,
    Impact,
    Downstream,
    EvidenceReport,
    Unused,
    UnusedColumns,
)
# An enum's member is slow to look up, and these are needed for every field.
_VISIBLE, _MIXED, _RESTRICTED = Level.VISIBLE, Level.MIXED, Level.RESTRICTED
_ID, _NESTED, _FACETS = Use.ID, Use.NESTED, Use.FACETS
_SEQUENCES = (list, tuple)


def placeholder(key: str, identity: str, teams: Iterable[str]) -> Access:
    """Name a restricted dataset or job by its teams and a keyed hash: `hr-3fa9c1d2e4`."""
    held = tuple(teams)
    name = f"{'+'.join(held) or 'no-team'}-{_digest(key, identity)}"
    return Access(_RESTRICTED, Name(NAMESPACE, name), held)


def redact(answer: object, references: References, findings: Findings) -> Any:
    """Return an answer that is safe to send. What must change is copied, and the rest is shared."""
    return _Redactor(references, findings).nested([answer], _VISIBLE)[0]


def _digest(key: str, text: str) -> str:
    data = f"{key}\0{text}".encode(errors="replace")
    return blake2b(data, digest_size=5).hexdigest()


class _Redactor:
    """Works on batches: all values that are in the same place in the answer, and at one level."""

    def __init__(self, references: References, findings: Findings) -> None:
        self._references = references
        self._found = findings
        self._restricted_ids = {
            id_ for id_, (_, access) in findings.ids.items() if access.level is _RESTRICTED
        }
        self._new_ids = {
            id_: self._new_id(id_, name, access)
            for id_, (name, access) in findings.ids.items()
            if access.shown != name
        }
        self._levels = {id_: access.level for id_, (_, access) in findings.ids.items()}

    def nested(self, values: Batch, level: Level) -> Batch:
        return in_groups(values, map(type, values), partial(self._of_type, level))

    def _of_type(self, level: Level, kind: type, values: Batch) -> Batch:
        if issubclass(kind, _ADJUSTED):
            prepared = list(map(self._prepare, values))
            new = map(replace, self._structs(prepared, layout_of(kind), level))
            return list(map(self._finish, prepared, new))
        if issubclass(kind, Struct):
            return self._structs(values, layout_of(kind), level)
        if issubclass(kind, _SEQUENCES):
            if level is _RESTRICTED and not _are_named(chain.from_iterable(values)):
                values = [items and list(filter(_refers_to_nodes, items)) for items in values]
            return within_lists(values, partial(self.nested, level=level))
        if issubclass(kind, dict):
            return [dict(zip(d, self.nested([*d.values()], level), strict=True)) for d in values]
        return [WITHHELD] * len(values) if issubclass(kind, str) else values

    def _structs(self, structs: Batch, layout: Layout, inherited: Level) -> Batch:
        if not (name_field := layout.name_field):
            levels = self._levels_of_subjects(structs, layout, inherited)
            return in_groups(structs, levels, partial(self._fields, layout, {}))
        accesses = self._accesses(structs, name_field)
        keys = ((access.level, access.hides_parent) for access in accesses)
        if isinstance(structs[0], Node):
            return in_groups(structs, zip(keys, column(structs, "kind"), strict=True), self._nodes)
        return in_groups(structs, keys, partial(self._named, layout, name_field))

    def _nodes(self, key: tuple[tuple[Level, bool], NodeKind], nodes: Batch) -> Batch:
        if key[1] is NodeKind.NAMESPACE:
            return list(map(self._namespace_node, nodes))
        if key[0][0] is _RESTRICTED:
            return list(map(self._placeholder_node, nodes, self._accesses(nodes, "name")))
        return self._named(layout_of(Node), "name", key[0], nodes)

    def _named(
        self, layout: Layout, name_field: str, key: tuple[Level, bool], structs: Batch
    ) -> Batch:
        level, hides_parent = key
        changes: dict[str, Iterable[Any]] = {}
        if level is _RESTRICTED or hides_parent:
            shown = column(self._accesses(structs, name_field), "shown")
            changes = dict.fromkeys(layout.parent_fields, repeat(None))
            changes["namespace"], changes[name_field] = zip(*shown, strict=True)
        return self._fields(layout, changes, level, structs)

    def _accesses(self, structs: Batch, name_field: str) -> list[Access]:
        return list(map(self._found.names.__getitem__, references_of(structs, name_field)))

    def _fields(
        self, layout: Layout, renamed: dict[str, Iterable[Any]], level: Level, structs: Batch
    ) -> Batch:
        changes = dict(renamed)
        for field in layout.fields if level is _RESTRICTED else layout.unlabelled:
            if field.name not in changes and any(values := column(structs, field.name)):
                if level is _MIXED and field.use is not _NESTED:
                    levels = [_level_in_mixed(struct, layout, field) for struct in structs]
                    new = in_groups(values, levels, partial(self._field, field))
                else:
                    new = self._field(field, level, values)
                if new is not values:
                    changes[field.name] = new
        return with_columns(structs, changes)

    def _field(self, field: Field, level: Level, values: Batch) -> Batch:
        name, use, nullable = field
        if use is _NESTED:
            if name == "original_job" and level is not _RESTRICTED:
                return values  # the name that the run was sent under, which is no job of its own
            if level is _RESTRICTED and nullable and not _are_named(filter(None, values)):
                values = [one if not one or _refers_to_nodes(one) else None for one in values]
            return self.nested(values, level)
        if use is _FACETS:
            return unless_same(values, (one and self._facets(name, one, level) for one in values))
        if name == "transformation_description":
            # It may be an expression over a source that the answer leaves out.
            return [None if one else one for one in values]
        if not {str, NoneType}.issuperset(map(type, values)):
            return unless_same(values, (one and self._texts(one, field, level) for one in values))
        distinct = set(values)
        new = {text: self._new_ids[text] for text in distinct & self._new_ids.keys() if use is _ID}
        for text in distinct - new.keys():
            if text and (shown := self._texts(text, field, level)) is not text:
                new[text] = shown
        return list(map(new.get, values, values)) if new else values

    def _facets(self, name: str, value: Any, level: Level) -> Any:
        if name not in FACET_FIELDS:
            return value if self._keeps_facet(name, value, level) else {}
        kept = {key: one for key, one in value.items() if self._keeps_facet(key, one, level)}
        return value if len(kept) == len(value) else kept

    def _texts(self, value: Any, field: Field, level: Level) -> Any:
        if isinstance(value, str):
            if field.use is _ID and (value.startswith(ID_PREFIXES) or value in self._new_ids):
                return self._new_ids.get(value, value)
            if level is _VISIBLE and (
                field.name in COLUMN_NAMES or not self._mentions_restricted(value, field.name)
            ):
                return value
            return None if field.nullable and field.name not in ("sql", "error") else WITHHELD
        if isinstance(value, dict):
            return {
                self._texts(key, field, level): self._texts(item, field, level)
                for key, item in value.items()
            }
        if isinstance(value, _SEQUENCES):
            kept = [self._texts(item, field, level) for item in value]
            return [item for item in kept if item not in (None, WITHHELD)]
        return value

    def _mentions_restricted(self, text: str, field: str) -> bool:
        mentioned = self._references.texts[text, field in CODE]
        return not self._found.restricted_mentions.isdisjoint(mentioned)

    def _keeps_facet(self, name: str, facet: object, level: Level) -> bool:
        allowed = level is _VISIBLE or (level is _MIXED and name in _OWN_FACETS)
        mentioned = self._references.facets[id(facet)]
        return allowed and self._found.restricted_mentions.isdisjoint(mentioned)

    def _levels_of_subjects(self, structs: Batch, layout: Layout, inherited: Level) -> Batch:
        """Give each struct without a name the level of the most restricted thing it is about."""
        levels = [inherited] * len(structs)
        if inherited is _RESTRICTED:
            return levels
        if self._restricted_ids and isinstance(structs[0], Unknown):  # it names the other table
            levels = [_MIXED if s.kind is UnknownKind.PROBABLE_NAME else inherited for s in structs]
        for name in layout.subjects:
            subjects = column(structs, name)
            of_subjects = in_groups(subjects, map(type, subjects), self._levels_of)
            if any(of_subjects):
                levels = list(map(max, levels, of_subjects))
        if layout.run_field:
            return [
                max(inherited, self._found.runs.get(run, _RESTRICTED)) if run else level
                for run, level in zip(column(structs, layout.run_field), levels, strict=True)
            ]
        return levels

    def _levels_of(self, kind: type, subjects: Batch) -> Batch:
        if issubclass(kind, str):
            return list(map(self._levels.get, subjects, repeat(_VISIBLE)))
        if issubclass(kind, Struct) and (name_field := layout_of(kind).name_field):
            return column(self._accesses(subjects, name_field), "level")
        return [_VISIBLE] * len(subjects)

    def _new_id(self, id_: str, name: Name, access: Access) -> str:
        prefix = id_.partition(":")[0]
        new = f"{prefix}:{access.shown.namespace}:{access.shown.name}"
        field = id_[len(f"{prefix}:{name.namespace}:{name.name}:") :]
        if prefix == "datasetField":
            key = self._found.placeholder_key
            return f"{new}:column-{_digest(key, new + field.lower())}"
        return new

    def _placeholder_node(self, node: Node, access: Access) -> Node:
        id_ = self._new_ids.get(node.id, node.id)
        is_column = node.kind is NodeKind.COLUMN
        return Node(
            id=id_,
            kind=node.kind,
            namespace=NAMESPACE,
            name=access.shown.name,
            display_name=f"Restricted ({', '.join(access.teams) or 'no team'})",
            column=id_.rpartition(":")[2] if is_column else None,
            owners=_as_owners(access.teams),
            dropped=node.dropped,
            temporary=node.temporary,
            columns=None if node.columns is None else [],
            job_kind=node.job_kind,
            origin=node.origin,
            parent=self._new_ids.get(node.parent or "") if is_column else None,
            members=[self._new_ids.get(member, member) for member in node.members],
        )

    def _namespace_node(self, node: Node) -> Node:
        id_ = self._new_ids.get(node.id, node.id)
        name = id_.removeprefix("namespace:")
        members = [self._new_ids.get(member, member) for member in node.members]
        return replace(node, id=id_, namespace=name, name=name, members=members)

    def _prepare(self, answer: Any) -> Any:
        """Leave out the items of a list that have nothing to do with the caller's teams."""
        if isinstance(answer, Graph):
            for node in answer.nodes:
                if node.kind is NodeKind.NAMESPACE and not self._any_visible(node.members):
                    digest = _digest(self._found.placeholder_key, node.id)
                    self._new_ids[node.id] = f"namespace:{NAMESPACE}-{digest}"
                elif node.kind is NodeKind.NAMESPACE:
                    self._new_ids[node.id] = node.id
        elif isinstance(answer, TagPlaces):
            lists = {
                name: [p for p in getattr(answer, name) if self._any_visible([p.node, *p.path])]
                for name in ("columns", "datasets", "jobs", "possible", "stops")
            }
            return replace(answer, **lists)
        elif isinstance(answer, Analyses):
            kept = [one for one in answer.analyses if self._all_visible(one.nodes)]
            return replace(answer, analyses=kept, total_count=len(kept))
        elif isinstance(answer, Analysis) and not self._all_visible(answer.nodes):
            raise NotFoundError(f"No analysis has the id '{answer.id}'.")
        elif isinstance(answer, EvidenceReport):
            kept = [one for one in answer.analyses if self._all_visible(one.nodes)]
            return replace(answer, analyses=kept)
        elif isinstance(answer, SearchResults):
            hits = [hit for hit in answer.results if self._keeps_hit(hit)]
            # A corrected spelling may have come from withheld text.
            return replace(answer, results=hits, corrected=answer.corrected if hits else None)
        return answer

    def _keeps_hit(self, hit: Hit) -> bool:
        """False if it matched in withheld text, whose words could else be guessed one by one."""
        mixed = self._found.ids[hit.id][1].level is not _VISIBLE
        return not any(
            (mixed and match.field == "sql")
            or self._mentions_restricted(match.text, "text")
            or (
                match.field == "description"
                and hit.description
                and self._mentions_restricted(hit.description, "description")
            )
            for match in hit.matches
        )

    def _finish(self, old: Any, new: Any) -> Any:
        """Correct what was made from the parts that are now redacted, such as a list of owners."""
        if isinstance(new, Impact):
            listed = (*new.columns, *new.datasets, *new.pipelines, *new.readers)
            shown = {o for one in listed for o in one.node.owners}
            shown |= {owner for change in new.changes for owner in change.node.owners}
            shown |= {owner for node in new.writers for owner in node.owners}
            teams = self._teams_of(one.node.id for one in (*old.datasets, *old.columns))
            teams |= self._teams_of(one.node.id for one in (*old.pipelines, *old.readers))
            new.owners = sorted({*shown.intersection(old.owners), *_as_owners(teams)})
        elif isinstance(new, Downstream):
            teams = self._teams_of([*old.datasets, *old.jobs])
            listed_all = len(old.datasets) + len(old.jobs) == old.dataset_count + old.job_count
            if not (listed_all and self._restricted_ids.isdisjoint([*old.datasets, *old.jobs])):
                new.owners = _as_owners(teams)
        elif isinstance(new, EvidenceReport):
            ids = [one.id for one in (*old.datasets, *old.jobs) if one.id in self._restricted_ids]
            finish_report(
                old, new, {self._new_ids[i]: _as_owners(self._teams_of([i])) for i in ids}
            )
        elif isinstance(new, Unused | UnusedColumns):
            shown = {item.node.namespace for item in new.items} - {NAMESPACE}
            new.unknowns = _about_namespaces(new.unknowns, shown)
            new.items = [
                replace(i, unknowns=_about_namespaces(i.unknowns, shown)) for i in new.items
            ]
        return new

    def _teams_of(self, ids: Iterable[str]) -> set[str]:
        return {
            t for id_ in ids if id_ in self._restricted_ids for t in self._found.ids[id_][1].teams
        }

    def _any_visible(self, ids: list[str]) -> bool:
        return not self._restricted_ids.issuperset(ids)

    def _all_visible(self, ids: list[str]) -> bool:
        return bool(ids) and self._restricted_ids.isdisjoint(ids)


def _level_in_mixed(struct: Any, layout: Layout, field: Field) -> Level:
    """Treat as visible those texts of a mixed job that say nothing of its data."""
    is_own = field.use is not _FACETS and (
        field.use is _ID
        or (layout.name_field and field.name in _OWN_TEXTS)
        or (isinstance(struct, Alert) and struct.kind is not AlertKind.RUN_FAILED)
    )
    return _VISIBLE if is_own else _MIXED


def _about_namespaces(unknowns: list[Unknown], shown: set[str]) -> list[Unknown]:
    """Withhold why reads may be missing in any other namespace, since the reason names it."""
    return [
        replace(one, reason=WITHHELD)
        if one.kind in (UnknownKind.READS_NOT_CAPTURED, UnknownKind.SHORT_HISTORY)
        and not any(f" on {namespace} " in one.reason for namespace in shown)
        else one
        for one in unknowns
    ]


def _are_named(values: Iterable[object]) -> bool:
    return all(issubclass(k, Struct) and layout_of(k).name_field for k in set(map(type, values)))


def _refers_to_nodes(value: object) -> bool:
    """True for a struct that names a dataset or job, such as an edge, and not for a column."""
    if not isinstance(value, Struct):
        return False
    layout = layout_of(type(value))
    if layout.name_field:
        return True
    for name, holds_ids in layout.texts:
        for text in texts_in(getattr(value, name)) if holds_ids else ():
            if text.startswith(ID_PREFIXES):
                return True
    return False


def _as_owners(teams: Iterable[str]) -> list[str]:
    return [f"team:{team}" for team in sorted(teams)]
