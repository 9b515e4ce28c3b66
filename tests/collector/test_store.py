import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import func, select

from crowdtell.collector import Store
from crowdtell.collector.store.migrations import VERSION_TABLE
from crowdtell.collector.store.tables import metadata, seen
from crowdtell.schema import InputError

from .helpers import add, answer, batch, hosted_project, only_sqlite, post, stored


def contents(store):
    with store.read() as connection:
        return {
            table.name: connection.execute(select(table).order_by(*table.primary_key)).all()
            for table in metadata.sorted_tables
        }


def test_the_migrations_build_the_declared_tables(store):
    with store.read() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
        assert compare_metadata(context, metadata) == []


def test_collectors_that_start_together_build_the_tables_once(db):
    with ThreadPoolExecutor(4) as pool:
        stores = list(pool.map(Store, [db] * 4))
        secrets = list(pool.map(lambda store: store.credentials.first_secret(), stores))
    for store in stores:
        store.close()
    assert secrets.count(None) == 3


def test_a_database_from_a_newer_version_is_refused_untouched(db, store, project):
    with store.write() as connection:
        connection.exec_driver_sql(f"UPDATE {VERSION_TABLE} SET version_num = '9999'")
    rows = contents(store)
    store.close()
    before = store.path and store.path.read_bytes()
    with pytest.raises(InputError, match="newer crowdtell"):
        Store(db)
    assert before == (store.path and store.path.read_bytes())
    assert contents(store) == rows


@only_sqlite
def test_other_files_are_refused_untouched(cli):
    Path("answers.csv").write_text("task,worker,label\n" * 100)
    with closing(sqlite3.connect("other.db")) as other:
        other.execute("CREATE TABLE notes (text)")
    for name, cause in (("answers.csv", "not a database"), ("other.db", "another program")):
        before = Path(name).read_bytes()
        assert cause in cli("project", "create", "a", "--db", name, fails=True)
        assert Path(name).read_bytes() == before
    assert "no database at" in cli("project", "list", "--db", "typo.db", fails=True)
    assert "postgresql://" in cli("project", "list", "--db", "mysql://host/name", fails=True)
    assert not Path("typo.db").exists()


def test_changes_name_only_the_workers_with_new_events(store, project, cli):
    other = store.projects.create("other")
    add(store, project, batch(project), batch(project, worker="w2"))
    first = store.changes(project)
    assert (first.workers, first.complete) == (["w1", "w2"], True)
    add(store, project, batch(project), batch(project, answer("t2", seq=4), worker="w2"))
    add(store, other, batch(other, worker="w3"))
    second = store.changes(project, first.cursor)
    assert (second.workers, second.complete) == (["w2"], False)
    assert [row.task for row in store.answers(project, second.workers)] == ["t1", "t2"]
    assert store.changes(project, second.cursor).workers == []
    cli("erase", "--worker", "w2")
    assert store.changes(project, second.cursor)[1:] == (["w1"], True)


def test_an_erased_worker_is_gone_and_stays_gone(client, store, project, cli):
    other = hosted_project(store, "other")
    assert client.get(f"/work/{other.key}?worker=person-x").status_code == 200
    said = (project, "my-words"), (other, "yes")
    theirs = [batch(p, answer(label=label), worker="person-x") for p, label in said]
    for content in (*theirs, batch(project)):
        post(client, content)
    cli("export", "--project", "tweets", "--out", "old.jsonl")
    cli("export", "--project", "tweets", "--out", "old.csv")  # which fills the cache of rows
    assert "Erased 8 events" in cli("erase", "--worker", "person-x")

    for late in (*theirs, batch(project, id="later", worker="person-x")):
        reply = post(client, late)
        assert (reply.status_code, reply.json["stored"], len(reply.json["rejected"])) == (200, 0, 4)
    assert client.get(f"/work/{other.key}?worker=person-x").status_code == 410
    assert "Added 0 events" in cli("import", "old.jsonl", "--project", "tweets")
    assert [row.worker for row in store.answers(project)] == ["w1"]
    with store.read() as connection:
        assert connection.scalar(select(func.count()).select_from(seen)) == 1
    kept = repr(contents(store)).encode() + b"".join(map(Path.read_bytes, Path().glob("*.db*")))
    assert b"person-x" not in kept
    assert b"my-words" not in kept
    assert "No events" in cli("erase", "--worker", "person-x")


def test_erasing_from_one_project_spares_the_others(store, project, cli):
    other = store.projects.create("other")
    for each in (project, other):
        add(store, each, batch(each))
    cli("erase", "--worker", "w1", "--project", "tweets")
    assert add(store, other, batch(other, id="later")) == 4
    assert (len(stored(store, project)), len(stored(store, other))) == (0, 8)


def test_erase_knows_every_table_that_names_a_worker():
    for table in metadata.sorted_tables:
        names = {name for name in table.c.keys() if "worker" in name}  # noqa: SIM118
        assert not names or (names == {"worker"} and "project_id" in table.c), table.name


def test_a_backup_taken_under_load_holds_all_that_came_before(client, store, project, cli):
    post(client, batch(project))
    with ThreadPoolExecutor(1) as pool:
        backup = pool.submit(cli, "backup", "--out", "copies/monday.db")
        for number in range(500):
            assert post(client, batch(project, id=f"p{number}")).status_code == 200
            if backup.done():
                break
        backup.result()
    assert [path.name for path in Path("copies").iterdir()] == ["monday.db"]
    with Store(shutil.copy("copies/monday.db", "restored.db")) as copy:
        assert ("page-1", 3) in stored(copy, project)
        copy.add(project, store.events(project))  # exactly what came after the snapshot
        assert stored(copy, project) == stored(store, project)
    assert "replaces nothing" in cli("backup", "--out", "copies/monday.db", fails=True)


def test_a_backup_moves_everything_to_postgresql(store, cli, postgres):
    project = hosted_project(store, "hosted")
    add(store, project, batch(project), batch(project, worker="w2"))
    store.credentials.first_secret()
    assert len(list(store.answers(project))) == 2
    cli("erase", "--worker", "w2")
    target = postgres.new_database()
    cli("backup", "--out", target)
    with Store(target) as copy:
        assert contents(copy) == contents(store)
        other = copy.projects.create("other")
        assert add(copy, other, batch(other)) == 4
    assert "replaces nothing" in cli("backup", "--out", target, fails=True)
