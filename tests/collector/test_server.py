"""The real server, over real connections."""

import json
import re
import resource
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import pytest
from prometheus_client.parser import text_string_to_metric_families

from crowdtell.collector.intake.limits import MAX_BODY_BYTES
from crowdtell.server import running

from .helpers import answer, batch, begin_post, connect, only_sqlite, reply_on, request, stored
from .servers import nginx

DEPLOYMENT = Path(__file__).parents[2] / "docs" / "deployment.md"
ODD_REQUESTS = [
    b"GET /%ff%00/\xc3\xa9 HTTP/1.1\r\nHost: x\r\n\r\n",
    b"GET /health?\xc3\xa9 HTTP/1.1\r\nHost: x\r\n\r\n",
    b"GET /sign-in HTTP/1.1\r\nHost: \xff:x\r\n\r\n",
    b"GET /sign-in HTTP/1.0\r\n\r\n",
    b"GET /admin/ HTTP/1.1\r\nHost: x\r\nAccept: text/html\r\nX-Forwarded-Prefix: \xff\r\n\r\n",
    b"GET /health HTTP/1.1\r\nHost: x\r\nConnection: upgrade\r\nUpgrade: websocket\r\n\r\n",
    b"GET /health HTTP/1.1\r\nHost: x\r\nCookie: " + b"x" * 70_000 + b"\r\n\r\n",
    b"OPTIONS * HTTP/1.1\r\nHost: x\r\n\r\n",
    b"BREW /events HTTP/1.1\r\nHost: x\r\n\r\n",
    b"POST /events HTTP/1.1\r\nHost: x\r\nContent-Length: -1\r\n\r\n",
    b"POST /events HTTP/1.1\r\nHost: x\r\nContent-Length: 2, 2\r\n\r\n{}",
    b"POST /events HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n",
    b"POST /events HTTP/1.1\r\nTransfer-Encoding: chunked\r\nContent-Length: x\r\n\r\n0\r\n\r\n",
    b"\x16\x03\x01\x00\r\n\r\n",
]


@only_sqlite
def test_odd_requests_get_no_500_and_no_address_is_kept(db, store, project, capfd):
    with running(db, "--rate=1") as collector:
        assert collector.url.startswith("http://127.0.0.1:")
        for raw in ODD_REQUESTS:
            connection = connect(collector.url)
            connection.sendall(raw)
            assert reply_on(connection).status < 500, raw[:80]
        begin_post(collector.url, 100).close()
        proxied = {"X-Forwarded-For": "203.0.113.77"}
        replies = [request(f"{collector.url}/events", batch(project), proxied) for _ in range(25)]
        assert {(r.status, r.headers["Retry-After"]) for r in replies} == {(200, None), (429, "5")}
        admin = {"Authorization": f"Bearer {collector.admin_secret}"}
        metrics = request(f"{collector.url}/metrics", headers=admin).text
        kept = b"".join(path.read_bytes() for path in Path(db).parent.iterdir())
        collector.process.terminate()
        assert "203.0.113" not in collector.process.stdout.read()
    assert capfd.readouterr().err == ""
    assert b"203.0.113" not in kept + metrics.encode()
    samples = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(metrics)
        for sample in family.samples
    }
    assert samples["crowdtell_events_total", "stored"] == 4
    assert samples["crowdtell_replies_total", "429"] == sum(r.status == 429 for r in replies)


@only_sqlite
@pytest.mark.skipif(sys.platform != "linux", reason="limits another process")
def test_large_and_stalled_requests_are_refused_under_a_memory_cap(db, store, project):
    with running(db) as collector:
        events = f"{collector.url}/events"
        resource.prlimit(collector.process.pid, resource.RLIMIT_DATA, (256 * 2**20,) * 2)
        assert reply_on(begin_post(collector.url, 10**12)).status == 413
        assert request(events, b" " * 4 * MAX_BODY_BYTES).status == 413
        assert request(events, (b" " * 2**16 for _ in range(64))).status == 413  # in chunks
        assert request(events, b"[" * MAX_BODY_BYTES).status == 400
        assert request(events, batch(project, [[]] * 250_000)).status == 413

        stalled = [begin_post(collector.url, MAX_BODY_BYTES) for _ in range(300)]
        for connection in stalled:
            with suppress(ConnectionError):
                connection.sendall(b" " * (MAX_BODY_BYTES - 1))
        assert request(events, batch(project)).status == 200
        assert request(f"{collector.url}/health").status == 200
        for connection in stalled:
            connection.close()
        assert collector.process.poll() is None
    assert len(stored(store, project)) == 4


@only_sqlite
def test_a_port_in_use_is_not_shared(db, cli):
    with running(db) as collector:
        assert "in use" in cli("serve", f"--port={urlsplit(collector.url).port}", fails=True)


def test_it_works_behind_nginx_under_a_prefix_as_documented(db, store, project):
    location = re.search(r"location /crowd/ {.*?}", DEPLOYMENT.read_text("utf-8"), re.DOTALL)[0]
    with (
        running(db) as collector,
        nginx(location.replace("http://127.0.0.1:8000", collector.url)) as proxy,
    ):
        url = f"{proxy}/crowd"
        page = request(f"{url}/try/{project.key}").text
        script = urljoin(f"{url}/try/{project.key}", re.search('src="(.*?)"', page)[1])
        assert "data-ct-task" in request(script).text
        largest = json.dumps(batch(project, answer())).ljust(MAX_BODY_BYTES)
        assert request(urljoin(script, "events"), largest).status == 200

        assert (
            request(f"{url}/admin/", headers={"Accept": "text/html"}).headers["Location"]
            == "/crowd/sign-in"
        )
        assert 'action="/crowd/sign-in"' in request(f"{url}/sign-in").text
        form = {"Content-Type": "application/x-www-form-urlencoded", "Origin": proxy}
        reply = request(f"{url}/sign-in", f"secret={collector.admin_secret}", form)
        assert reply.headers["Location"] == "/crowd/admin/"
        assert "Path=/crowd/admin;" in reply.headers["Set-Cookie"]
    assert len(stored(store, project)) == 4
