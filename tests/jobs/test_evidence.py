"""Reports of "not displayed", and answers given without a look."""

import csv

import pytest

from ..collector.helpers import answer, batch, only_sqlite, post
from .helpers import Worker, analyzed, host_job, pool_of, truth


def report(worker, **form):
    return worker.answer(ct_action="report", **form)


def send(client, project, worker, look=False, label="yes", concealed=True, lost=False):
    """Answer the worker's task as the snippet would."""
    task = Worker(client, project, worker).task
    if task:
        show, reveal, conceal, submit = answer(task, label)
        events = [show | {"concealed": concealed}, *([reveal, conceal] if look else []), submit]
        events = [event | {"seq": n * (1 + lost)} for n, event in enumerate(events)]
        assert post(client, batch(project, events, worker=worker, id=task)).json["rejected"] == []
    return task


def test_two_who_report_everything_end_nothing_and_are_paid_apart(store, client, cli):
    project = host_job(store, 12)
    fast = [Worker(client, project, name) for name in ("x", "y")]
    for worker in fast * 12:
        report(worker)
    assert pool_of(store, project).undisplayed == 0
    careful = [Worker(client, project, name) for name in "abc"]
    for worker in careful * 4:
        worker.answer(truth)
    labels = analyzed(store, project).labels["label"]
    assert labels.to_dict() == {f"t{n}": truth(f"t{n}") for n in range(1, 5)}
    assert [len(worker.answer_all(truth)) for worker in careful] == [8] * 3
    rows = csv.DictReader(cli("project", "payments", "job").splitlines())
    paid = {row["worker"]: (row["tasks"], row["not_displayed"]) for row in rows}
    assert (paid["x"], paid["a"]) == (("12", "12"), ("12", "0"))


@only_sqlite
def test_an_item_with_only_reports_gets_no_other_label(store, client):
    project = host_job(store, 30, answers_per_task=2)
    for worker in [Worker(client, project, name) for name in "ab"] * 20:
        worker.answer("no")
    for name in "xy":
        while report(Worker(client, project, name)):
            pass
    labels = analyzed(store, project).labels
    assert set(labels["label"][[int(task[1:]) > 20 for task in labels.index]]) <= {"not displayed"}


@only_sqlite
@pytest.mark.parametrize(("evidence", "closed"), [("failed", 1), ("", 1), ("loaded", 0)])
def test_a_report_counts_unless_the_browser_says_otherwise(store, client, evidence, closed):
    project = host_job(store, 1)
    for name in "ab":
        report(Worker(client, project, name), ct_content=evidence)
    assert pool_of(store, project).undisplayed == closed


@only_sqlite
def test_a_report_made_without_a_look_does_not_count(store, client):
    project = host_job(store, 1)
    for name in "ab":
        send(client, project, name, label="not displayed")
    assert Worker(client, project, "c").task == "t1"


@only_sqlite
def test_many_broken_items_are_closed_and_cost_no_one_the_button(store, client):
    project = host_job(store, 16)
    for worker in [Worker(client, project, name) for name in "abc"]:
        while task := worker.task:
            report(worker, ct_content="failed") if int(task[1:]) % 2 else worker.answer()
    pool = pool_of(store, project)
    assert (pool.undisplayed, pool.finished, pool.spent) == (8, 8, 8 * 2 + 8 * 3)


@only_sqlite
def test_an_item_that_everyone_reports_is_not_bought_for_ever(store, client):
    project = host_job(store, 1)
    given = [report(Worker(client, project, name), ct_content="loaded") for name in "abcdefgh"]
    assert given.count("t1") == 6


def test_a_worker_whose_reports_are_disproved_loses_the_button(store, client, admin):
    project = host_job(store, 6)
    skipper, *others = (Worker(client, project, name) for name in "xab")
    for worker in others:
        worker.answer_all()
    assert [report(skipper) for _ in range(3)] == ["t1", "t2", "t3"]
    assert "Not displayed" not in skipper.look()
    assert skipper.post(ct_task="t4", ct_action="report").status_code == 400
    assert post(client, batch(project, answer("t4", "not displayed"), worker="x")).json["rejected"]
    assert skipper.answer() == "t4"
    assert "Lost the “Not displayed” button" in admin.get(f"/admin/{project.key}/log").text


@pytest.mark.parametrize("looker_first", [True, False])
def test_an_answer_without_a_look_is_paid_and_bought_again(store, client, looker_first):
    project = host_job(store, 2, answers_per_task=1)
    for name in ("looker", "blind")[:: 1 if looker_first else -1]:
        send(client, project, name, look=name == "looker")
    assert send(client, project, "looker", look=True) == ("t2" if looker_first else "t1")
    pool = pool_of(store, project)
    assert (pool.spent, pool.complete) == (3, True)
    store.erase("looker", [project])
    assert pool_of(store, project).finished == 1  # no one who is left looks


@only_sqlite
@pytest.mark.parametrize(
    ("settings", "bought"), [({"max_answers": 3}, 4), ({"cap": 3}, 3), ({"budget": 4}, 4)]
)
def test_buying_again_stays_within_the_limits(store, client, settings, bought):
    project = host_job(store, 2, answers_per_task=1, **settings)
    Worker(client, project, "b").look()
    send(client, project, "a", look=True)
    for name in "bcde":
        send(client, project, name)
    assert pool_of(store, project).spent == bought


@only_sqlite
@pytest.mark.parametrize("record", ["none", "lost", "not concealed"])
def test_a_doubtful_record_buys_nothing(store, client, record):
    project = host_job(store, 2, answers_per_task=1)
    send(client, project, "a", look=True)
    if record == "none":
        Worker(client, project, "b").answer()
    else:
        send(client, project, "b", lost=record == "lost", concealed=record == "lost")
    assert pool_of(store, project).complete


@only_sqlite
def test_nothing_is_bought_again_where_almost_no_one_looks(store, client):
    project = host_job(store, 8, answers_per_task=1)
    for name in "abcdefgh":
        send(client, project, name, look=name == "h")
    assert pool_of(store, project).complete
