"""The collector on other people's machines: their proxies, databases, disks and system settings."""

import mimetypes
import os
import resource
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest
from sqlalchemy import event

from crowdtell.collector import Store, create_app
from crowdtell.collector.store import database
from crowdtell.schema import InputError
from crowdtell.server import full_app, running

from .helpers import add, batch, hosted_project, only_sqlite, post, request, stored


@only_sqlite
def test_scripts_and_styles_keep_their_type_whatever_the_system_says(store, monkeypatch):
    monkeypatch.setattr(mimetypes, "guess_type", lambda *_, **__: ("text/plain", None))
    admin = {"Authorization": f"Bearer {store.credentials.first_secret()}"}
    types = {".js": "text/javascript", ".css": "text/css"}
    with full_app(store) as app:
        paths = ["/crowdtell.js"] + [
            f"{part.url_prefix}/static/{file.name}"
            for part in app.blueprints.values()
            if part.static_folder
            for file in Path(part.static_folder).iterdir()
            if file.suffix in types
        ]
        assert len(paths) > 4
        for path in paths:
            with app.test_client().get(path, headers=admin) as reply:
                assert reply.mimetype == types[Path(path).suffix]


@only_sqlite
@pytest.mark.parametrize(
    ("environment", "shown"),
    [
        ({"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}, "кот".encode()),
        ({"PYTHONIOENCODING": "cp1251"}, "кот".encode("cp1251")),
        ({"PYTHONIOENCODING": "cp1252"}, rb"\u043a\u043e\u0442"),
    ],
)
def test_any_text_can_be_printed_to_a_file(db, store, environment, shown):
    store.projects.create("кот")
    command = [sys.executable, "-m", "crowdtell", "project", "list", f"--db={db}"]
    assert shown in subprocess.check_output(command, env=os.environ | environment)


@only_sqlite
def test_a_hosted_page_counts_once_toward_the_rate(db, store):
    key = hosted_project(store, "job").key
    with running(db, "--rate=1") as collector:
        link, proxied = f"{collector.url}/work/{key}?worker=a", {"X-Forwarded-For": "203.0.113.7"}
        assert [request(link, headers=proxied).status for _ in range(11)] == [200] * 10 + [429]


@only_sqlite
def test_a_proxy_may_name_the_host_in_a_header_of_its_own(store):
    key, form = hosted_project(store, "job").key, {"secret": store.credentials.first_secret()}
    headers = {"X-Forwarded-Host": "crowd.example", "Origin": "http://crowd.example"}
    with full_app(store) as app:
        client = app.test_client()
        assert client.post("/sign-in", data=form, headers=headers).status_code == 303
        page = client.get(f"/admin/{key}/", headers=headers).text
    assert f"http://crowd.example/work/{key}" in page


def test_a_database_with_no_encoding_holds_any_text(postgres):
    with Store(postgres.new_database("SQL_ASCII")) as store:
        project = store.projects.create("кот")
        assert post(create_app(store).test_client(), batch(project, worker="Жанна")).json["stored"]
        assert [row.worker for row in store.answers(store.projects.named("кот"))] == ["Жанна"]


def test_a_database_in_a_legacy_encoding_says_what_it_cannot_hold(postgres):
    with Store(postgres.new_database("LATIN1")) as store:
        store.projects.create("café")
        with pytest.raises(InputError, match="ENCODING 'UTF8'"):
            store.projects.create("кот")


@only_sqlite
def test_the_log_is_copied_back_only_while_no_one_can_write(db, monkeypatch):
    monkeypatch.setattr(database, "MAX_LOG_BYTES", 200_000)
    could_write = []

    def try_to_write(connection, cursor, statement, *_):
        if "wal_checkpoint" in statement:
            with closing(sqlite3.connect(db, timeout=0)) as rival:
                try:
                    rival.execute("BEGIN IMMEDIATE")
                    could_write.append(True)
                except sqlite3.OperationalError:
                    could_write.append(False)

    with Store(db) as one, Store(db) as other:
        project = one.projects.create("tweets")
        for store in (one, other):
            event.listen(store.engine, "before_cursor_execute", try_to_write)
            with store.read() as connection:
                assert connection.exec_driver_sql("PRAGMA wal_autocheckpoint").scalar() == 0
        for n in range(60):
            add((one, other)[n % 2], project, batch(project, id=f"p{n}"))
        assert set(could_write) == {False}
        assert os.path.getsize(f"{db}-wal") < 400_000  # of over a million written
        assert len(stored(one, project)) == 240


@only_sqlite
def test_health_fails_on_a_full_disk_before_any_write_does(client, monkeypatch):
    assert client.get("/health").status_code == 200
    full = shutil.disk_usage(".")._replace(free=0)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: full)
    reply = client.get("/health")
    assert (reply.status_code, "full" in reply.json["error"]) == (503, True)


@only_sqlite
@pytest.mark.skipif(sys.platform != "linux", reason="limits another process")
def test_health_fails_when_a_hosted_page_does(db, store, project):
    key = hosted_project(store, "job").key
    add(store, project, batch(project))
    with running(db) as collector:
        limit = collector.process.pid, resource.RLIMIT_FSIZE
        resource.prlimit(*limit, (400_000, resource.prlimit(*limit)[1]))
        statuses = (request(f"{collector.url}/work/{key}?worker=w{n}").status for n in count())
        assert next(status for status in statuses if status != 200) == 503
        assert request(f"{collector.url}/events", batch(project)).status == 200  # nothing new
        assert request(f"{collector.url}/health").status == 503
