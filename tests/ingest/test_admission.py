"""Events that arrive together are decoded a few at a time, and a hopeless backlog is refused."""

import asyncio
from collections import Counter

import pytest

from gabo.core.errors import UnavailableError
from gabo.ingest.admission import Admission


class Producers:
    """Posts events that commit when told to, on a clock that moves when told to."""

    def __init__(self):
        self.now, self.iteration = 0.0, 0
        self.room_in_stall = lambda: None
        self.admission = Admission(lambda: self.now, lambda: self.room_in_stall())
        self.admitted, self.refused, self.tasks = {}, [], []
        self.commits = asyncio.Semaphore(0)

    async def post(self, count):
        first = len(self.tasks)
        self.tasks += [asyncio.create_task(self._post(first + n)) for n in range(count)]
        await self.settle()

    async def commit(self, count):
        for _ in range(count):
            self.commits.release()
        await self.settle()

    async def settle(self):
        await asyncio.sleep(0)
        for _ in range(1500):
            self.iteration += 1
            await asyncio.sleep(0)
        await asyncio.sleep(0.05)

    async def _post(self, number):
        try:
            async with self.admission:
                self.admitted[number] = self.iteration
                await self.commits.acquire()
        except UnavailableError:
            self.refused.append(number)


@pytest.fixture
async def producers():
    yield (made := Producers())
    for task in made.tasks:
        task.cancel()
    await asyncio.gather(*made.tasks, return_exceptions=True)


async def test_a_few_events_continue_in_order_and_one_per_iteration(producers):
    await producers.post(12)
    assert list(producers.admitted) == list(range(12))
    assert len(set(producers.admitted.values())) == 12


async def test_a_burst_never_fills_one_iteration_and_only_400_are_held_decoded(producers):
    await producers.post(1500)
    assert max(Counter(producers.admitted.values()).values()) <= 16
    assert list(producers.admitted) == list(range(400))
    assert not producers.refused


async def test_a_burst_that_will_be_stored_in_time_is_not_refused(producers):
    await producers.post(1500)
    await producers.commit(600)
    producers.now = 0.6
    await producers.settle()
    assert (producers.admission.is_overloaded, producers.refused) == (False, [])


async def test_the_newest_of_a_backlog_that_is_too_long_are_refused_within_a_second(producers):
    await producers.post(1500)
    await producers.commit(300)
    producers.now = 0.6
    await producers.settle()
    # At 300 a second, only those that were decoded already are kept.
    assert sorted(producers.refused) == list(range(700, 1500))
    assert not producers.admitted.keys() & producers.refused


async def test_an_overload_that_goes_on_is_seen_without_a_new_wait(producers):
    await producers.post(300)
    producers.now = 0.6
    assert producers.admission.is_overloaded
    await producers.commit(300)
    producers.now = 1.7
    await producers.post(300)
    assert sorted(producers.refused) == list(range(499, 600))


async def test_an_event_that_has_waited_long_keeps_its_place(producers):
    await producers.post(500)
    producers.now = 0.9
    await producers.post(10)
    assert sorted(producers.refused) == list(range(500, 510))


async def test_requests_that_have_not_reached_the_queue_count_as_backlog(producers):
    admission = producers.admission
    assert sum(admission.lets_in() for _ in range(5000)) == 1501
    await producers.settle()
    producers.now = 3
    assert (admission.lets_in(unaccepted=1000), admission.lets_in(2000)) == (True, False)


async def test_events_are_decoded_one_at_a_time_while_many_connections_wait(producers):
    assert producers.admission.lets_in(unaccepted=500)
    await producers.post(100)
    assert len(set(producers.admitted.values())) == 100


async def test_a_short_queue_behind_a_slow_database_is_no_overload(producers):
    await producers.post(150)
    producers.now = 2.9
    assert not producers.admission.is_overloaded


async def test_behind_a_stall_as_many_events_go_on_as_the_writer_has_room_for(producers):
    producers.room_in_stall = lambda: 1000 - len(producers.admitted)
    await producers.post(600)
    producers.now = 20
    assert producers.admission.lets_in()
    await producers.post(600)
    assert list(producers.admitted) == list(range(1000))
    assert sorted(producers.refused) == list(range(1000, 1200))
    assert not producers.admission.lets_in()


async def test_a_request_that_is_cancelled_while_it_waits_holds_up_no_other(producers):
    await producers.post(402)
    producers.tasks[400].cancel()
    await producers.commit(5)
    assert (400 in producers.admitted, 401 in producers.admitted) == (False, True)
