from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import select

from crowdtell.collector import Store, create_app
from crowdtell.collector.hosted.pool import Pool
from crowdtell.collector.hosted.tables import assignments
from crowdtell.collector.store.backup import backup
from crowdtell.schema.events import Answer
from crowdtell.schema.kinds import Multi, Single

from ..collector.helpers import answer, batch, only_sqlite, post
from .helpers import Worker, host_job, pool_of


def paid(cli):
    rows = (line.split(",") for line in cli("project", "payments", "job").splitlines()[1:])
    return {worker: int(tasks) for worker, tasks, *_ in rows}


def test_concurrent_workers_on_two_collectors_give_each_task_exactly_its_answers(db, store, client):
    project = host_job(store, tasks=15, answers_per_task=3)
    with Store(db) as second, ThreadPoolExecutor(8) as threads:
        apps = client.application, create_app(second)
        crowd = [Worker(apps[n % 2].test_client(), project, f"w{n}") for n in range(8)]
        done = list(threads.map(Worker.answer_all, crowd))
    assert all(len(tasks) == len(set(tasks)) for tasks in done)
    assert Counter(task for tasks in done for task in tasks) == {f"t{n + 1}": 3 for n in range(15)}
    assert len(list(store.answers(project))) == 45
    assert pool_of(store, project).complete


def test_no_more_assignments_are_out_than_a_task_needs(store, client):
    project = host_job(store, tasks=2, answers_per_task=2)
    held = [Worker(client, project, f"w{n}").task for n in range(5)]
    assert held == ["t1", "t1", "t2", "t2", None]


def test_one_worker_in_many_tabs_holds_one_task(store, client):
    project = host_job(store)
    tabs = [Worker(client.application.test_client(), project, "ann") for _ in range(6)]
    with ThreadPoolExecutor(6) as threads:
        assert set(threads.map(lambda tab: tab.task, tabs)) == {"t1"}
    assert pool_of(store, project).held == 1


def test_an_abandoned_task_returns_and_its_late_answer_is_kept_and_paid(store, client, cli, later):
    project = host_job(store, tasks=1, answers_per_task=1, minutes_per_task=5)
    ann, bob = Worker(client, project, "ann"), Worker(client, project, "bob")
    assert (ann.task, bob.task) == ("t1", None)
    later(301)
    assert bob.answer() == "t1"
    post(client, batch(project, answer("t1", "no"), worker="ann"))
    assert {row.worker: row.label for row in store.answers(project)} == {
        "ann": "no",
        "bob": "yes",
    }
    assert paid(cli) == {"ann": 1, "bob": 1}
    assert pool_of(store, project).held == 0


@only_sqlite
def test_a_worker_who_stops_resumes_their_task_unless_another_took_it(store, client):
    project = host_job(store, tasks=2, answers_per_task=1)
    ann, bob = Worker(client, project, "ann"), Worker(client, project, "bob")
    assert ann.task == "t1"
    assert "Stopped for now" in ann.post(ct_action="stop").text
    assert ann.task == "t1"
    ann.post(ct_action="stop")
    assert (bob.task, ann.task) == ("t1", "t2")


@only_sqlite
def test_an_answer_sent_by_both_snippet_and_form_counts_once(store, client, cli):
    project = host_job(store)
    ann = Worker(client, project, "ann")
    post(client, batch(project, answer(ann.task), worker="ann"))
    for _ in range(2):
        ann.post(ct_task="t1", label="yes")
    (row,) = store.answers(project)
    assert (row.views, row.repeats) == (1, 0)
    assert paid(cli) == {"ann": 1}


@only_sqlite
def test_an_answer_that_was_never_assigned_is_not_kept_or_paid(store, client, cli):
    project = host_job(store)
    ann = Worker(client, project, "ann")
    assert ann.post(ct_task="t2", label="yes").status_code == 409
    post(client, batch(project, answer("t2"), worker="ann"))
    post(client, batch(project, answer("t3"), worker="ann", id="trial", preview=True))
    assert (list(store.answers(project)), pool_of(store, project).received) == ([], 0)
    assert ann.answer_all() == ["t1", "t2", "t3"]
    assert paid(cli) == {"ann": 3}


@only_sqlite
def test_an_item_stops_once_workers_agree_that_it_is_not_displayed(store, client):
    project = host_job(store, tasks=2, answers_per_task=3)
    a, b, c, d = (Worker(client, project, name) for name in "abcd")
    assert [a.answer(ct_action="report"), b.answer(ct_action="report")] == ["t1", "t1"]
    # One report alone stops nothing, and does not take an answer's place.
    assert a.answer(ct_action="report") == "t2"
    assert [worker.answer_all() for worker in (b, c, d)] == [["t2"]] * 3
    pool = pool_of(store, project)
    assert (pool.undisplayed, pool.finished, pool.complete) == (1, 1, True)


@only_sqlite
def test_gold_is_mixed_in_at_its_rate_and_only_while_there_is_work(store, client):
    project = host_job(store, tasks=20, gold=10, gold_every=5, answers_per_task=4)
    done = [Worker(client, project, name).answer_all() for name in "abcde"]
    places = [[n for n, task in enumerate(tasks[:20]) if task[0] == "g"] for tasks in done[:4]]
    assert all([n // 5 for n in own] == [0, 1, 2, 3] for own in places)
    assert len({tuple(own) for own in places}) > 1
    assert done[4] == []


@only_sqlite
def test_a_worker_gets_no_more_than_their_quota(store, client):
    project = host_job(store, tasks=5, tasks_per_worker=2, completion_code="DONE42")
    ann = Worker(client, project, "ann")
    assert "DONE42" not in ann.look() + ann.post(ct_action="stop").text
    assert ann.answer_all() == ["t1", "t2"]
    assert "DONE42" in ann.look()


def test_erasing_a_worker_reopens_their_tasks_and_shuts_them_out(store, client, cli):
    project = host_job(store, tasks=2, answers_per_task=1)
    ann = Worker(client, project, "ann")
    assert (ann.answer(), ann.task) == ("t1", "t2")
    store.erase("ann", [project])
    assert client.get(ann.url).status_code == 410
    assert Worker(client, project, "bob").answer_all() == ["t1", "t2"]
    assert paid(cli) == {"bob": 2}


def test_a_job_goes_on_from_its_backup(store, client, tmp_path):
    project = host_job(store, answers_per_task=1)
    Worker(client, project, "ann").answer()
    backup(store, tmp_path / "copy.db")
    with Store(tmp_path / "copy.db") as copy:
        assert Worker(create_app(copy).test_client(), project, "bob").answer_all() == ["t2", "t3"]


@only_sqlite
def test_counts_stay_exact_whatever_workers_do(store, client, later):
    names = (f"job-{n}" for n in range(10**6))
    limits = [{}, {"budget": 7}, {"cap": 7}, {"tasks_per_worker": 3}]
    moves = st.tuples(
        st.sampled_from("abcd"), st.sampled_from(["look", "answer", "report", "stop", "wait"])
    )

    @settings(max_examples=20, derandomize=True, deadline=None, database=None)
    @given(st.lists(moves, min_size=10, max_size=25), st.sampled_from(limits))
    def check(moves, limit):
        project = host_job(store, 4, 1, name=next(names), answers_per_task=2, **limit)
        for name, move in moves:
            worker = Worker(client, project, name)
            if move == "wait":
                later(601)
            elif move == "stop":
                worker.post(ct_action="stop")
            else:
                worker.look() if move == "look" else worker.answer(ct_action=move)
        with store.write() as connection:
            pool = Pool.of(connection, project.id)
            kept = pool.places(), pool.held, pool.finished, pool.undisplayed, pool.untouched
            pool.recount()
            assert kept == (
                pool.places(),
                pool.held,
                pool.finished,
                pool.undisplayed,
                pool.untouched,
            )
            own = select(assignments.c.outcome).where(assignments.c.project_id == project.id)
            assert pool.spent == sum(map(bool, connection.scalars(own)))
        assert all(p.answers + p.held <= 2 for p in kept[0].values() if p.role == "task")
        assert pool.unspent >= 0

    check()


@only_sqlite
def test_an_answer_that_the_page_did_not_offer_is_neither_kept_nor_paid(store, client, cli):
    questions = [
        Single(name="mood", labels=["yes", "no"]),
        Multi(name="topics", labels=["a", "b"]),
    ]
    project = host_job(store, questions=questions)
    mood, topics = ("mood", "single", "yes"), ("topics", "multi", ["b", "a"])

    def rejected(task, *answers):
        submit = {"type": "submit", "seq": 0, "t": 1, "task": task}
        submit["answers"] = [
            dict(zip(Answer.__struct_fields__[:3], a, strict=True)) for a in answers
        ]
        return len(post(client, batch(project, [submit], worker="ann")).json["rejected"])

    task = Worker(client, project, "ann").task
    for forged in [
        [("mood", "single", "maybe"), topics],
        [("mood", "single", ["yes"]), topics],
        [("mood", "text", "yes"), topics],
        [("mood", "single", "not displayed"), topics],
        [mood, ("topics", "multi", ["a", "c"])],
        [mood, ("topics", "multi", "a")],
        [mood, topics, ("more", "single", "yes")],
        [mood, mood, topics],
        [mood],
    ]:
        assert rejected(task, *forged) == 1, forged
    assert rejected("no such task", mood, topics) == 1
    assert (paid(cli), list(store.answers(project))) == ({"ann": 0}, [])
    assert rejected(task, mood, topics) == 0
    assert paid(cli) == {"ann": 1}
