"""Who gets the completion code, how many answers are bought, and what the requester is told."""

import csv
import random
import re
import time
from collections import Counter
from pathlib import Path

import pytest

from ..collector.helpers import answer, batch, only_sqlite, post
from .helpers import Worker, find, host_job, pool_of

pytestmark = only_sqlite


def codes(cli):
    rows = csv.DictReader(cli("project", "payments", "job").splitlines())
    return {row["worker"]: row["completion_code"] for row in rows}


def settings_form(page):
    return dict(re.findall(r'<input [^>]*name="(\w+)"[^>]* value="(.*?)"', page))


@pytest.mark.parametrize("first_page", ["consent", "instructions"])
def test_a_latecomer_is_told_at_once_that_the_job_is_full(store, client, cli, first_page):
    ending = {"completion_code": "C7K", "completion_url": "https://example.org/C7K"}
    project = host_job(store, 1, answers_per_task=1, **{first_page: "Read"}, **ending)
    ann, slow, late = (Worker(client, project, name) for name in ("ann", "slow", "late"))
    assert slow.step == first_page
    ann.go_on()
    slow.post(ct_step=0)
    pages = [slow.look(), late.look()]
    assert ann.answer() == "t1"
    late.post(ct_step=0)
    pages += [late.look(), late.post(ct_action="stop").text]
    assert all("This job is full" in page for page in pages[:3])
    assert not any("C7K" in page for page in pages)
    assert codes(cli) == {"ann": "C7K"}


def test_a_task_is_held_through_the_introduction(store, client, later):
    project = host_job(store, 1, practice=2, answers_per_task=1)
    ann, bob = Worker(client, project, "ann"), Worker(client, project, "bob")
    for _ in range(2):
        ann.go_on(label="yes")
        later(500)
        assert bob.step == "finished"
    assert ann.answer() == "t1"


def test_opening_the_link_earns_no_code(store, client, cli):
    Worker(client, host_job(store), "ann").look()
    assert codes(cli) == {"ann": ""}


@pytest.mark.parametrize(
    ("tasks", "gold", "quota", "places"), [(60, 0, 20, 9), (10, 0, 6, 5), (12, 5, 7, 6)]
)
def test_an_exactly_sized_job_finishes_at_any_pace(store, client, cli, tasks, gold, quota, places):
    project = host_job(store, tasks, gold, tasks_per_worker=quota)
    assert f"Buy {places} places" in cli("project", "show", "job")
    crowd = [Worker(client, project, f"w{n}") for n in range(places)]
    rng, done = random.Random(0), Counter()
    while crowd:
        (worker,) = rng.choices(crowd, [4**n for n in range(len(crowd))])
        if worker.answer():
            done[worker.name] += 1
        else:
            crowd.remove(worker)
    assert list(done.values()) == [quota] * places
    assert pool_of(store, project).complete


def test_a_place_is_free_again_only_when_its_worker_has_left(store, client, later):
    project = host_job(store, 6, answers_per_task=2, tasks_per_worker=3)
    *crowd, extra = (Worker(client, project, name) for name in "abcde")
    assert all(worker.task for worker in crowd)
    assert "This job is full" in extra.look()
    crowd.pop(1).post(ct_action="stop")
    assert [len(worker.answer_all()) for worker in [extra, *crowd]] == [3] * 4
    assert pool_of(store, project).complete


def test_posts_for_tasks_that_were_not_given_do_not_fill_a_job(store, client):
    project = host_job(store, 5)
    events = [event for n in range(5) for event in answer(f"t{n + 1}", seq=4 * n)]
    for name in "abc":
        assert len(post(client, batch(project, events, worker=name)).json["rejected"]) == 5
    assert len(Worker(client, project, "ann").answer_all()) == 5


@pytest.mark.parametrize("first", ["form", "events"])
def test_a_later_batch_does_not_replace_an_answer_whatever_its_clock(store, client, first):
    project = host_job(store)
    ann = Worker(client, project, "ann")
    if first == "form":
        ann.answer("yes")
    else:
        post(client, batch(project, answer(ann.task, "yes"), worker="ann"))
    time.sleep(0.002)
    post(client, batch(project, answer("t1", "no"), worker="ann", id="other", origin=1.1e12))
    assert [row.label for row in store.answers(project)] == ["yes"]


@pytest.mark.parametrize(("cap", "bought"), [(30, 30), (50, 50), (1000, 90)])
def test_a_cap_only_stops_the_buying_and_leaves_no_task_out(store, client, cap, bought):
    project = host_job(store, 30, cap=cap)
    crowd = [Worker(client, project, name) for name in "abcd"]
    done = Counter(filter(None, [worker.answer() for worker in crowd * 25]))
    assert (done.total(), len(done)) == (bought, 30)
    assert pool_of(store, project).complete


@pytest.mark.parametrize("rule", [{}, {"min_priority": 0.2}])
def test_a_cap_does_not_reopen_a_complete_job(store, client, admin, refit, rule):
    project = host_job(store, 4, **rule)
    for name in "abcd":
        Worker(client, project, name).answer_all()
        refit(project)
    assert admin.post(f"/admin/{project.key}/settings", data={"cap": "1000"}).status_code == 303
    assert pool_of(store, project).complete
    assert Worker(client, project, "late").task is None


@pytest.mark.parametrize(
    ("change", "more"), [({"budget": "20"}, 17), ({"answers_per_task": "3"}, 6)]
)
def test_a_change_that_buys_answers_says_how_many_first(store, client, admin, change, more):
    project = host_job(store, answers_per_task=1)
    Worker(client, project, "ann").answer_all()
    url = f"/admin/{project.key}/settings"
    asked = admin.post(url, data=settings_form(admin.get(url).text) | change).text
    assert f"up to <b>{more} more answers</b>" in asked
    assert pool_of(store, project).complete
    admin.post(url, data=settings_form(asked))
    assert not pool_of(store, project).complete


def test_an_old_form_saves_only_what_was_changed_in_it(store, admin):
    project = host_job(store, budget=20)
    url = f"/admin/{project.key}/settings"
    old = settings_form(admin.get(url).text)
    admin.post(url, data=old | {"budget": "10"})
    admin.post(url, data=old | {"tasks_per_worker": "5"})
    job = pool_of(store, project).job
    assert (job.budget, job.tasks_per_worker) == (10, 5)


@pytest.mark.parametrize(
    ("form", "error"),
    [
        ({"answers_per_task": "two"}, "“Answers per task” must be a whole number."),
        ({"min_priority": "0.5"}, "“Minimum priority” must be a number <= 0.2."),
        (
            {"budget": "9", "max_answers": "1"},
            "“Maximum answers per task” cannot be less than “Answers",
        ),
        ({"cap": "2"}, "“Cap on answers” counts answers"),
        ({"exclude": "yes"}, "“Excluding” is off, manual or automatic"),
    ],
)
def test_errors_use_the_forms_own_names(store, admin, form, error):
    page = admin.post(f"/admin/{host_job(store).key}/settings", data=form).text
    assert error in find('role="alert">(.*?)</p>', page)


def test_paused_false_resumes(store, admin):
    project = host_job(store)
    for value, status, paused in [("true", 303, True), ("false", 303, False), ("x", 400, False)]:
        reply = admin.post(f"/admin/{project.key}/pause", data={"paused": value})
        assert (reply.status_code, pool_of(store, project).paused) == (status, paused)


@pytest.mark.parametrize(
    ("settings", "logged"),
    [
        ({"instructions": "Read"}, "through the instructions again"),
        ({"practice": 1}, "through the practice round again"),
        ({"practice": 1, "tasks_per_worker": 1}, None),
        ({"practice": 1, "tasks": 1}, None),
    ],
)
def test_the_log_says_what_a_retrained_worker_was_shown(store, client, admin, settings, logged):
    project = host_job(store, retrain="manual", **settings)
    ann, home = Worker(client, project, "ann"), f"/admin/{project.key}"
    ann.go_on(label="yes")
    ann.answer()
    admin.post(f"{home}/worker?worker=ann", data={"verdict": "retrain"})
    assert (ann.step != "finished") == bool(logged)
    assert find(r"Was sent (.*?)\.", admin.get(f"{home}/log").text) == logged


def test_consent_keeps_its_lines_and_declining_says_to_return_the_study(store, client):
    ann = Worker(client, host_job(store, consent="Dr Lee\nlee@example.org"), "ann")
    assert "Dr Lee <br>lee@example.org" in ann.look()
    assert "return the study" in ann.go_on(ct_action="decline")


def test_signing_prints_a_hosted_jobs_links(store, client, cli):
    store.projects.update(host_job(store), signed=True)
    (row,) = csv.DictReader(cli("project", "sign", "job", "ann").splitlines())
    assert row["link"].endswith(row["signature"])
    assert 'value="t1"' in client.get(row["link"]).text


def test_a_deleted_project_leaves_nothing_and_spares_the_others(store, client, cli, db, refit):
    kept, gone = host_job(store, name="kept"), host_job(store)
    for project, name in ((kept, "ann"), (gone, "a-private-id")):
        Worker(client, project, name).answer()
        refit(project)
    assert "Answers in it: 1" in cli("project", "delete", "job", fails=True)
    cli("project", "delete", "job", "--yes")
    assert client.get(f"/work/{gone.key}").status_code == 404
    assert b"a-private-id" not in Path(db).read_bytes()
    assert Worker(client, kept, "ann").answer_all() == ["t2", "t3"]
    assert host_job(store).id != gone.id


@pytest.mark.parametrize(
    ("url", "warned"),
    [("http://localhost:8000", True), ("http://192.168.1.9", True), ("https://example.org", False)],
)
def test_create_says_that_a_public_page_cannot_load_a_local_script(cli, url, warned):
    assert ("loopback or private" in cli("project", "create", "own", "--url", url)) == warned


@pytest.mark.parametrize("limit", ["cap", "budget"])
@pytest.mark.parametrize("way", ["form", "events"])
def test_late_answers_are_paid_only_within_the_limit(store, client, later, limit, way):
    project = host_job(store, 3, answers_per_task=1, **{limit: 3})
    slow = {worker: worker.task for worker in (Worker(client, project, name) for name in "abc")}
    later(601)
    newcomer = Worker(client, project, "new")
    assert newcomer.answer()
    assert newcomer.task  # so one answer is paid and one is out

    def refused(worker, task):
        if way == "form":
            return "time for this task ran out" in worker.post(ct_task=task, label="yes").text
        return bool(post(client, batch(project, answer(task), worker=worker.name)).json["rejected"])

    assert [refused(*each) for each in slow.items()] == [False, True, True]
    assert newcomer.answer()
    assert pool_of(store, project).spent == len(list(store.answers(project))) == 3
