"""One commit that is held up is a stall. Commits that are slow for being large are not."""

import pytest

from gabo.ingest.stalls import Stalls


@pytest.mark.parametrize(
    ("commits", "stalled"),
    [
        ([(1, 0.2)], [False]),
        ([(1, 0.6)], [True]),
        ([(400, 2), (400, 2)], [False, False]),
        ([(1, 8), (1000, 1), (300, 0.3), (20, 0.02)], [True, True, True, False]),
        ([(1, 8), (1000, 4), (1000, 4), (1000, 4)], [True, True, True, False]),
    ],
    ids=["short", "held up", "overload", "catching up", "overload after a stall"],
)
def test_whether_the_writer_is_stalled_after_each_commit(commits, stalled):
    now, seen = 0, []
    stalls = Stalls(lambda: now)
    for entries, seconds in commits:
        with stalls.committing(entries):
            now += seconds
        seen.append(stalls.is_stalled)
    assert seen == stalled


@pytest.mark.parametrize(("requests", "stalled"), [(800, True), (4000, False)])
def test_a_commit_that_a_flood_of_requests_slows_down_is_no_stall(requests, stalled):
    now = 0
    stalls = Stalls(lambda: now)
    with stalls.committing(1):
        now = 2
        for _ in range(requests):
            stalls.note_request()
    assert stalls.is_stalled == stalled


@pytest.mark.parametrize(("rate", "stalled"), [(800, True), (4000, False)])
def test_a_flood_of_requests_ends_the_catching_up(rate, stalled):
    now = 0
    stalls = Stalls(lambda: now)
    with stalls.committing(1):
        now = 1
    for _ in range(1000):
        now += 1 / rate
        stalls.note_request()
    assert stalls.is_stalled == stalled


def test_a_stall_is_seen_before_its_commit_ends_and_an_idle_writer_has_none():
    now = 0
    stalls = Stalls(lambda: now)
    with stalls.committing(1):
        assert not stalls.is_stalled
        now = 1
        assert stalls.is_stalled
    now = 60
    assert not stalls.is_stalled
