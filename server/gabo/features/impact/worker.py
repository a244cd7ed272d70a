"""Analyses the SQL of jobs in the background, so that the first question about them is quick."""

import asyncio
import gc
from collections import defaultdict
from collections.abc import Iterator
from time import monotonic

from gabo.graph.edges import EdgeLoader
from gabo.graph.run_scripts import ParsedScript, recording_analyses
from gabo.graph.run_sql import analyse_runs, load_run_tables
from gabo.graph.stored_analyses import delete_orphans, find_outdated, save_analyses
from gabo.store.database import Database
from gabo.store.named_sql import load_queries
from gabo.store.priority import READS
from gabo.store.reads.query_plans import reading_by_index
from gabo.store.reads.run_facts import load_job_runs, load_run_sql
from gabo.workers.lease import Lease
from gabo.workers.retention import NO_CURSOR
from gabo.workers.worker import Worker, WorkerServices

_SQL = load_queries(__file__, "queries.sql")

_JOBS_AT_ONCE = 15
_CHECK_SECONDS = 5.0
_LONGEST_SQL = 200_000
"""Longer SQL takes much memory to parse, so it waits until someone asks about it."""
_SHARE_OF_TIME_WHEN_BUSY = 0.03


def workers(services: WorkerServices) -> Iterator[Worker]:
    async def run(lease: Lease) -> None:
        database, analysed_up_to = services.database, None
        while True:
            await asyncio.sleep(_CHECK_SECONDS)
            if (seq := await _last_seq(database)) != analysed_up_to:
                await lease.advance(NO_CURSOR, done=await analyse_outdated_jobs(database))
                analysed_up_to = seq

    yield Worker("sql-analysis", run, from_beginning=False)


async def analyse_outdated_jobs(database: Database) -> int:
    """Store the analyses of the jobs that have run since their last, and count those jobs."""
    after, done = None, 0
    seen = await _activity(database)
    while True:
        started = monotonic()
        jobs = await _analyse_next(database, after)
        done += len(jobs)
        if jobs:
            gc.collect(generation=1)  # parsed SQL is full of reference cycles, and would pile up
        # Parsing holds the interpreter, which events and reads need more.
        pause = (monotonic() - started) / _SHARE_OF_TIME_WHEN_BUSY
        while seen != (seen := await _activity(database)) and pause > 0:
            await asyncio.sleep(min(pause, _CHECK_SECONDS))
            pause -= _CHECK_SECONDS
        if len(jobs) < _JOBS_AT_ONCE:
            async with database.connection() as connection:
                await delete_orphans(connection)
            return done
        after = max(jobs)


async def _analyse_next(database: Database, after: int | None) -> list[int]:
    async with reading_by_index(database) as connection:
        jobs = await find_outdated(connection, after, _JOBS_AT_ONCE)
        job_of = await EdgeLoader(connection).runs_of_jobs(jobs)
        runs = await load_job_runs(connection, job_of)
        sql = await load_run_sql(connection, runs)
        runs = {key: run for key, run in runs.items() if len(sql.get(key, "")) <= _LONGEST_SQL}
        with recording_analyses() as by_run:
            await analyse_runs(connection, runs, await load_run_tables(connection, runs), None)
    by_job: defaultdict[int, dict[int, ParsedScript]] = defaultdict(dict)
    for key, job in job_of.items():
        by_job[job] |= by_run[key]
    async with database.connection() as connection:
        await save_analyses(connection, jobs, by_job)
    return list(jobs)


async def _activity(database: Database) -> tuple[int, int]:
    """Return a value that changes with each event and each read."""
    return await _last_seq(database), READS.begun


async def _last_seq(database: Database) -> int:
    async with database.connection() as connection:
        return int(await connection.fetchval(_SQL["last_seq"]))
