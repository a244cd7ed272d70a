"""Erase a name from the log and rebuild the derived tables, or report what that would erase."""

import secrets
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from uuid import UUID, uuid4

from gabo.config.rules_file import Config
from gabo.core.access import ANYONE, Caller
from gabo.core.erasure.free_text import NameVariant
from gabo.core.erasure.log_entries import Eraser, datasets_in
from gabo.core.errors import InvalidError
from gabo.core.events import json
from gabo.core.events.metadata_edit import MetadataEdit
from gabo.core.names import Name
from gabo.core.rules.stored import file_entry
from gabo.ingest.prepare import prepare_entry
from gabo.ingest.purge.scope import (
    PurgeScope,
    PurgeTarget,
    find_datasets_only_used_by,
    find_purge_scope,
    find_similar_names,
)
from gabo.ingest.replay import replay
from gabo.ingest.rules import check_rules_are_known, store_file
from gabo.store import log
from gabo.store.database import TAKE_WRITE_LOCK, Connection, Database
from gabo.store.derived import rules
from gabo.store.named_sql import load_queries
from gabo.store.packing import pack
from gabo.store.reads.rules import read_rules

_SQL = load_queries(__file__)
_PAGE = 500
_ROUNDS_BEFORE_LOCK = 3

Progress = Callable[[str, int, int], None]


@dataclass(slots=True)
class PurgeCounts:
    """What a purge changed. `erased` and `rewritten` have the keys "events" and "statements"."""

    erased: Counter[str] = field(default_factory=Counter)
    rewritten: Counter[str] = field(default_factory=Counter)
    affected_datasets: set[Name] = field(default_factory=set)
    """Other datasets that lose reads or writes, because the erased events named them."""
    still_containing_name: int = 0
    """Entries that still contain the name afterwards, as part of another name or text."""


@dataclass(frozen=True, slots=True)
class PurgePlan:
    scope: PurgeScope
    counts: PurgeCounts
    lost_datasets: list[Name]
    similar_names: list[Name]
    """Jobs and datasets that stay although their names contain the erased name."""


async def plan_purge(
    database: Database, config: Config, target: PurgeTarget, progress: Progress = lambda *_: None
) -> PurgePlan:
    """Report what a purge would erase, without changing anything."""
    async with database.reading() as connection:
        await _check_rules(connection, config)
        rewriter = _LogRewriter(connection, target, progress, save_changes=False)
        scope = await rewriter.run()
        lost = await find_datasets_only_used_by(connection, scope)
        namesakes = await find_similar_names(connection, target, scope)
    return PurgePlan(scope, rewriter.counts, lost, namesakes)


async def purge(
    database: Database,
    config: Config,
    target: PurgeTarget,
    author: str,
    progress: Progress = lambda *_: None,
) -> PurgeCounts:
    """Rewrite the log in one transaction, then replay it.

    If it is stopped during the rewrite, nothing has changed. If it is stopped during the replay,
    the derived tables still hold the name, so the same purge can be run again.
    """
    async with database.reading() as connection:
        await _check_rules(connection, config)
        await find_purge_scope(connection, target)  # so that a wrong name changes nothing
        unstored = await rules.is_from_first_release(connection)
    if unstored:
        await store_file(database, config)
    async with database.writing(lock=False) as connection:
        await connection.execute(_SQL["lock_purges"])
        rewriter = _LogRewriter(connection, target, progress, save_changes=True)
        scope = await rewriter.run()
        await _erase_from_operational_tables(connection, scope, target)
        # The lock comes last, so producers wait only while the newest entries are rewritten.
        for _ in range(_ROUNDS_BEFORE_LOCK):
            scope = await rewriter.run(scope)
        await connection.execute(TAKE_WRITE_LOCK)
        scope = await rewriter.run(scope)
        counts = rewriter.counts
        if counts.erased or counts.rewritten:
            await _log_purge(connection, config, target, counts, author)
    await replay(database, Config(), lambda done, total: progress("Rebuilding", done, total))
    async with database.connection() as connection:
        # Again, since a worker may have raised an alert from the old tables meanwhile.
        await _erase_from_operational_tables(connection, scope, target)
        await connection.execute(_SQL["vacuum"])
    return counts


class _LogRewriter:
    def __init__(
        self, connection: Connection, target: PurgeTarget, progress: Progress, *, save_changes: bool
    ) -> None:
        self._connection, self._progress, self._save_changes = connection, progress, save_changes
        self._text = json.canonical(target.text)[1:-1].lower()
        self._target = target
        self._eraser: Eraser | None = None
        self.counts = PurgeCounts()
        self.seq = 0

    async def run(self, earlier: PurgeScope | None = None) -> PurgeScope:
        """Erase from the entries that are in the log now, after those of the last call.

        Later ones are left to the next call, since the scope does not know their runs.
        """
        end = await self._connection.fetchval(_SQL["last_seq"])
        if earlier and end <= self.seq:
            return earlier
        scope = await find_purge_scope(self._connection, self._target, earlier)
        eraser = self._eraser = self._eraser or Eraser(scope.erasure, secrets.token_bytes(16))
        eraser.update(scope.erasure)
        while page := await self._next_page(end):
            bodies = [(entry, self._new_body(eraser, entry)) for entry in page]
            if self._save_changes:
                await self._save({e.seq: new for e, new in bodies if new != e.json})
            self.seq = page[-1].seq
            self._progress("Erasing" if self._save_changes else "Searching", self.seq, end)
        self.counts.affected_datasets -= scope.erasure.datasets
        return scope

    async def _next_page(self, end: int) -> list[log.Entry]:
        page = await log.read_after(self._connection, self.seq, _PAGE)
        return [entry for entry in page if entry.seq <= end]

    def _new_body(self, eraser: Eraser, entry: log.Entry) -> bytes | None:
        """Return the entry's JSON without the erased names, or None if all of it is erased."""
        content, id_ = entry.json, UUID(int=(entry.run_id or entry.digest).int)
        if not eraser.may_concern(content, id_):
            return content
        document = json.decode_stored(content)
        is_edit = entry.kind == log.STATEMENT
        kind = "statements" if is_edit else "events"
        # Stored names have no NUL, so an event that has one is compared as it was projected.
        seen = json.without_nul(document, content)
        kept = eraser.metadata_edit(seen) if is_edit else eraser.event(seen, id_)
        if kept is None:
            self.counts.erased[kind] += 1
            self.counts.affected_datasets.update(datasets_in(seen))
            return None
        if kept != seen:
            self.counts.rewritten[kind] += 1
            content = json.canonical(kept)
        self.counts.still_containing_name += self._text in content.lower()
        return content

    async def _save(self, changes: dict[int, bytes | None]) -> None:
        if not changes:
            return
        # Two entries that differed only in what is erased are now one, and the first stays.
        new = {json.digest(body): (seq, body) for seq, body in reversed(changes.items()) if body}
        for digest in await log.read_by_digest(self._connection, new):
            del new[UUID(int=digest.int)]
        rewritten = [seq for seq, _ in new.values()]
        await self._connection.execute(_SQL["erase"], list(changes.keys() - rewritten))
        bodies = [pack(body) for _, body in new.values()]
        await self._connection.execute(_SQL["rewrite"], rewritten, list(new), bodies)
        await self._connection.execute(_SQL["delete_set_aside"], list(changes))


async def _erase_from_operational_tables(
    connection: Connection, scope: PurgeScope, target: PurgeTarget
) -> None:
    """Erase the names from alerts, errors and analyses of SQL, which a replay does not rebuild."""
    erasure = scope.erasure
    names = erasure.jobs | erasure.datasets
    texts = {target.text, *(name.name for name in names)} - erasure.kept_names
    # A single word may mean anything, unless it is the whole of a JSON string.
    patterns = [text if NameVariant(text).distinctive else f'"{text}"' for text in texts]
    subjects = [[name.id for name in some] for some in (erasure.jobs, erasure.datasets)]
    await connection.execute(_SQL["delete_alerts"], *subjects, patterns)
    await connection.execute(_SQL["delete_connector_results"], patterns, erasure.namespace)
    await connection.execute(_SQL["delete_error_messages"], list(texts))
    await connection.execute(_SQL["delete_analyses"])


async def _check_rules(connection: Connection, config: Config) -> None:
    """Refuse unless the stored nodes, from which a purge takes its names, follow known rules."""
    await check_rules_are_known(connection, config)
    in_force = await read_rules(connection)
    if await rules.is_from_first_release(connection):
        differs = await rules.needs_released_file(connection, config.identity)
    else:
        given, stored = file_entry(config), in_force.file_sections
        differs = config.from_file and given.get("identity") != stored.get("identity")
        if await rules.pass_under_way(connection):
            raise InvalidError(
                "a change of rules is still being applied: wait for the server, "
                "or run `gabo replay`"
            )
    if differs:
        raise InvalidError(
            "the server runs with other identity rules: leave out --config, or give the server's"
        )


async def _log_purge(
    connection: Connection, config: Config, target: PurgeTarget, counts: PurgeCounts, author: str
) -> None:
    """Record who purged and how many entries changed, without the name that was erased."""
    record = MetadataEdit(
        subject="purge",
        name=str(uuid4()),
        topic="done",
        value={
            "kind": target.kind,
            "erased": counts.erased.total(),
            "rewritten": counts.rewritten.total(),
        },
        author=author,
        at=datetime.now(UTC),
    )
    entry = prepare_entry(record.document(), Caller(author, ANYONE.scopes), config)
    assert entry is not None
    await log.append(connection, [entry.row])
