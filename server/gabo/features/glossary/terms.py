"""Reads and edits business terms and their links to columns."""

from collections import defaultdict
from difflib import get_close_matches
from typing import NamedTuple

from msgspec import Struct

from gabo.core.answers.glossary import Term, TermDefinition
from gabo.core.answers.nodes import NodeKind, column_id
from gabo.core.errors import InvalidError, NotFoundError
from gabo.core.names import Name
from gabo.core.projection.facets import text, value_at
from gabo.graph.names import resolve_each
from gabo.graph.nodes import describe_nodes
from gabo.ingest.editor import Editor
from gabo.store.database import Connection
from gabo.store.reads import metadata
from gabo.store.reads.metadata import (
    DEFINITION,
    TERM,
    TERM_COLUMN,
    MetadataKey,
    MetadataValue,
    required_text,
)
from gabo.store.reads.paging import Page, PageRequest
from gabo.store.reads.visibility import is_restricted, only_visible

_MAX_COLUMNS = 1000


class LinkedColumn(NamedTuple):
    dataset: Name
    column: str

    @property
    def id(self) -> str:
        return column_id(*self.dataset, self.column)


class LinkedTerm(Struct, frozen=True):
    term: Term
    columns: list[LinkedColumn]


async def list_terms(
    connection: Connection, paging: PageRequest, *, critical: bool = False, search: str = ""
) -> Page[LinkedTerm]:
    """List terms by name. `search` matches part of a name or description, in any case.

    A team's member searches only names, since a description may be withheld.
    """

    def searched(one: MetadataValue) -> str:
        description = None if is_restricted(connection) else text(one.value, "description")
        return f"{one.address.name}\n{description or ''}".lower()

    defined = [
        one
        for one in await metadata.find_by_topic(only_visible(connection), [TERM], DEFINITION)
        if not critical or value_at(one.value, "critical") is True
        if search.lower() in searched(one)
    ]
    return Page(await _linked(connection, paging.cut(defined)), len(defined))


async def find_term(connection: Connection, name: str) -> LinkedTerm | None:
    found = await metadata.find_by_keys(only_visible(connection), [metadata.term_definition(name)])
    return next(iter(await _linked(connection, list(found.values()))), None)


async def get_term(connection: Connection, name: str) -> LinkedTerm:
    if term := await find_term(connection, name):
        return term
    raise NotFoundError(f"No term is named '{name}'.", await similar_term_names(connection, name))


async def similar_term_names(connection: Connection, name: str) -> list[str]:
    defined = await metadata.find_by_topic(only_visible(connection), [TERM], DEFINITION)
    spelled = {one.address.name.lower(): one.address.name for one in defined}
    return [spelled[close] for close in get_close_matches(name.lower()[:200], spelled)]


async def put_term(editor: Editor, name: str, given: TermDefinition) -> Term:
    """Create a term, or replace its definition and its links."""
    name = required_text(name, "a term's name")
    if len(given.columns) > _MAX_COLUMNS:
        raise InvalidError(f"a term can link to at most {_MAX_COLUMNS:,} columns")
    definition = {
        "description": (given.description or "").strip() or None,
        "owners": sorted({required_text(owner, "an owner") for owner in given.owners}),
        "critical": given.critical,
    }
    async with editor.database.reading() as connection:
        earlier = await find_term(connection, name)
        # A link to a column that has gone must not keep the rest of the term from being edited.
        linked = {column.id: column for column in (earlier.columns if earlier else ())}
        columns = {linked[id_] for id_ in given.columns if id_ in linked}
        new = [id_ for id_ in given.columns if id_ not in linked]
        vertices = await resolve_each(connection, new, (NodeKind.COLUMN,))
        nodes = await describe_nodes(connection, vertices)
    for node in (nodes[vertex] for vertex in vertices):
        columns.add(LinkedColumn(Name(node.namespace, node.name), node.column or ""))
    values: dict[MetadataKey, object] = {metadata.term_definition(name): definition}
    for column in sorted(columns ^ set(linked.values())):
        values[metadata.term_column(name, *column)] = column in columns or None
    await _write(editor, values)
    async with editor.database.reading() as connection:
        return (await get_term(connection, name)).term


async def delete_term(editor: Editor, name: str) -> None:
    async with editor.database.reading() as connection:
        links = (await get_term(connection, name)).columns
    keys = [metadata.term_column(name, *column) for column in links]
    await _write(editor, dict.fromkeys([*keys, metadata.term_definition(name)]))


async def _write(editor: Editor, values: dict[MetadataKey, object]) -> None:
    caller = editor.caller
    edits = (address.state(value, caller.name, editor.now) for address, value in values.items())
    await editor.ingest.submit(edits, caller)


async def _linked(connection: Connection, defined: list[MetadataValue]) -> list[LinkedTerm]:
    columns = defaultdict(list)
    names = (one.address.target for one in defined)
    for link in await metadata.find_by_subject(connection, TERM, names, TERM_COLUMN):
        if len(key := link.address.key) == 3 and all(key):
            columns[link.address.target].append(LinkedColumn(Name(*key[:2]), key[2]))
    return [_term(one, columns[one.address.target]) for one in defined]


def _term(defined: MetadataValue, columns: list[LinkedColumn]) -> LinkedTerm:
    owners = value_at(defined.value, "owners")
    term = Term(
        name=defined.address.name,
        description=text(defined.value, "description"),
        owners=[str(owner) for owner in owners] if isinstance(owners, list) else [],
        critical=value_at(defined.value, "critical") is True,
        columns=[column.id for column in columns],
        stated_by=defined.author,
        stated_at=defined.at,
    )
    return LinkedTerm(term, columns)
