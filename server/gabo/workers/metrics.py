"""Workers' progress as Prometheus gauges. Every server reports it, elected or not."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from operator import attrgetter

from prometheus_client import Gauge

from gabo.core.errors import UnavailableError
from gabo.queries.workers import Progress, progress
from gabo.store.database import Database

_EVERY_SECONDS = 2.0


def _gauge(name: str, meaning: str) -> Gauge:
    return Gauge(f"gabo_worker_{name}", meaning, ["worker"], multiprocess_mode="livemostrecent")


_GAUGES: dict[Gauge, Callable[[Progress], float]] = {
    _gauge(name, meaning): attrgetter(name)
    for name, meaning in {
        "pending": "Log entries that the worker has not looked at yet.",
        "lag_seconds": "How long the oldest pending entry has waited.",
        "done": "Events that the worker has delivered or enriched, ever.",
        "set_aside": "Events that the worker has given up on, ever.",
    }.items()
} | {
    _gauge("failing", "1 while the worker's attempts fail."): (
        lambda found: found.error is not None
    )
}


async def report(database: Database, workers: Sequence[str]) -> None:
    while workers:
        with suppress(UnavailableError):
            async with database.reading() as connection:
                for name, found in (await progress(connection, workers)).items():
                    for gauge, value in _GAUGES.items():
                        gauge.labels(name).set(value(found))
        await asyncio.sleep(_EVERY_SECONDS)
