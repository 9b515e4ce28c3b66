import json
import math
import time

import pytest
from sqlalchemy import insert, select

from crowdtell.collector.intake.limits import MAX_BODY_BYTES, MAX_EVENTS, MAX_NESTING, RateLimit
from crowdtell.collector.intake.reply import Refusal
from crowdtell.collector.store.tables import credentials

from .helpers import answer, batch, only_sqlite, post, stored


def test_a_resend_changes_nothing(client, store, project):
    assert post(client, batch(project)).json == {"stored": 4, "rejected": []}
    before = list(store.events(project))
    assert post(client, batch(project, answer(label="no"))).json == {"stored": 0, "rejected": []}
    assert list(store.events(project)) == before
    [row] = store.answers(project)
    assert (row.label, row.seconds, row.views, row.view_seconds) == ("yes", 3, 1, 1)


def test_only_the_new_events_of_an_overlapping_batch_are_stored(client, store, project):
    events = answer(seq=1022) + answer("t2", seq=2**31 - 4)
    assert post(client, batch(project, events[1:3])).json["stored"] == 2
    assert post(client, batch(project, events + events)).json["stored"] == 6
    assert stored(store, project) == [("page-1", event["seq"]) for event in events]


def test_claiming_a_page_id_takes_nothing_from_its_worker(client, store, project):
    other = store.projects.create("other")
    for content in (batch(project, worker="w2"), batch(other), batch(project)):
        assert post(client, content).json["stored"] == 4
    assert [row.worker for row in store.answers(project)] == ["w1", "w2"]
    assert [row.worker for row in store.answers(other)] == ["w1"]


@only_sqlite
@pytest.mark.parametrize(
    ("event", "seq", "cause"),
    [
        ({"type": "dance", "seq": 4, "t": 1}, 4, "dance"),
        ({"type": "reveal", "seq": 4, "t": 1}, 4, "task"),
        ({"type": "reveal", "seq": 4, "t": 1, "task": "x" * 513}, 4, "512"),
        ({"type": "away", "seq": math.nan, "t": 1}, None, "malformed"),
        ({"type": "away", "seq": 10**30, "t": 1}, 10**30, "seq"),
        ("text", None, "object"),
    ],
)
def test_a_bad_event_is_named_and_the_rest_are_kept(client, store, project, event, seq, cause):
    reply = post(client, batch(project, [event, *answer()]))
    assert (reply.status_code, reply.json["stored"]) == (200, 4)
    [rejected] = reply.json["rejected"]
    assert rejected["seq"] == seq
    assert cause in rejected["reason"]
    assert len(list(store.answers(project))) == 1


@pytest.mark.parametrize("time", [None, math.nan, math.inf, -5])
def test_an_impossible_time_costs_the_times_and_keeps_the_label(client, store, project, time):
    events = answer()
    events[-1]["t"] = time
    post(client, batch(project, events))
    [row] = store.answers(project)
    assert (row.label, row.seconds, row.view_seconds) == ("yes", None, None)


def test_text_that_databases_dislike_is_kept(client, store, project):
    post(client, batch(project, answer("a\0b", "cut \ud83d"), worker="\U0001f600" * 512))
    [row] = store.answers(project)
    assert (row.task, row.label) == ("a\0b", "cut ?")


def test_a_clock_that_is_behind_does_not_reorder_submits(client, store, project):
    for page, label, clock in (("a", "yes", time.time()), ("b", "no", time.time() - 86400)):
        began = clock * 1000 - (60_000 if page == "a" else 3000)
        content = batch(project, answer(label=label), id=page, origin=began)
        post(client, content | {"sent": clock * 1000, "received": clock * 1000})
    [row] = store.answers(project)
    assert (row.label, row.repeats) == ("no", 0)


def test_previews_are_kept_but_are_no_answers(client, store, project):
    assert post(client, batch(project, preview=True)).json["stored"] == 4
    assert list(store.answers(project)) == []


def nested(depth):
    return json.loads("[" * depth + "]" * depth)


REFUSALS = {
    "not JSON": (lambda b: "{", 400, "not JSON"),
    "no page": (lambda b: {k: v for k, v in b.items() if k != "page"}, 400, "`page`"),
    "a later format": (lambda b: b | {"v": 2}, 400, "$.v"),
    "a long id": (lambda b: b | {"page": b["page"] | {"worker": "w" * 513}}, 400, "512"),
    "a NUL": (lambda b: b | {"page": b["page"] | {"worker": "w\0"}}, 400, "NUL"),
    "a wrong key": (lambda b: b | {"project": "wrong\0"}, 404, "key"),
    "too deep": (lambda b: b | {"more": nested(MAX_NESTING)}, 400, "64 levels"),
    "far too deep": (lambda b: "[" * MAX_BODY_BYTES, 400, "64 levels"),
    "too many": (lambda b: b | {"events": answer() * 501}, 413, "2,000 events"),
    "too many bad": (lambda b: b | {"events": [0] * (MAX_EVENTS + 1)}, 413, "2,000 events"),
    "too large": (lambda b: " " * (MAX_BODY_BYTES + 1), 413, "1,048,576 bytes"),
    "far too large": (lambda b: " " * MAX_BODY_BYTES * 2, 413, "1,048,576 bytes"),
}


def test_a_refusal_names_its_cause_and_stores_nothing(client, store, project):
    for name, (spoil, status, cause) in REFUSALS.items():
        body = spoil(batch(project))
        reply = client.post("/events", data=body if isinstance(body, str) else json.dumps(body))
        assert (reply.status_code, cause in reply.json["error"]) == (status, True), name
        assert reply.access_control_allow_origin == "*"
    assert stored(store, project) == []


def test_a_batch_at_every_limit_is_taken(client, project):
    events = [e for i in range(MAX_EVENTS // 4) for e in answer(label='"[{' * 30, seq=4096 * i)]
    body = json.dumps(batch(project, events) | {"more": nested(MAX_NESTING - 1)})
    assert client.post("/events", data=body.ljust(MAX_BODY_BYTES)).json["stored"] == MAX_EVENTS


def allowed(limit, peer, forwarded_for=None, size=0):
    """How many requests in a row pass, up to 100."""
    for count in range(100):
        try:
            limit.check(peer, forwarded_for, size)
        except Refusal:
            return count
    return 100


def test_the_rate_is_limited_for_each_address_and_window(monkeypatch):
    monkeypatch.setattr(time, "monotonic", lambda: 0)
    limit = RateLimit(2)
    assert allowed(limit, "8.0.0.1") == 20
    assert allowed(limit, "8.0.0.1", forwarded_for="8.0.0.9") == 0  # only our proxy is believed
    assert allowed(limit, "127.0.0.1", forwarded_for="8.0.0.9, 8.0.0.1") == 0
    assert allowed(limit, "10.0.0.2", forwarded_for="8.0.0.2", size=4096) == 10
    assert allowed(limit, "127.0.0.1") == 100
    monkeypatch.setattr(time, "monotonic", lambda: 10)
    assert allowed(limit, "8.0.0.1") == 20


def test_a_job_hears_each_submit_once_and_cannot_cost_an_event(client, store, project, monkeypatch):
    def record(connection, submits):
        for _, _, submit in submits:
            connection.execute(insert(credentials).values(digest=submit.task.encode()))
            if submit.task == "bad":
                connection.execute(insert(credentials).values(digest=None))

    monkeypatch.setattr("crowdtell.collector.hosted.receive.record_submits", record)
    content = batch(project, answer("good") + answer("bad", seq=4) + answer("fine", seq=8))
    assert [post(client, content).json["stored"] for _ in range(2)] == [12, 0]
    with store.read() as connection:
        assert sorted(connection.scalars(select(credentials.c.digest))) == [b"fine", b"good"]
