"""Collects what an answer refers to, and defines what the database says about each."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from functools import lru_cache
from itertools import chain, combinations, repeat
from operator import attrgetter
from typing import Any, NamedTuple, TypeAlias
from uuid import UUID

from msgspec import Struct

from gabo.core.names import Name
from gabo.core.redaction.fields import CODE, COLUMN_NAMES, FACET_FIELDS, layout_of
from gabo.core.redaction.mentions import Mentions, facet_mentions, mentions
from gabo.core.teams import Kind

ID_PREFIXES = ("dataset:", "datasetField:", "job:")
_MOST_COLONS = 32

Reference: TypeAlias = tuple[Kind | None, Name]
"""A dataset's or a job's name. Marquez's shapes do not say which of the two it is."""


class Level(IntEnum):
    VISIBLE = 0
    MIXED = 1
    """A visible job that uses something restricted, which its SQL, errors and facets may show."""
    RESTRICTED = 2


class Access(NamedTuple):
    """What a caller may know of one dataset or job."""

    level: Level
    shown: Name
    """The name to show: its own, a placeholder's, or its own without a restricted parent's."""
    teams: tuple[str, ...] = ()
    """For a placeholder, the teams that hold it."""
    hides_parent: bool = False


@dataclass(slots=True)
class References:
    """Everything in an answer that could be restricted."""

    names: set[Reference] = field(default_factory=set)
    ids: dict[str, tuple[Reference, ...]] = field(default_factory=dict)
    """Node ids, each with the names that it can stand for."""
    runs: set[UUID] = field(default_factory=set)
    texts: dict[tuple[str, bool], Mentions] = field(default_factory=dict)
    """Each free text and whether it is code, with the names that it may mention."""
    facets: dict[int, Mentions] = field(default_factory=dict)
    """The same for each facet, by its `id()`."""
    mentions: set[str] = field(default_factory=set)
    """All names that the texts and facets may mention."""


@dataclass(frozen=True, slots=True)
class Findings:
    """What the caller may know of an answer's references."""

    names: dict[Reference, Access]
    ids: dict[str, tuple[Name, Access]]
    runs: dict[UUID, Level]
    restricted_mentions: set[str]
    placeholder_key: str


def collect(answer: object) -> References:
    found, texts = References(), defaultdict[tuple[str, bool], list[Any]](list)
    for kind, structs in _structs_in(answer):
        layout = layout_of(kind)
        if layout.name_field:
            _add_names(found, structs, layout.name_field)
        elif layout.run_field:
            found.runs.update(_values(structs, layout.run_field))
        for name in layout.facets:
            for value in _values(structs, name):
                for key, facet in value.items() if name in FACET_FIELDS else [(name, value)]:
                    if id(facet) not in found.facets:
                        found.facets[id(facet)] = facet_mentions(key, facet)
        for text_field in layout.texts:
            texts[text_field] += _values(structs, text_field[0])
    for (name, holds_ids), values in texts.items():
        for text in set(texts_in(values)):
            if holds_ids and text.startswith(ID_PREFIXES):
                if text not in found.ids:
                    found.ids[text] = _recent_readings(text) if _is_short(text) else _readings(text)
            elif name not in COLUMN_NAMES:
                found.texts[text, name in CODE] = mentions(text, code=name in CODE)
    found.mentions.update(*found.texts.values(), *found.facets.values())
    return found


def references_of(structs: list[Any], name_field: str) -> Iterator[Reference]:
    """List the dataset or job that each struct with a namespace and a name describes."""
    # This makes each `Name` without running any Python.
    names = map(tuple.__new__, repeat(Name), map(attrgetter("namespace", name_field), structs))
    if not hasattr(structs[0], "id"):
        return zip(repeat(None), names)
    ids = map(attrgetter("id"), structs)
    kinds = [_kind_of(i) if type(i) is str and i.startswith(ID_PREFIXES) else None for i in ids]
    return zip(kinds, names, strict=True)


def _structs_in(answer: object) -> Iterator[tuple[type, list[Any]]]:
    """Yield all structs in batches of one type, so that a field is read from a batch at once."""
    waiting: list[list[Any]] = [[answer]]
    while waiting:
        values = waiting.pop()
        kinds: set[Any] = set(map(type, values))
        for kind in kinds:
            batch: list[Any] = values
            if len(kinds) > 1:
                batch = [one for one in values if type(one) is kind]
            if issubclass(kind, Struct):
                yield kind, batch
                waiting += (list(_values(batch, name)) for name in layout_of(kind).nested)
            elif issubclass(kind, list | tuple):
                waiting.append(list(chain.from_iterable(batch)))
            elif issubclass(kind, dict):
                waiting.append(list(chain.from_iterable(map(dict.values, batch))))


def _values(structs: list[Any], name: str) -> Iterator[Any]:
    return filter(None, map(attrgetter(name), structs))


def _add_names(found: References, structs: list[Any], name_field: str) -> None:
    if not hasattr(structs[0], "id"):
        found.names.update(references_of(structs, name_field))
        return
    references = list(references_of(structs, name_field))
    found.names.update(references)
    for struct, reference in zip(structs, references, strict=True):
        if reference[0]:
            found.ids[struct.id] = (reference,)


def texts_in(value: Any) -> list[str]:
    """List the text itself, the texts in nested lists, or a mapping's keys and values."""
    if isinstance(value, str):
        return [value]
    if isinstance(value, dict):
        value = [*value, *value.values()]
    texts = []
    for item in value if isinstance(value, list | tuple) else ():
        if isinstance(item, str):
            texts.append(item)
        else:
            texts += texts_in(item)
    return texts


def _is_short(id_: str) -> bool:
    return len(id_) < 200 and id_.count(":") < 6


def _kind_of(id_: str) -> Kind:
    return "job" if id_.startswith("job:") else "dataset"


def _readings(id_: str) -> tuple[Reference, ...]:
    """List the names that an id can stand for, since a namespace or a name may hold colons."""
    prefix, _, rest = id_.partition(":")
    colons = [at for at, character in enumerate(rest) if character == ":"][:_MOST_COLONS]
    spans = combinations(colons, 2) if prefix == "datasetField" else ((c, None) for c in colons)
    return tuple((_kind_of(id_), Name(rest[:at], rest[at + 1 : end])) for at, end in spans)


_recent_readings = lru_cache(maxsize=2048)(_readings)
