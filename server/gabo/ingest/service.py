"""Accept events and metadata edits into the log. Every route and worker writes through `Ingest`."""

import asyncio
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from time import monotonic
from typing import Any, Self

from msgspec import Raw

from gabo.config.rules_file import Config
from gabo.core.access import ANYONE, Caller
from gabo.core.errors import ForbiddenError, InvalidError, TooLargeError, UnavailableError
from gabo.core.events import json
from gabo.core.events.metadata_edit import MetadataEdit
from gabo.core.limits import MIB, Limits
from gabo.core.projection.facets import text
from gabo.core.projection.project import Projection
from gabo.ingest.admission import Admission
from gabo.ingest.prepare import PreparedEntry, compress_entry, prepare_entry, prepare_uncompressed
from gabo.ingest.rules import FIRST_STEPS, apply_to_names, store_file
from gabo.ingest.writer import Writer
from gabo.store.database import Database
from gabo.store.derived import content
from gabo.store.event_loops import run_on
from gabo.store.priority import URGENT

# Producers wait 5 s. The Java client retries a 503, and never a time-out.
_TIMEOUT_SECONDS = 4.0
_BULK_TIMEOUT_SECONDS = 60.0
# About five times what a new dataset takes. Refusing such an event would only have it sent again.
_SECONDS_PER_DATASET = 0.002
# Each batch that is being decoded makes every event-loop iteration longer for other requests.
_CONCURRENT_BATCHES = 8
_BATCH_WAIT_SECONDS = 0.75
_LARGEST_BATCH = 100_000
_CHUNK_ENTRIES = 500
_CHUNK_BYTES = 8 * MIB

# Larger input is worked on in a thread, so that it does not hold up other requests.
_INLINE_BYTES = MIB // 2
_INLINE_SQL = 16_000
# Above this size, compressing on another core saves more than the thread costs.
_COMPRESS_INLINE_BYTES = 8 * 1024
# One thread keeps up with the loop, and each further one would hold compressors of its own.
_COMPRESSION_THREAD = ThreadPoolExecutor(1, "compression")


@dataclass(frozen=True, slots=True)
class Rejection:
    index: int
    reason: str
    retriable: bool = False


@dataclass(frozen=True, slots=True)
class BatchResult:
    received: int
    rejections: tuple[Rejection, ...]


class Ingest:
    """Takes events and metadata edits. Each method returns once they are committed and visible.

    Entering the context stores a changed rules file, and starts to apply it to the stored names.
    Leaving it waits for the queued writes.
    """

    def __init__(self, database: Database, config: Config, limits: Limits | None = None) -> None:
        self._database, self._config, self._limits = database, config, limits or Limits()
        self._writer = Writer(database, config, self._limits)
        self._facets = content.FacetCompressor()
        self._admission = Admission(room_in_stall=self._writer.room_in_stall)
        self._loop = asyncio.get_running_loop()
        self._large_event_lock = asyncio.Lock()
        self._batches = asyncio.Semaphore(_CONCURRENT_BATCHES)

    async def __aenter__(self) -> Self:
        await store_file(self._database, self._config)
        await apply_to_names(self._database, FIRST_STEPS)
        await self._refresh_rules()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._writer.drain()

    def lets_in(self, unaccepted: int) -> bool:
        """Tell whether to read a request for events that has just begun, or to refuse it unread."""
        self._writer.stalls.note_request()
        return not self._writer.is_overloaded and self._admission.lets_in(unaccepted)

    async def accept(self, body: bytes, caller: Caller) -> None:
        """Store one posted event. A valid one that cannot be applied is kept for a replay."""
        self._writer.check_queue_limit()
        arrived = monotonic()
        async with self._admission:
            left = _TIMEOUT_SECONDS + len(body) / MIB - (monotonic() - arrived)
            with URGENT:
                if entry := await self._prepare_posted(body, caller):
                    await self._writer.write([entry], left + _seconds_for_datasets(entry))

    async def accept_batch(self, body: bytes, caller: Caller) -> BatchResult:
        """Store a JSON array of events, which may hold metadata edits as an export does."""
        self._writer.check_queue_limit()
        try:
            await asyncio.wait_for(self._batches.acquire(), _BATCH_WAIT_SECONDS)
        except TimeoutError:
            raise UnavailableError("the server is overloaded: too many batches at once") from None
        try:
            bodies = await self._split_batch(body)
            if len(bodies) > _LARGEST_BATCH:
                raise TooLargeError(f"a batch holds at most {_LARGEST_BATCH:,} events")
            return await self.accept_many(bodies, caller)
        finally:
            self._batches.release()

    async def _split_batch(self, body: bytes) -> Sequence[bytes | Raw]:
        if len(body) <= _CHUNK_BYTES:
            return json.split_array(body)
        async with self._large_event_lock:  # JSON with NaN or the like is decoded whole
            return await asyncio.to_thread(json.split_array, body)

    async def accept_many(self, bodies: Sequence[bytes | Raw], caller: Caller) -> BatchResult:
        """Store events in order, 500 at a time. An invalid or forbidden one is rejected alone."""
        rejections, entries, size = [], [], 0
        for index, body in enumerate(bodies):
            try:
                entries.append(await self._prepare_posted(bytes(body), caller))
            except (InvalidError, ForbiddenError) as error:
                rejections.append(Rejection(index, str(error)))
            size += len(body)
            if len(entries) >= _CHUNK_ENTRIES or size >= _CHUNK_BYTES:
                await self._write(entries)
                entries, size = [], 0
            elif index % 4 == 0:
                await asyncio.sleep(0)
        await self._write(entries)
        return BatchResult(len(bodies), tuple(rejections))

    async def submit(self, items: Iterable[dict[str, Any] | MetadataEdit], caller: Caller) -> None:
        """Store events and edits that the server built for a caller, in one transaction.

        If one cannot be applied, none is stored and `GaboError` is raised. After an
        `UnavailableError` they may still be committed, but only all together.
        It may be called from any event loop.
        """
        documents = (item.document() if isinstance(item, MetadataEdit) else item for item in items)
        await run_on(self._loop, self._submit([json.canonical(d) for d in documents], caller))

    async def _submit(self, bodies: Sequence[bytes], caller: Caller) -> None:
        entries = []
        for body in bodies:
            entries.append(await self._prepare(body, caller))
            await asyncio.sleep(0)
        await self._write(entries, atomic=True)

    async def record(self, items: Iterable[dict[str, Any] | MetadataEdit], *, author: str) -> None:
        """Submit events and edits that the server makes by itself, with no limit on access."""
        await self.submit(items, Caller(author, ANYONE.scopes))

    async def _write(
        self, entries: Iterable[PreparedEntry | None], *, atomic: bool = False
    ) -> None:
        if kept := [entry for entry in entries if entry]:
            await self._writer.write(kept, _BULK_TIMEOUT_SECONDS, atomic=atomic)

    async def _prepare_posted(self, body: bytes, caller: Caller) -> PreparedEntry | None:
        """Prepare a posted entry, and refuse a metadata edit from a caller limited to namespaces.

        An edit can reach other namespaces through a dataset's other names. `Editor` checks for
        that, but a posted edit does not pass through it.
        """
        entry = await self._prepare(body, caller)
        if entry and isinstance(entry.result, MetadataEdit) and caller.namespaces is not None:
            raise ForbiddenError(
                f"'{caller.name}' is limited to namespaces and cannot load statements"
            )
        return entry

    async def _prepare(self, body: bytes, caller: Caller) -> PreparedEntry | None:
        rules = self._writer.rules
        entry = await self._prepare_by_known_rules(body, caller)
        if entry is None:
            # The writer checks the rules of all other events, but never sees a dropped read.
            await self._refresh_rules()
            if not rules.projects_like(self._writer.rules):
                return await self._prepare(body, caller)
        return entry

    async def _refresh_rules(self) -> None:
        async with self._database.connection() as connection:
            await self._writer.refresh_rules(connection)

    async def _prepare_by_known_rules(self, body: bytes, caller: Caller) -> PreparedEntry | None:
        if len(body) > _INLINE_BYTES:
            # One at a time: decoded, it takes ten times its size, and it needs a connection.
            async with self._large_event_lock:
                entry = await asyncio.to_thread(self._decode_and_prepare, body, caller)
                return entry and await self._store_large_facets(entry)
        document = json.decode(body, self._limits.nesting)
        if len(text(document, "job", "facets", "sql", "query") or "") > _INLINE_SQL:
            return await asyncio.to_thread(
                prepare_entry, document, caller, self._writer.rules, self._facets
            )
        entry = prepare_uncompressed(document, caller, self._writer.rules)
        if entry and entry.size > _COMPRESS_INLINE_BYTES:
            loop = asyncio.get_running_loop()
            return await loop.run_in_executor(
                _COMPRESSION_THREAD, compress_entry, entry, self._facets
            )
        return entry and compress_entry(entry, self._facets)

    def _decode_and_prepare(self, body: bytes, caller: Caller) -> PreparedEntry | None:
        document = json.decode(body, self._limits.nesting)
        return prepare_entry(document, caller, self._writer.rules, self._facets)

    async def _store_large_facets(self, entry: PreparedEntry) -> PreparedEntry:
        """Write large facets before the lock. If this fails, the writer tries again."""
        if isinstance(entry.result, Projection):
            with suppress(Exception):
                async with self._database.writing(lock=False) as connection:
                    result = await content.store_large_facets(
                        connection, entry.result, entry.packed_facets
                    )
                return replace(entry, result=result)
        return entry


def _seconds_for_datasets(entry: PreparedEntry) -> float:
    if not isinstance(entry.result, Projection):
        return 0
    return _SECONDS_PER_DATASET * (len(entry.result.run.inputs) + len(entry.result.run.outputs))
