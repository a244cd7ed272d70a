"""Decide when a posted event is decoded, and refuse early those that could not be stored in time.

The writer runs one SQL statement per event-loop iteration, and a refusal needs an iteration too.
If one iteration decoded every event that had arrived, both would wait for seconds under overload.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from itertools import count
from math import inf
from time import monotonic

from gabo.core.errors import UnavailableError

OVERLOADED = "the server is overloaded: events are waiting too long"

# Fewer events than this, or a wait shorter than this, is never overload.
_MIN_BACKLOG = 200
_MIN_WAIT_SECONDS = 0.5
# Producers wait 5 s, so a backlog that takes longer than this to store is refused.
_BACKLOG_SECONDS = 2
# While an overload lasts, a longer queue would only make each event wait longer.
_LASTING_BACKLOG_SECONDS = 0.5
# More than this at once is judged without a wait, since reading them all takes most of a second.
_LARGEST_BURST = 1500
# An event that has waited longer than this keeps its place, so that a refusal comes early.
_REFUSE_WITHIN_SECONDS = 0.7
# The others wait undecoded, and can still be refused.
_MAX_DECODED = 400
_MAX_PER_ITERATION = 16
# The writer needs this many iterations to go from one statement to the next. Decoding one event
# for each statement keeps Python at work while PostgreSQL is, from a group's start to its commit.
_ITERATIONS_PER_EVENT = 3
_LONGEST_WAIT_SECONDS = 3.0
_CHECK_SECONDS = 0.02
_ACCEPT_FIRST_SECONDS = 0.05


class Admission:
    """A queue in front of decoding. Hold `async with admission:` until the event is committed.

    While the writer is stalled, it lets in as many events as the writer has room for.
    """

    def __init__(
        self,
        clock: Callable[[], float] = monotonic,
        room_in_stall: Callable[[], int | None] = lambda: None,
    ) -> None:
        self._clock, self._room_in_stall = clock, room_in_stall
        self._waiting: deque[tuple[float, asyncio.Future[bool]]] = deque()
        self._decoded: dict[object, float] = {}
        """When each admitted event arrived, by its task, oldest first."""
        self._finished: deque[float] = deque(maxlen=10_000)
        self._arriving = 0
        """Requests that were let in during this iteration, and join the queue in the next."""
        self._scheduled = False
        self._iterations = count()
        self._overloaded_at = self._accepting_until = -inf

    @property
    def is_overloaded(self) -> bool:
        """Tell whether the backlog would take over 2 s to store, at the last second's rate."""
        return self._is_overloaded_with(0)

    def _is_overloaded_with(self, unseen: int) -> bool:
        undecoded = len(self._waiting) + self._arriving + unseen
        if (room := self._room_in_stall()) is not None:
            return undecoded > room or room <= 0
        if (backlog := undecoded + len(self._decoded)) < _MIN_BACKLOG:
            return False
        now = self._clock()
        oldest = next(iter(self._decoded.values()), self._waiting[0][0] if self._waiting else now)
        while self._finished and self._finished[0] < now - 1:
            self._finished.popleft()
        # An overload that goes on is seen at once, since a refusal at the door costs the least.
        goes_on = now - self._overloaded_at < _BACKLOG_SECONDS
        seconds = _LASTING_BACKLOG_SECONDS if goes_on else _BACKLOG_SECONDS
        if backlog <= seconds * len(self._finished):
            return False
        if goes_on or now - oldest > _MIN_WAIT_SECONDS or backlog > _LARGEST_BURST:
            self._overloaded_at = now
            return True
        return False

    def lets_in(self, unaccepted: int = 0) -> bool:
        """Decide on a request whose head has arrived, with that many connections behind it."""
        if unaccepted > _MIN_BACKLOG:
            self._accepting_until = self._clock() + _ACCEPT_FIRST_SECONDS
        if self._is_overloaded_with(unaccepted):
            return False
        if not self._arriving:
            asyncio.get_running_loop().call_soon(setattr, self, "_arriving", 0)
        self._arriving += 1
        return True

    async def __aenter__(self) -> None:
        arrived = self._clock()
        if self._scheduled or self._room_to_decode() <= 0:
            turn = asyncio.get_running_loop().create_future()
            self._waiting.append((arrived, turn))
            self._schedule()
            if not await turn:
                raise UnavailableError(OVERLOADED)
        else:  # the first of this iteration
            self._schedule()
        self._decoded[asyncio.current_task()] = arrived

    async def __aexit__(self, error_type: object, *_: object) -> None:
        del self._decoded[asyncio.current_task()]
        if error_type is None:
            self._finished.append(self._clock())

    def _room_to_decode(self) -> int:
        room = self._room_in_stall()
        return _MAX_DECODED - len(self._decoded) if room is None else room

    def _schedule(self) -> None:
        if not self._scheduled:
            self._scheduled = True
            full = self._room_to_decode() <= 0
            asyncio.get_running_loop().call_later(_CHECK_SECONDS if full else 0, self._take_turns)

    def _take_turns(self) -> None:
        """Refuse the newest events if there are too many, and let the oldest few go on."""
        self._scheduled, waiting = False, self._waiting
        if not waiting:
            return
        refuse_since = self._clock() - _REFUSE_WITHIN_SECONDS
        while waiting and self.is_overloaded and waiting[-1][0] > refuse_since:
            _answer(waiting.pop()[1], admitted=False)
        while waiting and self._clock() - waiting[0][0] > _LONGEST_WAIT_SECONDS:
            _answer(waiting.popleft()[1], admitted=False)
        is_due = next(self._iterations) % _ITERATIONS_PER_EVENT == 0
        # An iteration accepts only so many connections, so it is kept short while many wait.
        more = 0 if self._clock() < self._accepting_until else len(waiting) // 16
        share = min(is_due + more, _MAX_PER_ITERATION)
        for _ in range(min(share, len(waiting), self._room_to_decode())):
            _answer(waiting.popleft()[1], admitted=True)
        self._schedule()


def _answer(turn: asyncio.Future[bool], *, admitted: bool) -> None:
    if not turn.done():  # its request may have been cancelled
        turn.set_result(admitted)
