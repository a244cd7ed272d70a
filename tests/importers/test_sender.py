"""Answers that a healthy Gabo does not give, from a scripted server."""

import json
from types import SimpleNamespace

import httpx
import pytest

from gabo.client import Client, GaboError, UnavailableError, events
from gabo.importers import sender as sending
from gabo.importers.files.event_file import Position, RawEvent


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(events, "time", SimpleNamespace(sleep=taken.append))
    return taken


def send(count, *answers):
    script, posts, rejects = iter(answers), [], []

    def answer(request):
        posts.append(json.loads(request.content))
        if isinstance(reply := next(script), Exception):
            raise reply
        return httpx.Response(reply) if isinstance(reply, int) else reply

    with httpx.Client(transport=httpx.MockTransport(answer), base_url="http://gabo.test") as http:
        sender = sending.Sender(
            Client(http=http), lambda it: rejects.append(f"{it.place}: {it.reason}")
        )
        sender.send(RawEvent(Position("f", n), b"%d" % n) for n in range(1, count + 1))
    assert (sender.accepted, sender.rejected) == (count - len(rejects), len(rejects))
    return posts, rejects


def test_events_go_in_order_in_batches():
    posts, _ = send(sending.BATCH_EVENTS + 1, 204, 204)
    assert posts == [list(range(1, sending.BATCH_EVENTS + 1)), [sending.BATCH_EVENTS + 1]]


def test_a_server_without_the_batch_route_gets_single_events():
    refusal = httpx.Response(422, json={"errors": ["job must not be null"]})
    assert send(2, 404, refusal, 201) == ([[1, 2], 1, 2], ["f:1: job must not be null"])


def test_a_batch_that_is_refused_whole_loses_only_the_bad_event():
    refusal = httpx.Response(413, json={"message": "too large"})
    assert send(2, refusal, 201, refusal) == ([[1, 2], 1, 2], ["f:2: too large"])


def test_a_busy_or_restarting_server_is_tried_again_when_it_says(pauses):
    busy = httpx.Response(503, headers={"Retry-After": "3"})
    assert send(1, busy, httpx.ConnectError("refused"), 204) == ([[1]] * 3, [])
    assert pauses == [3, 1]


def test_only_the_retriable_failures_of_a_batch_are_sent_again():
    failed = [{"index": 0, "reason": "bad"}, {"index": 2, "reason": "busy", "retriable": True}]
    partial = httpx.Response(200, json={"summary": {"failed": 2}, "failed_events": failed})
    assert send(3, partial, 201) == ([[1, 2, 3], 3], ["f:1: bad"])


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ([403], "403 Forbidden"),
        ([404, 404], "404 Not Found"),
        ([503] * events.ATTEMPTS, "503 Service Unavailable"),
        ([httpx.Response(200, text="<h1>Sign in</h1>")], "does not answer as OpenLineage does"),
        ([httpx.Response(200, json={"summary": {"failed": 1}})], "without saying which"),
    ],
)
def test_it_stops_when_no_event_could_succeed(answers, cause):
    with pytest.raises(GaboError, match=cause):
        send(2, *answers)


def test_a_server_that_never_answered_is_not_waited_for():
    with pytest.raises(UnavailableError, match="cannot reach"):
        send(1, httpx.ConnectError("refused"))
