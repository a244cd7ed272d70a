"""Queue prepared entries, and commit all that are waiting in one transaction (group commit)."""

import asyncio
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from time import monotonic
from uuid import UUID

from prometheus_client import Counter, Gauge, Histogram

from gabo.config.rules_file import Config
from gabo.core.errors import GaboError, UnavailableError
from gabo.core.events.metadata_edit import MetadataEdit
from gabo.core.limits import MIB, Limits
from gabo.core.rules import Rules
from gabo.core.rules.stored import RULES, RulesInForce
from gabo.ingest.prepare import PreparedEntry, log_failure, prepare_again
from gabo.ingest.stalls import Stalls
from gabo.store import log
from gabo.store.database import Connection, Database
from gabo.store.derived.apply import Failed, LoggedEntry, apply
from gabo.store.derived.rules import switch_to
from gabo.store.derived.statistics import BackgroundAnalyzer
from gabo.store.reads.rules import read_rules

_GROUP_ENTRIES = 1000
_GROUP_BYTES = 32 * MIB
_OVERLOAD_REQUESTS = 200
_OVERLOAD_SECONDS = 1.0

_ENTRIES = Counter("gabo_log_entries", "Events and statements taken, by outcome", ["outcome"])
_STORED, _DUPLICATE, _FAILED = (_ENTRIES.labels(o) for o in ("stored", "duplicate", "unprojected"))
_QUEUED = Gauge(
    "gabo_ingest_queue", "Events that wait for the database", multiprocess_mode="livesum"
)
_COMMITS = Histogram("gabo_ingest_commit_seconds", "Time to commit one group of events")


@dataclass(slots=True)
class _Request:
    entries: Sequence[PreparedEntry]
    size: int
    atomic: bool
    """Whether the entries must all be stored and applied in one transaction, or none of them."""
    done: asyncio.Future[GaboError | None]

    @property
    def is_dropped(self) -> bool:
        """An edit whose author has been told that it failed must not take effect much later."""
        return self.atomic and self.done.done()

    def finish(self, error: GaboError | None = None) -> None:
        """Give the caller its result, unless it already has one or has stopped waiting."""
        if not self.done.done():
            self.done.set_result(error)

    def time_out(self) -> None:
        self.finish(UnavailableError("the database did not commit in time"))


class Writer:
    def __init__(self, database: Database, config: Config, limits: Limits) -> None:
        self._database, self._masking, self._limits = database, config.masking, limits
        self._in_force: RulesInForce | None = None
        self.rules: Rules = config
        """The rules in force when this server last looked, with its own file's masking."""
        self._analyzer = BackgroundAnalyzer(database)
        self._waiting: deque[_Request] = deque()
        self._queued_at: deque[float] = deque()
        """When each request that is waiting or being committed was queued, oldest first."""
        self._entries = self._bytes = 0
        self.stalls = Stalls()
        self._task: asyncio.Task[None] | None = None

    @property
    def is_overloaded(self) -> bool:
        """True when 200 or more requests are queued and the oldest has waited over a second.

        New events then get 503. A stall is not overload.
        """
        waiting = self._queued_at
        if len(waiting) < _OVERLOAD_REQUESTS or self.stalls.is_stalled:
            return False
        return monotonic() - waiting[0] > _OVERLOAD_SECONDS

    def room_in_stall(self) -> int | None:
        """Return how many more events the queue takes, or None unless the writer is stalled."""
        return self._limits.queued_events - self._entries if self.stalls.is_stalled else None

    def check_queue_limit(self) -> None:
        if self._entries >= self._limits.queued_events or self._bytes >= self._limits.queued_bytes:
            raise UnavailableError(f"the server is overloaded: {self._entries} events are waiting")

    async def write(
        self, entries: Sequence[PreparedEntry], timeout: float, *, atomic: bool = False
    ) -> None:
        """Queue the entries, and return once they are committed.

        After `timeout` seconds it raises `UnavailableError`, so that the producer retries. Many
        producers never do, so the entries stay queued; a retry of a stored one changes nothing.
        `atomic` entries are dropped instead, unless their commit has begun.
        """
        self.check_queue_limit()
        for entry in entries:
            if atomic and isinstance(entry.result, Failed):
                raise _not_stored_error(entry.result)
        loop, size = asyncio.get_running_loop(), sum(entry.size for entry in entries)
        request = _Request(entries, size, atomic, loop.create_future())
        self._waiting.append(request)
        self._queued_at.append(monotonic())
        self._entries += len(entries)
        self._bytes += request.size
        _QUEUED.set(self._entries)
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._run())
        timer = loop.call_later(timeout, request.time_out)
        try:
            error = await request.done
        finally:
            timer.cancel()
        if error:
            raise error

    async def refresh_rules(self, connection: Connection) -> RulesInForce:
        """Look up the rules in force, which any server may have changed."""
        in_force = await read_rules(connection)
        if in_force is not self._in_force:
            self._in_force = in_force
            self.rules = in_force.rules.model_copy(update={"masking": self._masking})
        return in_force

    async def drain(self) -> None:
        if self._task:
            await self._task
        await self._analyzer.drain()

    async def _run(self) -> None:
        while self._waiting:
            requests = self._next_group()
            try:
                if wanted := [request for request in requests if not request.is_dropped]:
                    entries = sum(len(request.entries) for request in wanted)
                    with _COMMITS.time(), self.stalls.committing(entries):
                        await self._commit_requests(wanted)
            except Exception as error:
                for request in requests:
                    unavailable = UnavailableError(str(error))
                    unavailable.__cause__ = error
                    request.finish(unavailable)
            for request in requests:
                self._queued_at.popleft()
                self._entries -= len(request.entries)
                self._bytes -= request.size
            _QUEUED.set(self._entries)

    def _next_group(self) -> list[_Request]:
        """Take whole requests off the queue until they hold 1,000 entries or 32 MiB."""
        requests: list[_Request] = []
        entries = size = 0
        while self._waiting and entries < _GROUP_ENTRIES and size < _GROUP_BYTES:
            requests.append(self._waiting.popleft())
            entries += len(requests[-1].entries)
            size += requests[-1].size
        return requests

    async def _commit_requests(self, requests: Sequence[_Request]) -> None:
        """Commit the requests together. If that fails, halve the group and try each half.

        A failing request ends up alone. If it is atomic, it gets the error. If not, its entries
        are halved in the same way.
        """
        error = await self._try_commit([entry for r in requests for entry in r.entries])
        if error and len(requests) > 1:
            await self._commit_requests(requests[: len(requests) // 2])
            await self._commit_requests(requests[len(requests) // 2 :])
        elif error and requests[0].atomic:
            requests[0].finish(_not_stored_error(log_failure(error)))
        else:
            if error:
                await self._isolate_failure(requests[0].entries, error)
            for request in requests:
                request.finish()

    async def _isolate_failure(self, entries: Sequence[PreparedEntry], error: Exception) -> None:
        """Commit entries that failed together. One that fails alone is logged but not applied."""
        if len(entries) == 1:
            await self._commit([replace(entries[0], result=log_failure(error))])
            return
        for half in (entries[: len(entries) // 2], entries[len(entries) // 2 :]):
            if half_error := await self._try_commit(half):
                await self._isolate_failure(half, half_error)

    async def _try_commit(self, entries: Sequence[PreparedEntry]) -> Exception | None:
        """Commit the entries, or return the error that they caused. An outage is raised."""
        try:
            try:
                await self._commit(entries)
            except UnavailableError:  # the pooled connection may have died while it was idle
                await self._commit(entries)
        except UnavailableError:
            raise
        except Exception as error:
            return error
        return None

    async def _commit(self, entries: Sequence[PreparedEntry]) -> None:
        async with self._database.writing() as connection:
            rules, entries, added = await self._append(connection, entries)
            fresh = [
                LoggedEntry(seq, entry.row.received_at, entry.result, entry.packed_facets)
                for entry in entries
                if (seq := added.pop(entry.row.digest, None))
            ]
            await apply(connection, fresh, rules)
            if any(isinstance(e.result, MetadataEdit) and e.result.subject == RULES for e in fresh):
                await switch_to(connection, await read_rules(connection))
        if fresh:
            self._analyzer.after_commit(fresh[0].seq, fresh[-1].seq)
        failed = sum(isinstance(entry.result, Failed) for entry in fresh)
        _STORED.inc(len(fresh) - failed)
        _FAILED.inc(failed)
        _DUPLICATE.inc(len(entries) - len(fresh))

    async def _append(
        self, connection: Connection, entries: Sequence[PreparedEntry]
    ) -> tuple[Rules, list[PreparedEntry], dict[UUID, int]]:
        """Log the entries that the rules keep. Return the rules, the entries and their positions.

        The rules are checked under the lock, so every entry after a change follows the new ones.
        """
        known = self._in_force or await self.refresh_rules(connection)
        kept = [again for entry in entries if (again := prepare_again(entry, known.rules))]
        rows = [entry.row for entry in kept]
        added = await log.append(connection, rows, if_rules=known) if rows else {}
        if not added and (await self.refresh_rules(connection)).version != known.version:
            return await self._append(connection, entries)
        return known.rules, kept, added


def _not_stored_error(failed: Failed) -> GaboError:
    cause = failed.error.partition("\n")[0]
    return GaboError(f"nothing was stored, because one entry could not be applied: {cause}")
