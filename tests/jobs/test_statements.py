"""What the dashboard and the report say of a project is what happened."""

import re

import pytest

from crowdtell.report.view import describe
from crowdtell.schema.kinds import Single

from ..collector.helpers import only_sqlite
from .helpers import Worker, analyzed, find, host_job, truth, wrong

pytestmark = only_sqlite


def test_the_workers_list_shows_who_was_sent_away(store, client, admin, refit):
    project = host_job(store, 5, exclude="manual")
    home, (ann, bob) = f"/admin/{project.key}", (Worker(client, project, n) for n in ("ann", "bob"))
    ann.answer(truth), bob.answer(truth)
    refit(project)

    def sent_away():
        return re.findall(r"(\w+)</bdi></a><br><small>sent away", admin.get(f"{home}/workers").text)

    admin.post(f"{home}/worker?worker=bob", data={"verdict": "exclude"})
    assert sent_away() == []  # he has yet to come back
    bob.answer(truth), bob.look()
    assert sent_away() == ["bob"]
    admin.post(f"{home}/worker?worker=bob", data={"verdict": "keep"})
    bob.look()
    assert sent_away() == []


def crowd_with_a_spammer(store, client, **settings):
    project = host_job(store, 60, answers_per_task=4, **settings)
    for name, label in {"a": truth, "b": truth, "c": truth, "spam": "yes"}.items():
        Worker(client, project, name).answer_all(label)
    return project


def test_the_audit_leads_with_its_measure_and_keeps_the_expectation(store, client, admin, refit):
    project = crowd_with_a_spammer(store, client, gold=6)
    page, expectations = f"/admin/{project.key}/audit", set()
    refit(project)
    for done in (1, 2, 3):
        task = find("<b>Task <bdi>(.*?)<", admin.get(page).text)
        admin.post(f"{page}?task={task}", data={"label": (truth if done == 1 else wrong)(task)})
        refit(project)
        text = admin.get(page).text
        assert f"<b>1 of {done}</b> right in your audit" in text
        assert re.search(r"90% interval \S+ to \S+\)", text)
        expectations.add(analyzed(store, project).summary["measured_accuracy"]["expected"])
    assert len(expectations) == 1


def test_an_opinion_takes_no_audit_label(store, client, admin, refit, cli):
    project = host_job(store)
    Worker(client, project, "a").answer_all(truth)
    refit(project)
    page = f"/admin/{project.key}/audit"
    admin.post(f"{page}?task=t1", data={"label": "no"})
    cli("project", "update", "job", "--opinion", "label")
    assert admin.post(f"{page}?task=t2", data={"label": "no"}).status_code == 409
    text = admin.get(page).text
    assert "not used: the question is taken as opinion" in text
    assert "Save the label" not in text
    assert admin.post(f"{page}?task=t1", data={"undo": ""}).status_code == 303


def test_the_methods_tell_your_verdicts_from_the_models(store, client, admin):
    project = crowd_with_a_spammer(store, client, gold=40, gold_every=30)
    modelled = analyzed(store, project).summary["verdicts"]
    for name in "ab":
        admin.post(f"/admin/{project.key}/worker?worker={name}", data={"verdict": "exclude"})
    result = analyzed(store, project)
    text = describe(result)["methods"]
    assert f"The model marked {modelled['exclude']} worker" in text
    assert f"We set 2 verdicts ourselves, which left {modelled['exclude'] + 2} workers for" in text
    used = result.answers["task"][result.answers["task"].str.startswith("g")].nunique()
    assert 0 < used < 40
    assert f"given {used} known labels" in text


def test_a_task_that_did_not_display_lowers_the_mean_over_judged_labels(store, client, cli):
    questions = [Single(name=name, labels=["yes", "no"]) for name in ("label", "liked")]
    project = host_job(store, 4, gold=9, gold_every=50, questions=questions, answers_per_task=3)
    for name in "abc":
        worker = Worker(client, project, name)
        while task := worker.task:
            worker.answer(truth, liked="yes", **{"ct_action": "report"} if task == "t1" else {})
    cli("project", "update", "job", "--opinion", "liked")
    result = analyzed(store, store.projects.named("job"))
    judged = result.labels.xs("label", level="question").query("answers > 0")
    assert judged.loc["t1", "label"] == "not displayed"
    right = judged["confidence"].drop("t1").sum()
    assert result.summary["expected_accuracy"] == pytest.approx(right / len(judged))
