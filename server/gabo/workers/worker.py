"""Defines a background worker, and the services that it is given."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from gabo.config.rules_file import Config
from gabo.store.database import Database
from gabo.store.side_process import SideProcess
from gabo.workers.lease import Lease


class Recorder(Protocol):
    """The part of ingestion through which a worker adds events to the log."""

    async def record(self, events: Sequence[dict[str, Any]], *, author: str) -> object: ...


@dataclass(frozen=True, slots=True)
class WorkerServices:
    database: Database
    ingest: Recorder
    config: Config
    own_url: str = ""
    """Where a process on this machine reaches the server."""
    side: SideProcess | None = None
    """Takes heavy work. Call it on the database's main loop."""


@dataclass(frozen=True, slots=True)
class Worker:
    """Work that one server at a time does.

    `run` goes on until it is cancelled, which happens when the server stops or loses the lease.
    If it raises, the error is stored and it is started again after a growing pause.
    """

    name: str
    run: Callable[[Lease], Awaitable[None]]
    from_beginning: bool = True
    """Where a new worker's cursor starts: before the first entry of the log, or after the last."""
