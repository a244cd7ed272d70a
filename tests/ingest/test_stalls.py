"""One commit that is held up is a stall. Commits that are slow for being large are not."""

import pytest

from gabo.ingest.stalls import Stalls


@pytest.mark.parametrize(
    ("commits", "stalled"),
    [
        ([(1, 0.4)], [False]),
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


def test_a_stall_is_seen_before_its_commit_ends_and_an_idle_writer_has_none():
    now = 0
    stalls = Stalls(lambda: now)
    with stalls.committing(1):
        assert not stalls.is_stalled
        now = 1
        assert stalls.is_stalled
    now = 60
    assert not stalls.is_stalled
