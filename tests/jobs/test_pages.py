import re
from functools import partial

import pytest
from sqlalchemy import func, select

from crowdtell.collector import create_app
from crowdtell.collector.hosted.job import Job
from crowdtell.collector.hosted.setup import Item, host
from crowdtell.collector.hosted.tables import participants
from crowdtell.schema.kinds import Multi, Single

from ..collector.helpers import only_sqlite
from .helpers import Worker, find, host_job, pool_of

pytestmark = only_sqlite


def test_consent_instructions_and_practice_come_first_and_only_once(store, client):
    project = host_job(store, practice=2, consent="May we?", instructions="Read:\n- one\n- two")
    ann = Worker(client, project, "ann")
    assert ann.step == "consent"
    ann.post(ct_step=3, label="yes")
    ann.go_on()
    assert '<li dir="auto">two</li>' in ann.look()
    ann.go_on()
    assert "Because it says so" not in ann.look()
    wrong = ann.go_on(label="no")
    assert "The answer is <b>yes</b>" in wrong
    assert "Because it says so" in wrong
    assert "That is right" in ann.go_on(label="yes")
    assert ann.answer_all() == ["t1", "t2", "t3"]
    assert len(list(store.answers(project))) == 3


def test_nothing_is_kept_of_a_worker_who_declines(store, client):
    ann = Worker(client, host_job(store, consent="May we?"), "ann")
    assert "crowdtell.js" not in ann.look()
    assert "Nothing about you was kept" in ann.go_on(ct_action="decline")
    with store.read() as connection:
        assert not connection.scalar(select(func.count()).select_from(participants))


def test_a_gold_task_looks_like_any_other(store, client):
    project = host_job(store, tasks=4, gold=1, gold_every=2)
    ann, pages = Worker(client, project, "ann"), {}
    while task := ann.task:
        page = ann.look().replace(f"Text of {task}", "Some text").replace(f'"{task}"', '"id"')
        pages[task] = page.partition("<main")[2]
        ann.answer()
    assert "g1" in pages
    assert len(set(pages.values())) == 1


def test_content_on_press_is_only_for_the_worker_who_holds_the_task(store, client):
    project = host_job(store, content_on_press=True)
    ann = Worker(client, project, "ann")
    assert "Text of t1" not in ann.look()
    source = "/work/" + find('data-source="(.*?)"', ann.look())
    assert client.get(source).json == {"text": "Text of t1", "image": "", "audio": ""}
    assert client.get(source.replace("ann", "bob")).status_code == 404
    assert client.get(source.replace("=t1", "=t2")).status_code == 404
    assert "Text of" not in Worker(client, project, "ann", ct_preview="").look()


def test_several_questions_are_answered_together(store, client):
    questions = [
        Single(name="mood", labels=["good", "bad"]),
        Multi(name="topics", labels=["food", "price"]),
    ]
    project = host_job(store, questions=questions)
    ann = Worker(client, project, "ann")
    for wrong in ({}, {"mood": "fine"}, {"mood": ["good", "bad"]}, {"mood": "bad", "topics": "x"}):
        assert ann.post(ct_task=ann.task, **wrong).status_code == 400
    ann.answer(mood="good", topics=["price", "food"])
    ann.answer(mood="bad")
    labels = [row.label for row in store.answers(project)]
    assert labels == ["good", ["food", "price"], "bad", []]


def test_users_text_stays_text(store, client):
    text = '"><script>alert(1)</script>'
    question = Single(prompt=text, labels=[text, "b"])
    job = Job(questions=[question], title=text, instructions=text, completion_code=text)
    project = store.projects.create("job", partial(host, job=job, given=[Item(text, text, text)]))
    ann = Worker(client, project, text)
    pages = [ann.look(), ann.go_on(), ann.look()]
    assert ann.answer(text) == text
    assert not any("<script>" in page for page in [*pages, ann.look()])


@pytest.mark.parametrize(
    "query", ["ct_preview", "worker=kim?ct_preview", "assignmentId=ASSIGNMENT_ID_NOT_AVAILABLE"]
)
def test_a_preview_walks_the_pages_and_assigns_nothing(store, client, query):
    project = host_job(store, tasks=1, practice=1, consent="May we?")
    url = f"/work/{project.key}?{query}"
    forms = [{"ct_step": 0}, {"ct_step": 1, "ct_practice": "", "label": "no"}, {"ct_step": 1}]
    pages = [client.get(url), *(client.post(url, data=form) for form in [*forms, {"ct_step": 2}])]
    steps = [find('data-step="(.*?)"', page.text) for page in pages]
    assert steps == ["consent", "practice", "feedback", "task", "previewed"]
    assert pool_of(store, project).held == 0


def test_a_signed_project_takes_only_signed_links(store, client):
    project = store.projects.update(host_job(store), signed=True)
    for query in ("", "worker=ann", "ct_preview", f"worker=bob&ct_sig={project.sign('ann')}"):
        assert client.get(f"/work/{project.key}?{query}").status_code == 403
    assert Worker(client, project, "ann", ct_sig=project.sign("ann")).answer() == "t1"


def test_a_platforms_own_parameters_name_the_worker_and_are_kept(store, client):
    project = host_job(store)
    query = "PROLIFIC_PID=5f3&STUDY_ID=s1"
    client.get(f"/work/{project.key}?{query}")
    reply = client.post(f"/work/{project.key}?{query}", data={"ct_task": "t1", "label": "no"})
    assert reply.location == f"{project.key}?{query}"
    assert [row.worker for row in store.answers(project)] == ["5f3"]


def test_each_worker_has_their_own_code_which_the_requester_can_check(store, client, cli):
    project = host_job(store, tasks=1)
    workers = [Worker(client, project, name) for name in ("=ann", "bob")]
    codes = [worker.answer() and find('"code">(.*?)<', worker.look()) for worker in workers]
    rows = [line.split(",")[:3] for line in cli("project", "payments", "job").splitlines()[1:]]
    assert rows == [["'=ann", "1", codes[0]], ["bob", "1", codes[1]]]
    assert codes[0] != codes[1]


def test_numbered_instructions_keep_their_lines(store, client):
    project = host_job(store, instructions="Do this\nnow:\n1. Look\n2) Choose")
    assert "Do this now: <br>1. Look <br>2) Choose</p>" in Worker(client, project, "ann").look()


def test_every_link_is_relative_so_that_any_prefix_works(store, client):
    project = host_job(store, content_on_press=True)
    page = Worker(client, project, "ann").look()
    links = re.findall('(?:href|src|action|data-source)="(?!data:)(.*?)"', page)
    assert len(links) > 5
    assert not any(link.startswith(("/", "http")) for link in links)


def test_the_pages_share_the_collectors_rate_limit(store):
    link, client = f"/work/{host_job(store).key}", create_app(store, rate=1).test_client()
    sender = {"X-Forwarded-For": "203.0.113.7"}
    assert {client.get(link, headers=sender).status_code for _ in range(40)} == {200, 429}


@pytest.mark.parametrize("name", ["", "{{%PROLIFIC_PID%}}", "undefined"])
def test_people_never_share_an_id_that_was_left_unfilled(store, client, name):
    assert Worker(client, host_job(store), name).step == "welcome"
