"""Keeps `search_entry` up to date. A batch that changes no words runs no statement here."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

import msgspec
from asyncpg import Record

from gabo.core.projection.facets import objects, text
from gabo.core.words import joined, leaf_of, words_of
from gabo.store.database import Connection
from gabo.store.named_sql import beside, write_rows

_SQL = beside(__file__)
_KINDS = ("dataset", "job", "pipeline", "read")
_LONGEST_NAME = 10_000
# PostgreSQL refuses a tsvector of 1 MB.
_MOST_BYTES = 600_000
_BYTES_PER_WORD = 12


async def index_datasets(
    connection: Connection,
    ids: Collection[int],
    column_descriptions: Mapping[int, Collection[str]] | None = None,
    altering_runs: Collection[int] = (),
) -> None:
    """Indexes these names, those with a new schema, and those whose columns these runs changed."""
    described = column_descriptions or {}
    if not (ids or described or altering_runs):
        return
    rows = []
    for row in await connection.fetch(_SQL["datasets"], [*ids, *described], list(altering_runs)):
        notes = set(row["column_notes"] or ()).union(*map(words_of, described.get(row["id"], ())))
        rows.append(_entry("dataset", row, row["columns"], notes))
    await write_rows(connection, _SQL["save"], rows)


async def index_jobs(connection: Connection, ids: Collection[int]) -> None:
    """Indexes these jobs, and forgets those that are gone."""
    if ids:
        rows = await connection.fetch(_SQL["jobs"], list(ids))
        await write_rows(connection, _SQL["save"], [_entry("job", row, (), set()) for row in rows])


def _entry(
    subject: str, row: Record, columns: Iterable[str], column_notes: set[str]
) -> tuple[object, ...]:
    name, kind = row["name"], row["kind"]
    labels = [*columns, *row["stated_tags"]]
    for tag in objects(_parsed(row["tags"]), "tags"):
        labels += filter(None, (text(tag, "key"), text(tag, "value")))
    sql = text(_parsed(row.get("sql")), "query")
    prose = filter(None, (row["namespace"], row["description"], sql, *row["stated_descriptions"]))
    words = _vector(
        # The end of a pipeline's name is a mark, which nobody looks for.
        {joined(leaf_of(name))} if kind in ("dataset", "job") else set(),
        words_of(name),
        {joined(label) for label in labels}.union(*map(words_of, labels)),
        column_notes.union(*map(words_of, prose)),
    )
    standing = _KINDS.index(kind) * _LONGEST_NAME + min(len(name), _LONGEST_NAME - 1)
    notes = " ".join(sorted(column_notes))
    return row["id"], row["namespace_id"], standing, subject, kind, words, notes


def _vector(*by_weight: set[str]) -> str:
    """A tsvector as text. Words hold no quotes or backslashes, so nothing needs escaping."""
    places = defaultdict(list)
    room = _MOST_BYTES
    for place, words in zip(("1A", "2B", "3C", "4D"), by_weight, strict=True):
        for word in sorted(words - {""}):
            room -= len(word.encode()) + _BYTES_PER_WORD
            if room > 0:
                places[word].append(place)
    return " ".join(f"'{word}':{','.join(at)}" for word, at in places.items())


def _parsed(content: bytes | None) -> object:
    return msgspec.json.decode(content) if content else None
