"""Whatever was acknowledged is stored once, and nothing else is acknowledged."""

import json
import os
import random
import resource
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPException
from itertools import count
from queue import SimpleQueue

import pytest

from crowdtell.collector import Store, create_app
from crowdtell.collector.intake import Intake, Sender
from crowdtell.collector.intake.limits import MAX_BODY_BYTES, MAX_WAITING_BYTES
from crowdtell.server import running

from .helpers import (
    answer,
    batch,
    begin_post,
    only_postgresql,
    only_sqlite,
    post,
    reply_on,
    request,
    stored,
)
from .servers import wait_until

KILLS = 20


class Browser:
    """Sends a growing page load, and drops events only once they are acknowledged."""

    def __init__(self, project, name):
        self.project, self.name = project, name
        self.made, self.queue, self.acknowledged = 0, [], []

    def work(self, urls, stop):
        while not stop.is_set():
            self.queue += answer(f"t{self.made}", seq=self.made, t=1000 * self.made)
            self.made += 4
            if not self.flush(urls):
                return

    def flush(self, urls):
        """Every collector gets the batch, so that two race to store the same events."""
        content = batch(self.project, self.queue, id=self.name, worker=self.name)
        for url in urls:
            try:
                assert request(f"{url}/events", content).status == 200
            except (OSError, HTTPException):
                return False
            self.acknowledged += [(self.name, event["seq"]) for event in self.queue]
        self.queue = []
        return True


def acknowledged(browsers):
    return {event for browser in browsers for event in browser.acknowledged}


def test_twenty_kills_lose_nothing_and_double_nothing(db, store, project):
    rng, browsers = random.Random(0), [Browser(project, f"w{i}") for i in range(8)]
    with ExitStack() as stack, ThreadPoolExecutor(len(browsers)) as pool:
        others = [] if store.path else [stack.enter_context(running(db)).url]
        for _ in range(KILLS):
            store.close()  # so that each start recovers the log by itself
            with running(db) as collector:
                urls, stop = [collector.url, *others], threading.Event()
                goal = sum(browser.made for browser in browsers) + rng.randint(100, 300)
                work = [pool.submit(b.work, rng.sample(urls, len(urls)), stop) for b in browsers]
                wait_until(lambda goal=goal: sum(browser.made for browser in browsers) > goal)
                collector.process.kill()
                stop.set()
                for future in work:
                    future.result()
        assert acknowledged(browsers) <= set(stored(store, project))
        with running(db) as collector:
            assert all(browser.flush([collector.url]) for browser in browsers)
    assert stored(store, project) == [(b.name, seq) for b in browsers for seq in range(b.made)]


@only_sqlite
def test_a_commit_is_synced(store):
    with store.write() as connection:
        assert connection.exec_driver_sql("PRAGMA synchronous").scalar() == 2  # FULL


def test_shutdown_finishes_the_requests_in_hand(db, store, project):
    bodies = [json.dumps(batch(project, id=f"p{i}")).encode() for i in range(10)]
    with running(db) as collector:
        connections = [begin_post(collector.url, len(body)) for body in bodies]
        assert request(f"{collector.url}/health").status == 200
        collector.process.terminate()
        wait_until(lambda: request(f"{collector.url}/health").status == 503)
        for connection, body in zip(connections, bodies, strict=True):
            connection.sendall(body)
        assert [reply_on(connection).status for connection in connections] == [200] * 10
        assert collector.process.wait() == 0
    assert len(stored(store, project)) == 40


def assert_retry_later(reply):
    assert (reply.status_code, reply.headers["Retry-After"]) == (503, "5")


@only_sqlite
@pytest.mark.skipif(sys.platform != "linux", reason="limits another process")
def test_a_full_disk_gets_a_503_until_there_is_room(db, store, project):
    with running(db) as collector:
        limit = collector.process.pid, resource.RLIMIT_FSIZE
        room = resource.prlimit(*limit)
        resource.prlimit(*limit, (300_000, room[1]))
        for sent in count():
            reply = request(f"{collector.url}/events", batch(project, id=f"p{sent}"))
            if reply.status != 200:
                break
        assert (reply.status, reply.headers["Retry-After"]) == (503, "5")
        assert len(stored(store, project)) == 4 * sent > 0
        assert request(f"{collector.url}/health").status == 503
        resource.prlimit(*limit, room)
        reply = request(f"{collector.url}/events", batch(project, id=f"p{sent}"))
        assert json.loads(reply.text)["stored"] == 4
        assert request(f"{collector.url}/health").status == 200


@only_postgresql
def test_a_commit_that_fails_for_space_is_not_acknowledged(client, store, project):
    with store.write() as connection:
        connection.exec_driver_sql(
            "CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql "
            "AS 'BEGIN RAISE disk_full; END';"
            "CREATE CONSTRAINT TRIGGER no_room AFTER INSERT ON batches INITIALLY DEFERRED "
            "FOR EACH ROW EXECUTE FUNCTION fail()"
        )
    assert_retry_later(post(client, batch(project)))
    with store.write() as connection:
        connection.exec_driver_sql("DROP TRIGGER no_room ON batches")
    assert post(client, batch(project)).json["stored"] == 4


def test_a_locked_database_gets_a_503(client, db, project):
    with Store(db) as other, other.write():
        assert_retry_later(post(client, batch(project)))
    assert post(client, batch(project)).json["stored"] == 4


@only_postgresql
def test_an_unreachable_database_gets_a_503_and_its_crash_loses_nothing(
    client, store, project, postgres, caplog
):
    post(client, batch(project, id="before"))
    postgres.crash()
    try:
        assert_retry_later(client.get("/health"))
        assert_retry_later(post(client, batch(project)))
    finally:
        postgres.start()
    assert post(client, batch(project)).json["stored"] == 4
    assert len(stored(store, project)) == 8
    assert "Cannot use the database" in caplog.text
    assert "hidden" not in caplog.text  # its password


@only_sqlite
def test_nothing_is_acknowledged_into_a_deleted_file(db, project):
    client = create_app(db).test_client()
    os.remove(db)
    assert_retry_later(post(client, batch(project)))


def test_overload_gets_a_503_at_once_and_the_queue_is_still_stored(store, project):
    intake, replies = Intake(store, rate=1), SimpleQueue()
    with store.write():
        for sent in count():
            body = json.dumps(batch(project, id=f"p{sent}")).encode().ljust(MAX_BODY_BYTES)
            intake.receive(body, Sender("127.0.0.1", None, None), replies.put)
            if not replies.empty():
                break
        refusal = replies.get()
    assert (refusal.status, refusal.headers["retry-after"]) == (503, "5")
    assert b"overloaded" in refusal.body
    assert sent <= 2 * MAX_WAITING_BYTES / MAX_BODY_BYTES
    assert [replies.get().status for _ in range(sent)] == [200] * sent
    assert len(stored(store, project)) == 4 * sent
