import csv
import io
import random
import re
import subprocess
import sys
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import update

from crowdtell.collector.oversight.audits import audit_labels
from crowdtell.collector.oversight.tables import estimates, fits
from crowdtell.schema.kinds import HOSTED_KINDS, Single

from ..collector.helpers import add, answer, batch, only_sqlite, post
from .helpers import Worker, analyzed, find, host_job, pool_of, truth, wrong
from .test_evidence import send

PAGES = ("", "workers", "audit", "settings", "log", "worker?worker=a", "answer?worker=a&task=t1")


def routes(app, key):
    for rule in app.url_map.iter_rules():
        if rule.endpoint.startswith("dashboard."):
            path = re.sub("<.*?>", "payments.csv", rule.rule.replace("<key>", key))
            yield from ((method, path) for method in sorted(rule.methods & {"GET", "POST"}))


@pytest.fixture
def job(store, client, refit):
    """Three careful workers and a spammer, part of the way through."""
    project = host_job(store, 40, practice=1, answers_per_task=4)
    labels = {"a": truth, "b": truth, "c": truth, "spam": "yes"}
    for name, label in labels.items():
        worker = Worker(client, project, name)
        worker.go_on(label="yes")
        for _ in range(36):
            worker.answer(label)
    refit(project)
    return project


@only_sqlite
def test_nothing_opens_without_the_secret_or_changes_from_another_site(store, client, admin):
    project = host_job(store)
    secret = admin.environ_base.pop("HTTP_AUTHORIZATION").removeprefix("Bearer ")
    everything = list(routes(admin.application, project.key))
    assert {admin.open(path, method=method).status_code for method, path in everything} == {401}
    admin.post("/sign-in", data={"secret": secret})
    posts = [path for method, path in everything if method == "POST"]
    for headers in ({"Sec-Fetch-Site": "cross-site"}, {"Origin": "https://other.example"}):
        assert {admin.post(path, headers=headers).status_code for path in posts} == {403}
    assert not pool_of(store, project).paused
    admin.post(f"/admin/{project.key}/pause", headers={"Sec-Fetch-Site": "same-origin"})
    assert pool_of(store, project).paused


def test_every_page_shows_and_keeps_its_links_under_a_prefix(job, admin):
    for page in PAGES:
        reply = admin.get(f"/admin/{job.key}/{page}", headers={"X-Forwarded-Prefix": "/crowd"})
        links = re.findall('(?:href|src|action)="(?!data:)(.*?)"', reply.text)
        assert reply.status_code == 200
        assert all(link.startswith("/crowd/") for link in links)
    overview = admin.get(f"/admin/{job.key}/").text
    assert "<b>36</b> of 40 tasks finished" in overview
    assert find("<tbody><tr><th.*?<bdi>(.*?)<", overview) == "spam"


@only_sqlite
def test_results_that_another_release_stored_are_not_shown(store, client, admin, refit):
    project = host_job(store)
    Worker(client, project, "a").answer()
    refit(project)
    with store.write() as connection:
        connection.execute(update(fits).values(fitted_release="0.0", overview={"headline": {}}))
        connection.execute(update(estimates).values(details={}))
    assert {admin.get(f"/admin/{project.key}/{page}").status_code for page in PAGES} == {200}


def test_no_request_causes_a_server_error(store, client, admin, refit):
    project = host_job(store)
    Worker(client, project, "a").answer()
    refit(project)
    names = "worker task question find page skipped verdict label kind undo paused budget"
    names += " answers_per_task target_confidence exclude"
    odd = st.sampled_from(["a", "t1", "", "\0", "-1", "9" * 30, "nan", "multi", "keep", "%"])
    fields = st.dictionaries(st.sampled_from(names.split()), odd | st.text(max_size=5))

    @settings(max_examples=12, derandomize=True, deadline=None, database=None)
    @given(fields, fields)
    def check(query, form):
        for method, path in routes(admin.application, project.key):
            reply = admin.open(path, method=method, query_string=query, data=form)
            assert reply.status_code < 500
            reply.close()

    check()
    refit(project)


@only_sqlite
def test_users_text_stays_text(store, admin, refit):
    text = '"><script>alert(1)</script>'
    project = store.projects.create(text)
    add(
        store,
        project,
        *(batch(project, answer(text, text + n), worker=text + n) for n in ("", "2")),
    )
    refit(project)
    query = {"worker": text, "task": text, "find": text}
    admin.post(f"/admin/{project.key}/worker", query_string=query, data={"verdict": "keep"})
    for page in ("", "workers", "worker", "answer", "audit", "log"):
        reply = admin.get(f"/admin/{project.key}/{page}", query_string=query)
        assert reply.status_code == 200
        assert "<script>" not in reply.text


@only_sqlite
def test_excluding_is_off_until_turned_on_and_is_logged_and_reversible(job, store, client, admin):
    spam, home = Worker(client, job, "spam"), f"/admin/{job.key}"
    assert spam.step == "task"
    admin.post(f"{home}/settings", data={"exclude": "manual"})
    assert spam.step == "task"
    admin.post(f"{home}/settings", data={"exclude": "automatic"})
    farewell = spam.look()
    assert "completion code" in farewell
    assert "36 tasks" in farewell
    assert "exclu" not in farewell
    assert pool_of(store, job).held == 0
    admin.post(f"{home}/worker?worker=spam", data={"verdict": "keep"})
    assert spam.step == "task"
    assert analyzed(store, job).workers.loc["spam", "verdict"] == "keep"
    admin.post(f"{home}/worker?worker=spam", data={"verdict": ""})
    assert spam.step == "finished"
    log = admin.get(f"{home}/log").text
    assert (log.count("Was thanked"), log.count("let back in")) == (2, 1)


@only_sqlite
def test_a_retrained_worker_gets_the_practice_again_once(store, client, admin):
    project = host_job(store, practice=2, consent="May we?")
    ann, home = Worker(client, project, "ann"), f"/admin/{project.key}"
    for _ in range(3):
        ann.go_on(label="yes")
    ann.answer()
    admin.post(f"{home}/worker?worker=ann", data={"verdict": "retrain"})
    assert ann.step == "task"
    admin.post(f"{home}/settings", data={"retrain": "manual"})
    assert "refresher" in ann.look()
    ann.go_on(label="yes")
    assert ann.step == "practice"
    admin.post(f"{home}/settings", data={"retrain": "off"})
    assert ann.answer() == "t2"
    admin.post(f"{home}/settings", data={"retrain": "manual"})
    assert ann.step == "task"
    assert admin.get(f"{home}/log").text.count("practice round again") == 1


@only_sqlite
def test_a_pause_gives_out_nothing_new_and_takes_what_is_out(store, client, admin):
    project = host_job(store)
    ann, bob = Worker(client, project, "ann"), Worker(client, project, "bob")
    assert ann.task == "t1"
    admin.post(f"/admin/{project.key}/pause", data={"paused": "yes"})
    assert (ann.answer(), ann.step, bob.step) == ("t1", "paused", "paused")
    admin.post(f"/admin/{project.key}/pause", data={"paused": "no"})
    assert bob.task == "t1"


@only_sqlite
def test_more_answers_a_task_reopen_a_finished_job(store, client, admin):
    project = host_job(store, answers_per_task=1)
    Worker(client, project, "ann").answer_all()
    refused = admin.post(f"/admin/{project.key}/settings", data={"budget": "2"})
    assert "less than one for each" in refused.text
    form = {"answers_per_task": "2", "budget": "", "agreed": "3"}
    admin.post(f"/admin/{project.key}/settings", data=form)
    assert Worker(client, project, "bob").answer_all() == ["t1", "t2", "t3"]


@only_sqlite
def test_an_item_reported_as_not_displayed_can_be_reopened(store, client, admin, refit):
    project = host_job(store, 1)
    a, b, c = (Worker(client, project, name) for name in "abc")
    a.answer(ct_action="report"), b.answer(ct_action="report")
    assert c.task is None
    refit(project)
    result = analyzed(store, project)
    assert result.labels.loc["t1", ["label", "needs_review"]].tolist() == ["not displayed", True]
    assert result.summary["expected_accuracy"] == pytest.approx(0)
    assert "1 task did not display" in admin.get(f"/admin/{project.key}/").text
    admin.post(find('action="([^"]*reopen.*?)"', admin.get(f"/admin/{project.key}/").text))
    assert c.answer("no") == "t1"
    assert analyzed(store, project).labels.loc["t1", "label"] == "no"
    refit(project)
    listed = re.findall(r"worker\?worker=(\w+)", admin.get(f"/admin/{project.key}/workers").text)
    assert set(listed) == {"c"}


@only_sqlite
def test_a_finished_task_is_not_labelled_by_a_lone_report(store, client):
    project = host_job(store, 4, answers_per_task=1)
    Worker(client, project, "a").answer(ct_action="report")
    Worker(client, project, "b").answer_all(truth)
    labels = analyzed(store, project).labels
    assert labels.loc["t1", ["label", "answers"]].tolist() == ["yes", 1]


@only_sqlite
def test_the_audit_measures_accuracy_and_corrects_the_labels(job, store, admin, refit):
    page = f"/admin/{job.key}/audit"
    while task := find("<b>Task <bdi>(.*?)<", admin.get(page).text):
        label = wrong(task) if task in ("t1", "t2", "t3", "t4") else truth(task)
        admin.post(f"{page}?task={task}", data={"label": label})
    refit(job)
    assert "<b>89%</b> are probably right" in admin.get(page).text
    assert analyzed(store, job).labels.loc["t1", "label"] == "no"
    admin.post(f"{page}?task=t1", data={"undo": ""})
    assert analyzed(store, job).labels.loc["t1", "label"] == "yes"


@only_sqlite
@pytest.mark.parametrize("hosted", [True, False])
@pytest.mark.parametrize("kind", [name for name, kind in HOSTED_KINDS.items() if not kind.compares])
def test_every_kind_has_a_field_on_the_task_page_and_in_the_audit(
    store, admin, refit, kind, hosted
):
    question = HOSTED_KINDS[kind].infer("label", ["1", "2"])
    project = host_job(store, 4, questions=[question])
    for name in "abc":
        worker = Worker(admin, project, name)
        assert 'name="label"' in worker.look()
        worker.answer_all(lambda task: "1" if truth(task) == "yes" else "2")
    if not hosted:
        events, project = list(store.events(project)), store.projects.create("elsewhere")
        store.add(project, events)
    refit(project)
    page = admin.get(f"/admin/{project.key}/audit").text
    assert 'name="label"' in page
    action, task = find('action="([^"]*audit.*?)"', page), find("<b>Task <bdi>(.*?)<", page)
    form = {"kind": find('name="kind" value="(.*?)"', page), "label": "2"}
    assert admin.post(action, data=form).status_code == 303
    with store.read() as connection:
        assert audit_labels(connection, project.id) == [(task, "", question.read(["2"]))]


@only_sqlite
def test_a_timeline_shows_one_answers_events_across_a_reload(store, admin):
    project = store.projects.create("own page")
    first = batch(project, [*answer()[:3], {"type": "leave", "seq": 3, "t": 2500}])
    second = batch(project, answer() + answer("t2", seq=4, t=4000), id="again", origin=1.76e12)
    add(store, project, second, first)
    page = admin.get(f"/admin/{project.key}/answer?worker=w1&task=t1").text
    moments = re.findall(r"<small>([\d.]+) s</small> <span>(\w+ ?\w*)", page)
    assert [float(at) for at, _ in moments] == [0, 1, 2, 2.5, 2.5, 3.5, 4.5, 5.5]
    assert moments[-1][1].startswith("Submitted")
    assert page.count('<span class="viewing"') == 2


@only_sqlite
def test_a_timelines_spans_add_up_to_the_answers_figures(store, admin):
    project = store.projects.create("own page")
    show, reveal, conceal, submit = answer(t=1000)
    events = [{"type": "away", "t": 0}, show, {"type": "back", "t": 1600}, reveal, conceal, submit]
    add(store, project, batch(project, [event | {"seq": n} for n, event in enumerate(events)]))
    page = admin.get(f"/admin/{project.key}/answer?worker=w1&task=t1").text
    spans = re.findall(r'class="(\w+)" style="--from:([\d.]+);--to:([\d.]+)', page)
    (row,) = store.answers(project)
    drawn = {
        name: round((float(end) - float(start)) * row.seconds, 2) for name, start, end in spans
    }
    assert drawn == {"away": row.away_seconds, "viewing": row.view_seconds}


@only_sqlite
@pytest.mark.parametrize(
    ("events", "page", "fault"),
    [
        (lambda n: answer(f"t{n}"), {}, None),
        (lambda n: answer(f"t{n}")[:3], {}, "no answer arrives"),
        (lambda n: answer(), {}, "Every answer is to the task"),
        (lambda n: answer(f"t{n}"), {"worker": "anonymous-1"}, "no worker id"),
        (lambda n: answer(f"t{n}"), {"preview": True}, "Only previews"),
        (
            lambda n: [answer(f"t{n}")[0] | {"concealed": False}, answer(f"t{n}")[3]],
            {},
            "ct-reveal",
        ),
        (lambda n: answer(f"t{n}"), {"signature": "stale"}, "refused 6 times"),
    ],
)
def test_a_miswired_page_is_pointed_out(store, admin, events, page, fault):
    project = store.projects.create("own page", signed="signature" in page)
    assert "No events yet" in admin.get(f"/admin/{project.key}/").text
    for n in range(6):
        post(admin, batch(project, events(n), id=f"load-{n}", **page))
    faults = re.findall('<p class="fault">(.*?)</p>', admin.get(f"/admin/{project.key}/").text)
    assert [fault in each for each in faults] == [True] * bool(fault)


@pytest.mark.parametrize("db", ["postgresql"], indirect=True)
def test_downloaded_labels_hold_every_item_and_every_answer_so_far(store, client, admin):
    project = host_job(store, 3, gold=4, gold_every=2)
    ann = Worker(client, project, "ann")
    while ann.answer("no") != "t2":
        pass
    text = admin.get(f"/admin/{project.key}/download/labels.csv").data.decode("utf-8-sig")
    rows = {row["task"]: row for row in csv.DictReader(io.StringIO(text))}
    labels = {task: row["label"] for task, row in rows.items()}
    assert labels == {"t1": "no", "t2": "no", "t3": ""} | {f"g{n + 1}": "yes" for n in range(4)}
    assert [rows["t3"][name] for name in ("answers", "content")] == ["0", "Text of t3"]


@only_sqlite
def test_a_projects_opinion_questions_judge_no_one(store, client, cli):
    questions = [Single(name=name, labels=["yes", "no"]) for name in ("label", "liked")]
    project = host_job(store, 40, questions=questions, answers_per_task=4)
    for name in "abcd":
        worker = Worker(client, project, name)
        while task := worker.task:
            worker.answer(truth, liked=(wrong if name == "d" else truth)(task))
    assert analyzed(store, project).workers.loc["d", "verdict"] != "keep"
    assert "no question 'like'" in cli("project", "update", "job", "--opinion", "like", fails=True)
    cli("project", "update", "job", "--opinion", "Liked")
    assert analyzed(store, store.projects.named("job")).workers.loc["d", "verdict"] == "keep"


@only_sqlite
def test_a_jobs_only_question_may_be_an_opinion(job, store, cli):
    cli("project", "update", "job", "--opinion", "label")
    assert analyzed(store, store.projects.named("job")).workers["accuracy"].isna().all()


def test_the_serving_process_loads_no_data_library():
    code = "import sys, crowdtell.dashboard; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@only_sqlite
@pytest.mark.parametrize(
    ("limits", "shown"),
    [({"cap": 7}, "under a cap of 7"), ({"budget": 9, "cap": 7}, "of 7 answers bought")],
)
def test_the_overview_shows_the_limit_that_holds(store, admin, limits, shown):
    assert shown in admin.get(f"/admin/{host_job(store, **limits).key}/").text


@only_sqlite
def test_the_overview_shows_machines_where_there_are_some(create, store, client, admin, refit):
    rows = [f"t{n},Some text,{truth(f't{n}')}" for n in range(1, 6)]
    with_machine = create("\n".join(["task,text,machine_bot", *rows]), 'labels = ["yes", "no"]')
    for project in (with_machine, host_job(store, name="people only")):
        Worker(client, project, "ann").answer_all(truth)
        refit(project)
        page = admin.get(f"/admin/{project.key}/").text
        assert ("<h2>Machines</h2>" in page) == (project is with_machine)


@only_sqlite
def test_the_overview_says_that_answers_without_a_look_are_bought_again(
    store, client, admin, refit
):
    project = host_job(store, 4, answers_per_task=3)
    for name in ["a", "b", "lazy"] * 4:
        send(client, project, name, look=name != "lazy")
    refit(project)
    assert "4 answers came without a look" in admin.get(f"/admin/{project.key}/").text
    for _ in range(4):
        send(client, project, "c", look=True)
    assert "came without a look" not in admin.get(f"/admin/{project.key}/").text


@only_sqlite
def test_the_overview_warns_of_guesses_above_its_figures(store, admin, refit):
    project, rng = store.projects.create("guessed"), random.Random(0)
    for name, task in product("abcdef", range(60)):
        events = answer(f"t{task}", rng.choice(["yes", "no"]))
        add(store, project, batch(project, events, worker=name, id=f"{name}{task}"))
    refit(project)
    page = admin.get(f"/admin/{project.key}/").text
    assert "no more than chance" in find('id="faults"(.*?)id="cards"', page)
    assert "probably right" not in page
