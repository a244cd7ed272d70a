"""Sorts the fields of answers by what they can reveal.

A text field that is not listed here counts as free text, which is the most closely guarded. So a
new field is safe before anyone has thought about it.
"""

from dataclasses import dataclass
from datetime import date, timedelta
from enum import Enum, auto
from functools import cache
from types import NoneType
from typing import Annotated, Any, Literal, NamedTuple, cast, get_args, get_origin, get_type_hints
from uuid import UUID

from msgspec import Struct


class Use(Enum):
    LABEL = auto()
    """Describes only the thing that it belongs to, such as its owner or a column's name."""
    ID = auto()
    """Holds node ids. Any other value in it is free text, but for a column's name."""
    TEXT = auto()
    """Free text, which may be about other datasets or jobs."""
    FACETS = auto()
    NESTED = auto()


class Field(NamedTuple):
    name: str
    use: Use
    nullable: bool


@dataclass(frozen=True, slots=True)
class Layout:
    """A struct's fields, sorted once, since an answer can have many thousands of structs."""

    fields: tuple[Field, ...]
    """The fields that can hold text, but for the struct's own namespace and name."""
    name_field: str | None
    """With `namespace`, the field that names the dataset or job that the struct describes."""
    run_field: str | None
    """The id of a run, by whose job the struct is judged."""
    unlabelled: tuple[Field, ...]
    """The fields that can refer to something else. Each is in one of the next three."""
    nested: tuple[str, ...]
    facets: tuple[str, ...]
    texts: tuple[tuple[str, bool], ...]
    """Each with whether it holds ids."""
    subjects: tuple[str, ...]
    """The fields that say what a struct without a name of its own is about."""
    parent_fields: tuple[str, ...]
    """The fields that name a job's parent in Marquez's shapes."""


CODE = frozenset({"sql", "error", "summary", "display_name"})
"""Free text in which a plain word can be a table's name."""

_WITHOUT_TEXT = (int, float, date, timedelta, UUID, Enum, NoneType)
FACET_FIELDS = frozenset({"facets", "job_facets", "run_facets"})
"""Mappings that are judged key by key. Any other is kept or withheld whole."""
COLUMN_NAMES = frozenset({"name", "column"})
"""Fields that hold a node id in some answers, and in others a column's or a check's name."""

# These hold one of a few fixed words, or a team's name.
_FIXED = frozenset({
    "action", "how", "job_kind", "known_by", "lifecycle", "lifecycle_state", "methods",
    "open_counts", "origin", "recent_states", "state", "state_from", "subtype",
    "team", "teams", "transformation_type",
})  # fmt: skip
_LABELS = frozenset({
    "author", "field", "field_type", "integration", "kind", "labels", "namespace", "owners",
    "physical_name", "query_id", "resolved_by", "signed_by", "simple_name", "source_name",
    "stated_by", "tag", "tags", "type", "user", "users",
})  # fmt: skip
_IDS = frozenset({
    "candidates", "column", "columns", "dag", "dataset", "datasets", "destination", "downstream",
    "id", "inherited_from", "inputs", "job", "jobs", "members", "name", "node", "node_id", "nodes",
    "other_names", "parent", "path", "paths", "roots", "source", "sources", "target", "upstream",
    "via",
})  # fmt: skip
_SUBJECTS = frozenset(
    {"id", "name", "node", "job", "dataset", "column", "source", "target", "dataset_version_id"}
)
_RUN_FIELDS = {"Run": "id", "RunFacets": "run_id", "EventRow": "run"}
_ALREADY_REDACTED = "EvidenceFiles"


@cache
def layout_of(kind: type) -> Layout:
    hints = get_type_hints(kind, include_extras=True)
    names = set(in_order := cast(type[Struct], kind).__struct_fields__)
    run_field = _RUN_FIELDS.get(kind.__name__)
    name_field = next((n for n in ("name", "dataset") if {"namespace", n} <= names), None)
    name_field = None if run_field else name_field  # an event names its job as it was sent
    fields = [
        Field(name, use, NoneType in get_args(hints[name]))
        for name in in_order
        if kind.__name__ != _ALREADY_REDACTED
        if (use := _use(name, _held_types(hints[name]), names, name_field))
    ]
    own_name = "namespace", name_field
    return Layout(
        tuple(field for field in fields if not (name_field and field.name in own_name)),
        name_field,
        run_field,
        unlabelled=tuple(field for field in fields if field.use is not Use.LABEL),
        nested=tuple(name for name, use, _ in fields if use is Use.NESTED),
        facets=tuple(name for name, use, _ in fields if use is Use.FACETS),
        texts=tuple((name, use is Use.ID) for name, use, _ in fields if use in (Use.ID, Use.TEXT)),
        subjects=tuple(name for name, _, _ in fields if name in _SUBJECTS),
        parent_fields=tuple(names & {"parent_job_name", "parent_job_uuid"}),
    )


def _use(name: str, held: set[Any], names: set[str], name_field: str | None) -> Use | None:
    if any(isinstance(one, type) and issubclass(one, Struct) for one in held):
        return Use.NESTED
    if all(isinstance(one, type) and issubclass(one, _WITHOUT_TEXT) for one in held):
        return None
    if name == name_field:
        return Use.LABEL
    if name == "origin" and "destination" in names:  # one end of Marquez's edge
        return Use.ID
    if name in _FIXED or (name == "type" and "masking" in names):
        return None
    if name in _IDS:
        return Use.ID
    if dict in held or Any in held:
        return Use.FACETS
    return Use.LABEL if name in _LABELS else Use.TEXT


def _held_types(hint: Any) -> set[Any]:
    """List the types that a hint is made of, without literals and times written as text."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        schemas = (getattr(meta, "extra_json_schema", None) or {} for meta in arguments[1:])
        is_time = any(schema.get("format") == "date-time" for schema in schemas)
        return set() if is_time else _held_types(arguments[0])
    if origin is Literal or hint is ...:
        return set()
    if origin is None:
        return {hint}
    return ({dict} if origin is dict else set()).union(*map(_held_types, arguments))
