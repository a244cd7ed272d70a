"""Pause the other event loops, and the side process, while the main one stores an event.

Python runs one thread at a time, and storing an event takes turns with a busy thread about a
hundred times. So a task on another loop, before it continues from an `await`, waits for the events
in flight. A loop waits no longer than it has lately worked, so it keeps half of the time at least.
While an event is late, it keeps a tenth.
"""

import asyncio
import os
import signal
import threading
from collections.abc import AsyncIterator, Callable, Coroutine, Generator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from math import inf
from time import monotonic, thread_time
from typing import Any
from weakref import WeakKeyDictionary

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

_MOST_WORK_COUNTED_SECONDS = 0.25
_FORGET_AFTER_SECONDS = 0.5
_LATE_SECONDS = 0.2
_BACKLOG_SECONDS = 0.5
_PAUSES_PER_WORK_WHEN_LATE = 9
_PROCESS_PAUSES_PER_WORK = 2
_SHORTEST_PROCESS_PAUSE_SECONDS = 0.02


class UrgentWork:
    """Marks a task's work as such that other loops wait for it: `with URGENT: ...`."""

    def __init__(self) -> None:
        self._began: dict[object, float] = {}
        self._lock = threading.Lock()
        self.none = threading.Event()
        self.none.set()
        self.has_events = False
        """Whether any is in flight but work `in_a_gap`."""
        self._event_at = self._gap_at = -inf
        self._in_gap: WeakKeyDictionary[object, asyncio.Lock] = WeakKeyDictionary()
        self._gap_tasks: set[object] = set()
        self.watchers: list[Callable[[], None]] = []
        """Called when `none` or `has_events` changes."""

    def __enter__(self) -> None:
        with self._changing():
            self._began[asyncio.current_task()] = monotonic()

    def __exit__(self, *_: object) -> None:
        with self._changing():
            del self._began[asyncio.current_task()]

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._lock:
            before = bool(self._began), self.has_events
            yield
            self.has_events = any(task not in self._gap_tasks for task in self._began)
            if before == (bool(self._began), self.has_events):
                return
            (self.none.clear if self._began else self.none.set)()
            if not before[0]:
                self._gap_at = monotonic()
            if before[1]:
                self._event_at = monotonic()
        for watcher in tuple(self.watchers):
            watcher()

    def had_events_within(self, seconds: float) -> bool:
        return self.has_events or monotonic() - self._event_at < seconds

    @asynccontextmanager
    async def in_a_gap(self, longest: float) -> AsyncIterator[None]:
        """Do urgent work once no other is in flight, or after `longest` seconds. One at a time.

        A short backlog of events is waited out, since work in between would only prolong it.
        """
        async with self._in_gap.setdefault(asyncio.get_running_loop(), asyncio.Lock()):
            await self._wait_for_gap(max(longest, self._gap_at + _BACKLOG_SECONDS - monotonic()))
            self._gap_tasks.add(task := asyncio.current_task())
            try:
                with self:
                    yield
            finally:
                self._gap_tasks.remove(task)

    async def _wait_for_gap(self, longest: float) -> None:
        loop, changed = asyncio.get_running_loop(), asyncio.Event()

        def wake() -> None:
            loop.call_soon_threadsafe(changed.set)

        self.watchers.append(wake)
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(longest):
                    while not self.none.is_set():
                        await changed.wait()
                        changed.clear()
        finally:
            self.watchers.remove(wake)

    def is_late(self) -> bool:
        with self._lock:
            return monotonic() - next(iter(self._began.values()), inf) > _LATE_SECONDS


URGENT = UrgentWork()
"""One for the process, like the interpreter lock."""


class ReadCount:
    """Counts the reads that have begun, so that work which can wait sees whether people ask."""

    def __init__(self) -> None:
        self.begun = 0


READS = ReadCount()


class ProcessPauses:
    """Stops a process while an event is in flight. It keeps a third of the time at least."""

    def __init__(
        self,
        urgent: UrgentWork,
        send_signal: Callable[[int], None],
        clock: Callable[[], float] = monotonic,
    ) -> None:
        self._urgent, self._send_signal, self._clock = urgent, send_signal, clock
        self._may_pause, self._at, self._stopped = _MOST_WORK_COUNTED_SECONDS, clock(), False
        self._timer: asyncio.TimerHandle | None = None
        urgent.watchers.append(self.update)
        self.update()

    def update(self) -> None:
        before, self._at = self._at, self._clock()
        earned = (self._at - before) * (-1 if self._stopped else _PROCESS_PAUSES_PER_WORK)
        self._may_pause = min(max(self._may_pause + earned, 0), _MOST_WORK_COUNTED_SECONDS)
        needed = 0.001 if self._stopped else _SHORTEST_PROCESS_PAUSE_SECONDS
        urgent = self._urgent.has_events
        stop = urgent and self._may_pause >= needed
        if stop != self._stopped:
            self._send_signal(signal.SIGSTOP if stop else signal.SIGCONT)
            self._stopped = stop
        if self._timer:
            self._timer.cancel()
        if urgent:
            seconds = self._may_pause if stop else _SHORTEST_PROCESS_PAUSE_SECONDS
            self._timer = asyncio.get_running_loop().call_later(seconds, self.update)

    def close(self) -> None:
        self._urgent.watchers.remove(self.update)
        if self._timer:
            self._timer.cancel()


@dataclass(slots=True)
class CpuMeter:
    seconds: float = 0


CPU_METER: ContextVar[CpuMeter | None] = ContextVar("cpu_meter", default=None)
"""Adds up the CPU time of a task of low priority, and of the tasks that it starts."""


class LowPriority:
    """A task factory for one loop, whose tasks wait for urgent work before each step."""

    def __init__(self, urgent: UrgentWork = URGENT, clock: Callable[[], float] = monotonic) -> None:
        self._urgent, self._clock = urgent, clock
        self._may_pause = self._stepped_at = 0.0

    def __call__(
        self, loop: asyncio.AbstractEventLoop, work: Any, **options: Any
    ) -> "asyncio.Task[Any]":
        return asyncio.Task(_Stepped(work, self), loop=loop, **options)

    def step(self, resume: Callable[..., Any], *arguments: Any) -> Any:
        began = self._clock()
        if began - self._stepped_at > _FORGET_AFTER_SECONDS:
            self._may_pause = 0
        while self._may_pause > 0.0001 and not self._urgent.none.is_set():
            share = _PAUSES_PER_WORK_WHEN_LATE if self._urgent.is_late() else 1
            self._urgent.none.wait(min(self._may_pause * share, _LATE_SECONDS))
            self._may_pause -= ((resumed := self._clock()) - began) / share
            began = resumed
        cpu_before = thread_time()
        try:
            return resume(*arguments)
        finally:
            if meter := CPU_METER.get():
                meter.seconds += thread_time() - cpu_before
            self._stepped_at = self._clock()
            worked = self._stepped_at - began
            self._may_pause = min(self._may_pause + worked, _MOST_WORK_COUNTED_SECONDS)


class _Stepped(Coroutine[Any, Any, Any]):
    def __init__(self, work: Coroutine[Any, Any, Any], priority: LowPriority) -> None:
        self._work, self._priority = work, priority

    def send(self, value: Any) -> Any:
        return self._priority.step(self._work.send, value)

    def throw(self, *error: Any) -> Any:
        return self._priority.step(self._work.throw, *error)

    def close(self) -> None:
        self._work.close()

    def __await__(self) -> Generator[Any, None, Any]:
        return self._work.__await__()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._work, name)  # AnyIO looks at a task's frame
