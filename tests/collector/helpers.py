"""Batches as a page sends them, and a plain HTTP client."""

import json
import socket
from functools import partial
from http.client import HTTPConnection, HTTPResponse
from typing import NamedTuple
from urllib.parse import urlsplit

import msgspec
import pytest

from crowdtell.collector.hosted.job import Job
from crowdtell.collector.hosted.setup import Item, host
from crowdtell.schema import Batch
from crowdtell.schema.kinds import Single


def answer(task="t1", label="yes", seq=0, t=0):
    """The four events of an answer that takes three seconds, with one view of one second."""
    answers = [{"question": "label", "kind": "single", "label": label}]
    events = [
        {"type": "show", "t": t, "concealed": True},
        {"type": "reveal", "t": t + 1000},
        {"type": "conceal", "t": t + 2000},
        {"type": "submit", "t": t + 3000, "answers": answers},
    ]
    return [event | {"task": task, "seq": seq + i} for i, event in enumerate(events)]


def batch(project, events=None, **page):
    page = {"id": "page-1", "worker": "w1", "origin": 1.75e12} | page
    events = answer() if events is None else events
    return {"v": 1, "project": project.key, "page": page, "events": events}


def hosted_project(store, name):
    job = Job(questions=[Single(labels=["yes", "no"])], answers_per_task=1000)
    items = [Item(task, "Some text") for task in ("t1", "t2")]
    return store.projects.create(name, partial(host, job=job, given=items))


def add(store, project, *batches):
    return store.add(project, msgspec.convert(batches, list[Batch]))


def post(client, content, **options):
    return client.post("/events", data=json.dumps(content), content_type="text/plain", **options)


def stored(store, project):
    """Each stored event's identity, once for each time that it is stored."""
    return sorted((b.page.id, event.seq) for b in store.events(project) for event in b.events)


class Response(NamedTuple):
    status: int
    headers: object
    text: str


def request(url, body=None, headers=None):
    parts = urlsplit(url)
    connection = HTTPConnection(parts.netloc, timeout=120)
    try:
        body = json.dumps(body) if isinstance(body, dict) else body
        target = url.removeprefix(f"http://{parts.netloc}")
        connection.request("GET" if body is None else "POST", target, body, headers or {})
        return _read(connection.getresponse())
    finally:
        connection.close()


def connect(url):
    parts = urlsplit(url)
    return socket.create_connection((parts.hostname, parts.port), timeout=120)


def begin_post(url, length):
    """A connection that has sent a request's head, and owes its body."""
    connection = connect(url)
    connection.sendall(b"POST /events HTTP/1.1\r\nHost: x\r\nContent-Length: %d\r\n\r\n" % length)
    return connection


def reply_on(connection):
    with connection:
        response = HTTPResponse(connection)
        response.begin()
        return _read(response)


def _read(response):
    return Response(response.status, response.headers, response.read().decode(errors="replace"))


only_sqlite = pytest.mark.parametrize("db", ["sqlite"], indirect=True)
only_postgresql = pytest.mark.parametrize("db", ["postgresql"], indirect=True)
