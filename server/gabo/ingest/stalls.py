"""Tell a stall of the writer from overload.

Both make a backlog. An overload goes on, so events must be refused. A stall is one commit that is
held up, by an event with thousands of datasets, by another server or by the database. It ends, so
the events behind it are worth keeping.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from time import monotonic

# A commit is held up once it has taken this long. Under overload an entry takes about 1 ms.
_STALL_SECONDS, _STALL_SECONDS_PER_ENTRY = 0.3, 0.005
# About what an event takes in all. Requests that come faster are overload, whatever else happens.
_SECONDS_PER_REQUEST = 0.001
_LONGEST_BURST_SECONDS = 0.5
# A backlog that is still there after this time is overload.
_CATCH_UP_SECONDS = 10
_CAUGHT_UP_ENTRIES = 100


class Stalls:
    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._clock, self._held_up_at, self._catching_up_until = clock, inf, -inf
        self._busy_until = -inf
        """When the requests so far would be done, if nothing were held up."""

    @property
    def is_stalled(self) -> bool:
        """True while a commit is held up, and then while its backlog is stored."""
        now = self._clock()
        return now >= self._held_up_at or now < self._catching_up_until

    def note_request(self) -> None:
        """Allow the present commit more time, and stop catching up if requests come too fast."""
        self._held_up_at += _SECONDS_PER_REQUEST
        now = self._clock()
        self._busy_until = max(self._busy_until, now) + _SECONDS_PER_REQUEST
        if self._busy_until > now + _LONGEST_BURST_SECONDS:
            self._busy_until, self._catching_up_until = now + _LONGEST_BURST_SECONDS, -inf

    @contextmanager
    def committing(self, entries: int) -> Iterator[None]:
        """Time the commit of a group, which has all the waiting entries unless there are many."""
        self._held_up_at = self._clock() + _STALL_SECONDS + _STALL_SECONDS_PER_ENTRY * entries
        try:
            yield
        finally:
            if (now := self._clock()) >= self._held_up_at:
                self._catching_up_until = now + _CATCH_UP_SECONDS
            elif entries < _CAUGHT_UP_ENTRIES:
                self._catching_up_until = -inf
            self._held_up_at = inf
