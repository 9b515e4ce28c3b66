"""What each release stored opens whole. `formats/build.py` tells what the fixtures hold."""

import csv
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from crowdtell.collector import Store, create_app
from crowdtell.collector.store.migrations import VERSION_TABLE
from crowdtell.dashboard import add_dashboard
from crowdtell.jobs.refit.scheduler import Scheduler

from ..jobs.helpers import Worker, analyzed
from .helpers import only_sqlite

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("formats/*/store.sqlite"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def restored(release, cli, db):
    shutil.copy(release / "store.sqlite", "old.sqlite")
    cli("backup", "--db", "old.sqlite", "--out", db)
    with Store(db) as store:
        yield store


def rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def assert_same_table(found, expected):
    """Later releases may add columns."""
    expected = rows(expected)
    assert [{name: row[name] for name in expected[0]} for row in rows(found)] == expected


def test_opening_a_database_keeps_every_row(release, tmp_path):
    for name in ("old.db", "opened.db"):
        shutil.copy(release / "store.sqlite", tmp_path / name)
    Store(tmp_path / "opened.db").close()
    with closing(sqlite3.connect(tmp_path / "old.db")) as old:
        old.execute("ATTACH ? AS opened", [str(tmp_path / "opened.db")])
        tables = {name for (name,) in old.execute("SELECT tbl_name FROM sqlite_master")}
        for table in tables - {VERSION_TABLE, "sqlite_sequence"}:
            cursor = old.execute(f"SELECT * FROM main.{table}")
            columns = ", ".join(f'"{column[0]}"' for column in cursor.description)
            before = set(cursor)
            assert before, f"the fixture has nothing in {table}"
            assert set(old.execute(f"SELECT {columns} FROM opened.{table}")) == before
        assert not old.execute("PRAGMA opened.foreign_key_check").fetchall()


@pytest.mark.parametrize("name", ["own-page", "hosted"])
def test_a_database_and_an_event_log_give_the_same_answers(release, restored, cli, name):
    log = str(release / f"{name}.jsonl")
    cli("import", log, "--project", "imported")
    for project in (name, "imported"):
        cli("export", "--project", project, "--out", "answers.csv")
        assert_same_table("answers.csv", release / f"{name}.csv")
    assert "Added 0" in cli("import", log, "--project", name)


def test_a_hosted_job_goes_on_where_it_was(release, restored, cli):
    Path("payments.csv").write_text(cli("project", "payments", "hosted"))
    assert_same_table("payments.csv", release / "payments.csv")
    assert [row["not_displayed"] for row in rows("payments.csv")] == ["0", "0", "0", "1"]
    project, client = restored.projects.named("hosted"), create_app(restored).test_client()
    new, excluded, busy = (Worker(client, project, name) for name in ("new", "w3", "w1"))
    assert (new.step, excluded.step, busy.step) == ("consent", "finished", "task")
    assert client.get(Worker(client, project, "erased").url).status_code == 410
    task = busy.task
    assert busy.post(ct_task=task, mood="no", topics=["food", "café"]).status_code == 303
    given = [row.label for row in restored.answers(project, ["w1"]) if row.task == task]
    assert given == ["no", ["food", "café"]]


@only_sqlite
def test_what_the_requester_set_still_holds(restored):
    project = restored.projects.named("hosted")
    assert project.opinions == ["mood"]
    result = analyzed(restored, project)
    assert result.workers.loc["w3", "verdict"] == "exclude"
    labels = result.labels["label"]
    assert list(labels["t2", "topics"]) == ["café"]  # the audit's
    assert list(labels["g1", "topics"]) == ["food", "price"]

    app = create_app(restored)
    add_dashboard(app, Scheduler(restored))
    headers = {"Authorization": f"Bearer {restored.credentials.replace_secret()}"}
    shown = {"": "80 answers", "log": "from 60 to 80", "audit": "Undo t1 mood"}
    for page, text in shown.items():
        assert text in app.test_client().get(f"/admin/{project.key}/{page}", headers=headers).text
