"""A busy loop waits for events in flight, but no longer than it has worked."""

import asyncio
from signal import SIGCONT, SIGSTOP
from types import SimpleNamespace

import pytest

from gabo.store.priority import LowPriority, ProcessPauses, UrgentWork


class Timeline:
    """A clock, and urgent work that never ends by itself."""

    def __init__(self):
        self.now, self.urgent, self.pauses = 100.0, False, []
        self.late = False
        none = SimpleNamespace(is_set=lambda: not self.urgent, wait=self._wait)
        self.priority = LowPriority(
            SimpleNamespace(none=none, is_late=lambda: self.late), lambda: self.now
        )

    def _wait(self, seconds):
        self.pauses.append(round(seconds, 3))
        self.now += seconds

    def work(self, *steps):
        for seconds in steps:
            self.priority.step(self._pass, seconds)

    def _pass(self, seconds):
        self.now += seconds


def test_a_loop_pauses_only_for_urgent_work_and_for_at_most_as_long_as_it_worked():
    line = Timeline()
    line.work(0.01, 0.02)
    assert line.pauses == []
    line.urgent = True
    line.work(0.04, 9, 0)
    assert line.pauses == [0.03, 0.04, 0.2, 0.05]


def test_a_loop_keeps_a_tenth_of_the_time_while_an_event_is_late():
    line = Timeline()
    line.urgent = line.late = True
    line.work(0.01, 0.02, 0)
    assert line.pauses == [0.09, 0.18]


def test_a_small_read_does_not_pay_for_work_of_long_ago():
    line = Timeline()
    line.work(5)
    line.now += 1
    line.urgent = True
    line.work(0.002, 0)
    assert line.pauses == [0.002]


async def test_urgent_work_ends_with_its_last_part():
    async def other():
        with urgent:
            pass

    urgent = UrgentWork()
    with urgent:
        await asyncio.create_task(other())
        assert not urgent.none.is_set()
    assert (urgent.none.is_set(), urgent.is_late()) == (True, False)


async def test_a_process_is_stopped_for_an_event_and_continued_after_it():
    urgent, signals = UrgentWork(), []
    pauses = ProcessPauses(urgent, signals.append, lambda: 100)
    with urgent:
        assert signals == [SIGSTOP]
    pauses.close()
    with urgent:
        assert signals == [SIGSTOP, SIGCONT]


async def test_work_between_events_stops_no_process_until_an_event_waits_for_it():
    async def event():
        with urgent:
            assert signals == [SIGSTOP]

    urgent, signals = UrgentWork(), []
    pauses = ProcessPauses(urgent, signals.append, lambda: 100)
    async with urgent.in_a_gap(1):
        assert (signals, urgent.none.is_set(), urgent.had_events_within(60)) == ([], False, False)
        await asyncio.create_task(event())
        assert (signals, urgent.had_events_within(60)) == ([SIGSTOP, SIGCONT], True)
    pauses.close()


async def test_a_process_keeps_a_third_of_the_time_under_endless_events():
    urgent, signals, now, running = UrgentWork(), [], 0, 0
    pauses = ProcessPauses(urgent, signals.append, lambda: now / 1000)
    with urgent:
        while now < 30_000:
            now, running = now + 1, running + (signals[-1] == SIGCONT)
            pauses.update()
    pauses.close()
    assert running == pytest.approx(10_000, rel=0.02)


def test_tasks_of_low_priority_return_fail_and_are_cancelled_as_usual():
    async def main():
        asyncio.get_running_loop().set_task_factory(LowPriority())
        assert await asyncio.create_task(asyncio.sleep(0, "done")) == "done"
        with pytest.raises(TimeoutError):
            await asyncio.create_task(asyncio.wait_for(asyncio.sleep(60), 0.001))

    asyncio.run(main())
