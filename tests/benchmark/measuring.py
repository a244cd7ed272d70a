"""The timed phases, in the same order for every server."""

import statistics

from tests.benchmark import costs
from tests.benchmark.posting import has_batches, is_completed, post, shifts_held
from tests.benchmark.reading import expect, read
from tests.benchmark.wire import Connection
from tests.benchmark.workload import SHIFT, shift

# Connections, and shifts in one round.
_INGEST = {"ingest_16": (16, 32), "ingest_1": (1, 5), "ingest_batch": (4, 64)}
_RUNS_CHECKED_OF_A_SHIFT = 3


async def measure(target, *, rounds, reads, read_seconds, pid=None, database_url=None):
    """Reads come first, at the size that the server was filled to. Ingest then adds to it."""
    first = held = await shifts_held(target)
    expect(held, "a server that has been filled")
    results = {"events": held * SHIFT}
    if database_url:
        size = await costs.database_bytes(database_url)
        results["bytes_per_event"] = size // (held * SHIFT)
    results |= await read(target, held, reads, read_seconds)

    for name, (connections, count) in _INGEST.items():
        batch = name == "ingest_batch"
        if batch and not await has_batches(target):
            continue
        rates, retries = [], 0
        for _ in range(rounds):
            shifts = [shift(number) for number in range(held, held + count)]
            held += count
            outcome = await post(target, shifts, connections, batch=batch)
            await _check(target, shifts)
            rates.append(round(outcome["events"] / outcome["seconds"], 1))
            retries += outcome["retries"]
        results[name] = {"rate": statistics.median(rates), "rounds": rates, "retries": retries}
    results["events_added"] = (held - first) * SHIFT
    if pid:
        results["memory"] = costs.peak_memory(pid)
    return results


async def _check(target, shifts):
    async with Connection(target) as connection:
        for one in shifts:
            for run in one.runs[:: len(one.runs) // _RUNS_CHECKED_OF_A_SHIFT]:
                expect(await is_completed(connection, run), f"run {run} to show as completed")
