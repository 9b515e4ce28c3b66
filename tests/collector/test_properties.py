"""Whatever the order, and whatever the bytes."""

import json
import re
from itertools import count

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec import to_builtins

from crowdtell.schema import reduce_events
from crowdtell.simulator import simulate

from .helpers import batch, hosted_project, post

NAMES = count()
TEXT = st.text(st.characters(exclude_categories=()) | st.sampled_from("\0\ud800%/'"), max_size=8)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=4,
)
LATIN = st.text(st.characters(min_codepoint=32, max_codepoint=255), max_size=12)
HEADERS = ["Accept", "Authorization", "Content-Type", "Cookie", "Host", "If-None-Match", "Origin"]
HEADERS += ["Range", "X-Forwarded-For", "X-Forwarded-Prefix", "X-Forwarded-Proto"]
FIELDS = ["worker", "done", "secret", "label", "ct_task", "ct_step", "ct_action", "ct_preview"]
PLAUSIBLE = ["text/html", "Bearer ", "Basic ", "multipart/form-data; boundary=", "crowdtell_admin="]


def examples(number):
    return settings(
        max_examples=number,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


@pytest.fixture
def project(store):
    """A hosted one, so that its pages and its counting of answers are reached too."""
    return hosted_project(store, "hosted")


@pytest.fixture(scope="module")
def log():
    return list(simulate("demo", tasks=12, workers=4, answers_per_task=2).batches("key"))


@examples(15)
@given(random=st.randoms(use_true_random=True))
def test_the_answers_are_the_same_however_events_are_sent(client, store, log, random):
    project = store.projects.create(f"project {next(NAMES)}")
    requests = []
    for whole in to_builtins(log):
        events = whole["events"] + random.choices(whole["events"], k=random.randrange(30))
        random.shuffle(events)
        while events:
            size = random.randint(1, 30)
            requests += [whole | {"project": project.key, "events": events[:size]}]
            events = events[size:]
    requests += random.sample(requests, 2)
    random.shuffle(requests)
    assert sum(post(client, r).json["stored"] for r in requests) == sum(len(b.events) for b in log)
    assert list(store.answers(project)) == list(reduce_events(log))


def places(value):
    """Every (container, key) within a JSON value."""
    keys = value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


@examples(120)
@given(data=st.data())
def test_no_value_in_a_batch_breaks_the_collector_or_the_export(
    client, store, project, caplog, data
):
    if data.draw(st.booleans()):  # a hosted job keeps odd answers from reaching the reducer
        project = store.projects.create(f"project {next(NAMES)}")
    content = batch(project, id=str(next(NAMES)), worker=str(next(NAMES)), signature="s", skew=0)
    content["sent"] = 1.75e12
    container, key = data.draw(st.sampled_from(list(places(content))))
    container[key] = data.draw(VALUES)
    cursor = store.changes(project).cursor
    assert post(client, content).status_code in (200, 400, 404)
    assert "Traceback" not in caplog.text
    for row in store.answers(project, store.changes(project, cursor).workers):
        assert row.seconds is None or 0 <= row.seconds < 1e9


@examples(100)
@given(start=st.integers(0, 450), length=st.integers(0, 450), noise=st.binary(max_size=9))
def test_no_bytes_in_a_batch_break_the_collector(client, project, start, length, noise):
    body = json.dumps(batch(project)).encode()
    reply = client.post("/events", data=body[:start] + noise + body[start + length % 50 :])
    assert reply.status_code in (200, 400, 404)


@examples(200)
@given(data=st.data())
def test_no_request_to_any_endpoint_causes_a_500(client, store, project, data):
    rule = data.draw(st.sampled_from(sorted(client.application.url_map.iter_rules(), key=str)))
    part = st.sampled_from([project.key, "crowdtell", "js", "1", "t1", "yes"]) | st.binary().map(
        _escaped
    )
    fields = st.dictionaries(st.sampled_from(FIELDS), part).map(_joined)
    key = data.draw(st.just(project.key) | part)
    path = re.sub("<.*?>", lambda _: data.draw(part), rule.rule.replace("<key>", key))
    value = st.builds(str.__add__, st.sampled_from(["", *PLAUSIBLE]), LATIN)
    headers = data.draw(st.dictionaries(st.sampled_from(HEADERS), value, max_size=3))
    if data.draw(st.booleans()):
        headers["Authorization"] = f"Bearer {store.credentials.issue_token(600)}"
    overrides = {f"HTTP_{name}".upper().replace("-", "_"): text for name, text in headers.items()}
    reply = client.application.test_client(use_cookies=False).open(
        path,
        method=data.draw(st.sampled_from(sorted(rule.methods))),
        query_string=data.draw(fields),
        data=data.draw(fields | st.binary()),
        content_type=headers.get("Content-Type", "application/x-www-form-urlencoded"),
        environ_overrides=overrides,
    )
    assert reply.status_code < 500


def _escaped(raw):
    return "".join(f"%{byte:02x}" for byte in raw)


def _joined(fields):
    return "&".join(f"{name}={value}" for name, value in fields.items())
