import csv
from pathlib import Path

import pytest

from crowdtell.estimators import read_answers
from crowdtell.simulator import simulate

from .helpers import add, answer, batch, only_sqlite


def rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def exported(cli, name="tweets", *options):
    cli("export", "--project", name, "--out", "answers.csv", *options)
    return rows("answers.csv")


def test_create_prints_markup_that_show_prints_again(cli, store):
    printed = cli("project", "create", "a", "--url", "https://x.org/c/", "--variants", "Hold, none")
    key = store.projects.named("a").key
    assert f'<script src="https://x.org/c/crowdtell.js" data-project="{key}"' in printed
    assert 'data-variants="hold,none"' in printed
    assert cli("project", "show", "a") == printed
    assert "signed" in cli("project", "update", "a", "--signed")
    assert store.projects.named("a").variants == ["hold", "none"]
    assert cli("project", "list") == "a\n"


@only_sqlite
@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("project create tweets", "already a project"),
        ("project create new --variants wiggle", "hold, toggle"),
        ("project create new --url example.org", "full address"),
        ("project sign tweets", "Name the workers"),
        ("export --project tweet --out a.csv", "It has: tweets"),
        ("export --project tweets --out crowdtell.db", "must end in .csv"),
    ],
)
def test_a_mistake_is_named(cli, project, words, cause):
    assert cause in cli(*words.split(), fails=True)


@only_sqlite
def test_answers_given_in_previews_are_pointed_out_and_can_be_exported(cli, store, project):
    add(store, project, batch(project, preview=True))
    assert "--previews" in cli("export", "--project", "tweets", "--out", "answers.csv")
    assert rows("answers.csv") == []
    assert len(exported(cli, "tweets", "--previews")) == 1


@only_sqlite
def test_one_sender_s_odd_labels_leave_the_export_readable(cli, store, project):
    add(store, project, batch(project, answer(label=["a\0b"])))
    exported(cli)
    assert read_answers("answers.csv").loc[0, ["kind", "label"]].tolist() == ["multi", ["a?b"]]


@only_sqlite
def test_sign_makes_a_link_for_each_id_in_a_file(cli, project):
    Path("ids.txt").write_bytes(b"\xef\xbb\xbfa&b\r\n\r\n")
    printed = cli("project", "sign", "tweets", "--ids", "ids.txt", "--page", "https://x.org/?s=1")
    assert printed.split()[1:] == [
        f"a&b,https://x.org/?s=1&worker=a%26b&ct_sig={project.sign('a&b')}"
    ]


def test_raw_events_import_again_to_the_same_answers(cli, store, project):
    crowd = simulate("films", tasks=150, answers_per_task=7)
    store.add(project, crowd.batches(project.key))
    cli("export", "--project", "tweets", "--out", "events.jsonl")
    assert "skipped 0" in cli("import", "events.jsonl", "--project", "copy")
    assert "Added 0" in cli("import", "events.jsonl", "--project", "copy")
    assert exported(cli, "copy") == exported(cli)
    assert len(exported(cli)) == len(crowd.answers) > 1000


@only_sqlite
def test_a_log_with_a_bad_line_adds_nothing(cli, store, project):
    add(store, project, batch(project))
    cli("export", "--project", "tweets", "--out", "events.jsonl")
    line = Path("events.jsonl").read_bytes()
    Path("events.jsonl").write_bytes(line * 300 + line[:50])
    assert "line 301" in cli("import", "events.jsonl", "--project", "copy", fails=True)
    assert store.projects.all() == [project]
    Path("events.jsonl").write_bytes(b"\xef\xbb\xbf" + line.strip() + b"\r\n\r\n")
    assert "Added 4" in cli("import", "events.jsonl", "--project", "copy")


@only_sqlite
def test_cells_stay_text_and_ids_stay_verbatim(cli, store, project):
    add(store, project, batch(project, answer("007", "=1+1") + answer("-1", ["a", "b"], 4, 3000)))
    assert [(r["task"], r["label"]) for r in exported(cli)] == [("007", "'=1+1"), ("-1", "a|b")]
    assert Path("answers.csv").read_bytes().startswith(b"task,")
    add(store, project, batch(project, answer(label='はい,\n"x"'), worker="w2"))
    assert exported(cli)[-1]["label"] == 'はい,\n"x"'
    assert Path("answers.csv").read_bytes().startswith(b"\xef\xbb\xbftask,")


@only_sqlite
def test_the_question_column_appears_only_where_a_task_asks_several(cli, store, project):
    assert exported(cli) == []
    for worker, task, has_column in (("a", "t1", False), ("b", "t2", False), ("c", "t1", True)):
        events = answer(task)
        events[-1]["answers"][0]["question"] = f"asked of {worker}"
        add(store, project, batch(project, events, worker=worker))
        assert ("question" in exported(cli)[0]) == has_column


def test_an_id_in_two_browsers_at_once_is_flagged(cli, store, project):
    for browser, start in (("a", 0), ("b", 1500)):
        events = [e for i in range(3) for e in answer(f"{browser}{i}", seq=4 * i, t=3000 * i)]
        for worker, origin in (("shared", start), ("moved", start * 1000)):
            page = {"id": browser, "browser": browser, "origin": 1.75e12 + origin}
            add(store, project, batch(project, events, worker=worker, **page))
    assert {row["worker"] for row in exported(cli) if row["browsers"] == "2"} == {"shared"}
