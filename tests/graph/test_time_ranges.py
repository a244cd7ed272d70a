"""Of a job's many equal runs in a past range of time, those that tell something are found."""

from datetime import timedelta

from gabo.core.events.times import TimeRange
from gabo.core.names import Name
from gabo.store.reads.edge_runs import find_edge_runs
from gabo.store.reads.run_facts import load_job_runs
from tests.support import events as e
from tests.support.lineage import Lineage


def copy(label, start, end):
    return [
        e.run_event("copy", "START", run=label, at=start, inputs=["orders"]),
        e.run_event("copy", run=label, at=end, inputs=["orders"], outputs=["paid"]),
    ]


async def test_a_run_that_went_on_past_the_end_counts_beside_the_last_that_did_not(database):
    short = [event for n in range(1, 50) for event in copy(n, 60 * n, 60 * n + 10)]
    await Lineage(database).send(*copy("long", 30, 9000), *short)
    job = Name(short[0]["job"]["namespace"], "copy").id
    until = e.EPOCH + timedelta(seconds=60 * 45 + 30)

    async with database.reading() as connection:
        found = await find_edge_runs(connection, [job], TimeRange(since=e.EPOCH, as_of=until))
        runs = await load_job_runs(connection, found.runs)

    assert {str(run.facts.id) for run in runs.values()} == {e.run_id("long"), e.run_id(45)}
