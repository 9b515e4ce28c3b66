"""A project's ratings are analyzed, bought and shown as ratings."""

import random
import re

from crowdtell.schema.kinds import Rating, Single

from ..collector.helpers import add, answer, batch, only_sqlite
from .helpers import Worker, analyzed, host_job, pool_of

pytestmark = only_sqlite
HEAT = ["icy", "cool", "mild", "warm", "hot"]


def rate(points, seed):
    rng = random.Random(seed)
    return lambda task: points[min(max(int(task[1:]) % 5 + rng.choice([-1, 0, 0, 1]), 0), 4)]


def own_page(store, label_by, tasks=60):
    project = store.projects.create("own page")
    for worker in range(6):
        label = label_by(worker)
        events = [e for n in range(tasks) for e in answer(f"t{n}", label(f"t{n}"), 4 * n, 4000 * n)]
        add(store, project, batch(project, events, worker=f"w{worker}", id=f"load-{worker}"))
    return project


def test_a_hosted_scale_keeps_its_order_and_its_own_terms(store, client, admin, refit):
    project = host_job(store, 10, questions=[Rating(labels=HEAT)], answers_per_task=4)
    for name in "abcd":
        Worker(client, project, name).answer_all(rate(HEAT, name))
    scores = analyzed(store, project).labels["score"]
    assert 1 <= scores["t5"] < scores["t2"] < scores["t4"] <= 5
    refit(project)
    pages = [admin.get(f"/admin/{project.key}/{page}").text for page in ("", "workers", "audit")]
    assert "How raters use the scale" in pages[0]
    assert "is the typical error" in pages[2]
    assert not re.search("probably right|>Accuracy|crowd confuses", "".join(pages))


def test_a_scale_beside_a_choice_applies_to_its_own_question(store, client):
    questions = [Single(labels=["yes", "no"]), Rating(name="heat", labels=HEAT)]
    project = host_job(store, 5, questions=questions)
    for name in "abc":
        worker = Worker(client, project, name)
        while task := worker.task:
            worker.answer("yes", heat=HEAT[int(task[1:]) - 1])
    scores = analyzed(store, project).labels["score"].unstack()
    assert scores["heat"].is_monotonic_increasing
    assert scores["label"].isna().all()


def test_answers_are_bought_until_the_interval_is_narrow(store, client, refit):
    spent = []
    for width in (3.5, 1.0):
        settings = {"questions": [Rating(labels=HEAT)], "target_width": width, "max_answers": 6}
        project = host_job(store, 10, name=f"within {width}", **settings)
        for name in "abcdef":
            Worker(client, project, name).answer_all(rate(HEAT, name))
            refit(project)
        spent.append(pool_of(store, project).spent)
    assert spent[0] + 10 <= spent[1]


def test_radio_buttons_on_an_own_page_are_recognized_as_a_scale(store, admin, refit, cli):
    agree = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
    project = own_page(store, lambda worker: rate(agree, worker))
    result = analyzed(store, project)
    assert result.labels["score"].between(1, 5).all()
    assert any("as ratings" in note for note in result.notes)
    refit(project)
    audit = admin.get(f"/admin/{project.key}/audit").text
    assert re.findall('name="label" value="(.*?)"', audit) == agree
    assert "probably right" in cli("analyze", "--project=own page", "--kind=single")


def test_other_radio_buttons_stay_choices_however_wordy(store):
    def label_by(worker):
        return lambda task: f"The sentence that option {worker} of the task {task} happens to show."

    assert "score" not in analyzed(store, own_page(store, label_by)).labels


def test_the_audit_of_an_own_page_lists_the_tasks_to_look_up(store, admin, refit):
    project = own_page(store, lambda _: lambda task: "yes" if int(task[1:]) % 2 else "no")
    refit(project)
    page = admin.get(f"/admin/{project.key}/audit").text
    listed = re.search("<pre>(.*?)</pre>", page, re.DOTALL)[1].split()
    assert f"<b>Task <bdi>{listed[0]}</bdi>" in page
    assert f"{len(listed)} to go" in page
