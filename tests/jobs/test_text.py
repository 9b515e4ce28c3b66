"""Hosted text fields, and items that are audio."""

from pathlib import Path

import pandas as pd
import pytest

from ..collector.helpers import batch, only_sqlite, post
from .helpers import Worker, analyzed, find

COMMENTED = """
[[questions]]
name = "mood"
labels = ["yes", "no"]
[[questions]]
name = "why"
kind = "text"
optional = true
"""


def submit(client, project, worker, *answers):
    given = [dict(zip(("question", "kind", "label"), x, strict=True)) for x in answers]
    event = {"type": "submit", "seq": 0, "t": 1, "task": worker.task, "answers": given}
    assert not post(client, batch(project, [event], worker=worker.name)).json["rejected"]


def test_line_breaks_are_the_same_from_the_snippet_and_the_form(create, store, client):
    project = create("task,text\na,Hallo\n", 'kind = "text"')
    ann = Worker(client, project, "ann")
    assert ann.post(ct_task=ann.task, label=" \r\n").status_code == 400
    submit(client, project, ann, ("label", "text", "One\ntwo"))
    assert ann.post(ct_task="a", label="One\r\ntwo").status_code == 303
    assert [(row.kind, row.label) for row in store.answers(project)] == [("text", "One\ntwo")]


@only_sqlite
def test_a_comment_may_be_left_empty_and_needs_no_gold(create, store, client):
    project = create("task,text,gold_mood\na,Fine,\nb,Great,yes\n", "gold_every = 99" + COMMENTED)
    ann = Worker(client, project, "ann")
    task = ann.task
    submit(client, project, ann, ("mood", "single", "yes"))
    assert ann.post(ct_task=task, mood="yes", why="").status_code == 303
    assert {row.question: row.label for row in store.answers(project)} == {"mood": "yes", "why": ""}


@only_sqlite
def test_practice_forgives_case_and_punctuation(create, client):
    Path("practice.csv").write_text('text,gold\nHallo Welt,"Hello, world!"\n')
    project = create("text\nDanke\n", 'kind = "text"\npractice = "practice.csv"')
    assert "Close enough" in Worker(client, project, "ann").go_on(label="hello world")
    assert "Not quite" in Worker(client, project, "bob").go_on(label="hello word")


def test_audio_is_kept_in_the_store_and_served_in_ranges(create, client):
    Path("clip.mp3").write_bytes(b"0123456789")
    project = create("task,audio\na,clip.mp3\n", 'kind = "text"')
    Path("clip.mp3").unlink()
    address = "/work/" + find('<audio [^>]*src="(.*?)"', Worker(client, project, "ann").look())
    whole = client.get(address)
    assert (whole.data, whole.mimetype, whole.accept_ranges) == (
        b"0123456789",
        "audio/mpeg",
        "bytes",
    )
    part = client.get(address, headers={"Range": "bytes=2-4"})
    assert (part.status_code, part.data, part.headers["Content-Range"]) == (
        206,
        b"234",
        "bytes 2-4/10",
    )
    assert client.get(address, headers={"Range": "bytes=20-"}).status_code == 416


@only_sqlite
def test_audio_that_is_missing_is_refused(create):
    assert "there is no audio at" in create("audio\nlost.wav\n", 'kind = "text"', fails=True)


@only_sqlite
@pytest.mark.parametrize(
    ("question", "yes", "no"),
    [
        ('labels = ["yes", "no"]', "yes", "no"),
        ('kind = "rating"\nlabels = ["Bad", "Fair", "Good"]', "Good", "Bad"),
    ],
)
def test_the_choice_after_a_comment_is_labelled_and_audited(
    create, store, admin, refit, cli, question, yes, no
):
    toml = f"""gold_every = 2\n[[questions]]\nname = "why"\nkind = "text"\noptional = true
        [[questions]]\nname = "mood"\n{question}"""
    items = "".join(f"t{n},Text,,\n" for n in range(1, 9))
    project = create(f"task,text,gold_mood,gold_why\n{items}g1,Text,{yes},As it says\n", toml)
    expected = {f"t{n}": yes if n % 2 else no for n in range(1, 9)} | {"g1": yes}
    for name in "abc":
        worker = Worker(admin, project, name)
        while task := worker.task:
            report = {"ct_action": "report", "ct_content": "failed"} if task == "t8" else {}
            why = {"a": "", "b": "Same again.", "c": f"I read {task} twice."}[name]
            worker.post(ct_task=task, mood=expected[task], why=why, **report)
    refit(project)
    page = admin.get(f"/admin/{project.key}/audit").text
    assert f'value="{yes}"' in page
    action = find('<form method="post" action="([^"]*audit[^"]*)"', page)
    task = find(r"task=(\w+)", action)
    assert admin.post(action, data={"label": expected[task]}).status_code == 303
    refit(project)
    cli("analyze", "--project", "job", "--out", "results")
    labels = pd.read_csv("results/labels.csv", index_col="task")
    assert labels["label"].drop("t8").to_dict() == {k: v for k, v in expected.items() if k != "t8"}
    assert set(labels.index[labels["gold"].eq(True)]) == {task, "g1"}


@only_sqlite
def test_reports_are_not_merged_into_a_transcript(create, store, client):
    project = create("task,text\n" + "".join(f"t{n},Text\n" for n in range(1, 7)), 'kind = "text"')
    for name in "abc":
        worker = Worker(client, project, name)
        while task := worker.task:
            report = task == "t1" or (task, name) == ("t2", "a")
            form = {"ct_action": "report", "ct_content": "failed"} if report else {}
            worker.answer(f"These are the words of {task}.", **form)
    labels = analyzed(store, project).labels
    assert labels.loc["t1", ["label", "needs_review"]].tolist() == ["not displayed", True]
    assert labels.loc["t2", "label"] == "These are the words of t2."
