"""How often something happens, learned from when it happened, and when the next time is overdue."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import pairwise

_MINUTE, _HOUR, _DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
_WEEK = 7 * _DAY
_EVERY_DAY, _WEEKDAYS = frozenset(range(7)), frozenset(range(5))
_A_MONDAY = datetime(2001, 1, 1, tzinfo=UTC)

FEWEST_TIMES = 4
_RECENT_GAPS = 30
_SHARE_ON_TIME = 0.7
_LEAST_GRACE, _MOST_GRACE = 5 * _MINUTE, _DAY


@dataclass(frozen=True, slots=True)
class Cadence:
    period: timedelta
    grace: timedelta
    """How long after the due time it is still on time."""
    days: frozenset[int] = _EVERY_DAY
    """The days on which it happens, in UTC. Monday is 0."""
    hours: frozenset[int] = frozenset(range(24))
    """For a caller that knows of quiet hours from more times than it learned from."""
    pauses: tuple[tuple[timedelta, timedelta], ...] = ()
    """Stretches of the week without it: where each starts after Monday 0:00, and its length."""

    def due_after(self, last: datetime) -> datetime:
        """When the next one is expected."""
        due = (last + self.period).astimezone(UTC)
        for start, length in self.pauses:
            into = (due - _A_MONDAY - start) % _WEEK
            if self.period / 4 < into < length:
                due += length - into
                break
        latest = due + _WEEK
        while due < latest and not (due.weekday() in self.days and due.hour in self.hours):
            due += max(self.period, _HOUR)
        return due

    def overdue_after(self, last: datetime) -> datetime:
        """From when the next one is late."""
        due = self.due_after(last)
        # Summer time moves the end of a night or a weekend by an hour.
        paused = due - last > self.period + 2 * _HOUR
        return due + (max(self.grace, _HOUR + _LEAST_GRACE) if paused else self.grace)

    def is_late(self, last: datetime, now: datetime) -> bool:
        return now > self.overdue_after(last)

    def __str__(self) -> str:
        days = {_EVERY_DAY: "", _WEEKDAYS: " on weekdays"}.get(self.days, " on some days")
        return f"every {spell(self.period)}{days}"


def learn(times: Iterable[datetime]) -> Cadence | None:
    """None for too few times, or times without a rhythm.

    The period comes from the last few. Pauses at night or at the weekend are only seen if the
    times reach back over one, so give a week or more before calling something late.
    """
    ordered = _without_bursts(sorted(time.astimezone(UTC) for time in times))
    if len(ordered) < FEWEST_TIMES:
        return None
    pairs = list(pairwise(ordered))[-_RECENT_GAPS:]
    gaps = sorted(later - earlier for earlier, later in pairs)
    fits = []
    # With uneven gaps, as at 9:00 and 17:00, it is the short one that steps onto every time.
    for period in (gaps[(len(gaps) - 1) // 2], gaps[len(gaps) // 4]):
        days = _days(ordered, period)
        cadence = Cadence(period, timedelta(), days, pauses=_pauses(ordered, period, days))
        delays = [later - cadence.due_after(earlier) for earlier, later in pairs]
        usual = [delay for delay in delays if abs(delay) <= period / 4]
        grace = max(_LEAST_GRACE, min(period / 4, _MOST_GRACE), 1.5 * max(usual, default=_MINUTE))
        fits.append((len(usual) / len(delays), replace(cadence, grace=grace)))
    share, best = max(fits, key=lambda fit: fit[0])
    return best if share >= _SHARE_ON_TIME else None


def spell(span: timedelta) -> str:
    """Roughly, as `5 minutes` or `2 days`."""
    units = (("day", _DAY), ("hour", _HOUR), ("minute", _MINUTE))
    for name, unit in units:
        count = span / unit
        if count >= 3 or (count >= 0.95 and abs(count - round(count)) <= 0.05 * count):
            return name if round(count) == 1 else f"{round(count)} {name}s"
    return f"{round(span.total_seconds())} seconds"


def _without_bursts(times: list[datetime]) -> list[datetime]:
    """Retries, and the several writes of one load, count as one time: the last."""
    gaps = sorted(later - earlier for earlier, later in pairwise(times))
    if len(gaps) < FEWEST_TIMES:
        return sorted(set(times))
    # The long gaps must be common, or the nights of a frequent job would make its days bursts.
    close = gaps[len(gaps) * 4 // 5] / 20
    return [time for time, later in pairwise(times) if later - time > close] + times[-1:]


def _days(times: Sequence[datetime], period: timedelta) -> frozenset[int]:
    if period > 4 * _DAY:
        return _EVERY_DAY
    seen = frozenset(time.weekday() for time in times)
    span = times[-1] - times[0]
    if span >= _WEEK:
        return seen
    # Until a weekend has passed, a missing Saturday is no reason for alarm.
    return _WEEKDAYS if seen <= _WEEKDAYS and span >= 2 * _DAY else _EVERY_DAY


def _pauses(
    times: Sequence[datetime], period: timedelta, days: frozenset[int]
) -> tuple[tuple[timedelta, timedelta], ...]:
    span = times[-1] - times[0]
    if period > 4 * _DAY or span < _DAY:
        return ()
    if span >= _WEEK:
        phases = sorted({(time - _A_MONDAY) % _WEEK for time in times})
    else:  # each day is taken to be like those seen
        clock = {(time - _A_MONDAY) % _DAY for time in times}
        phases = sorted(day * _DAY + at for day in days for at in clock)
    return tuple(
        (start, end - start)
        for start, end in pairwise([*phases, phases[0] + _WEEK])
        if end - start > max(1.25 * period, _HOUR)
    )
