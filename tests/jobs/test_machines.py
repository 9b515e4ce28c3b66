"""Hosted jobs whose items come with machines' answers."""

from collections import Counter

import pytest

from .helpers import Worker, analyzed, pool_of, truth, wrong

TASKS = [f"t{n}" for n in range(1, 161)]
HARD = set(TASKS[::5])
YES_OR_NO = 'labels = ["yes", "no"]\n'


def items(tasks=TASKS):
    """Two machines, which are right except that on a hard task one of them is not."""
    rows = ["task,text,machine_secretbot,gpt-4o"]
    for task in tasks:
        said = [truth(task), wrong(task) if task in HARD else truth(task)]
        rows.append(",".join([task, "Some text", *(said if int(task[1:]) % 4 < 2 else said[::-1])]))
    return "\n".join(rows)


def work(store, client, project, refit):
    crowd, order = [Worker(client, project, f"w{n}") for n in range(3)], []
    for _ in range(40):
        for worker in crowd * 5:
            assert "secretbot" not in worker.look()
            order += filter(None, [worker.answer(truth)])
        refit(project)
        if pool_of(store, project).complete:
            return list(dict.fromkeys(order))
    raise AssertionError("the job never ended")


def test_people_get_a_random_sample_and_then_the_doubtful_tasks(create, store, client, refit):
    project = create(items(), YES_OR_NO)
    answered = work(store, client, project, refit)
    assert max(int(task[1:]) for task in answered[:20]) > 80
    assert len(HARD - set(answered)) <= 3
    assert len(set(answered) - HARD) < 60
    result = analyzed(store, project)
    assert sum(result.labels["label"][task] == truth(task) for task in TASKS) >= 157
    assert list(result.machines.index) == ["gpt-4o", "secretbot"]
    assert list(result.workers.index) == ["w0", "w1", "w2"]


@pytest.mark.parametrize(
    ("toml", "header", "cells", "form"),
    [
        ('kind = "rating"\nlabels = [1, 2, 3]', "text,machine", "Some text,2", {"label": "2"}),
        ('kind = "pair"', "text_a,text_b,gpt-4o", "One,Two,tie", {"label": "tie"}),
        (
            '[[questions]]\nname = "a"\n' + YES_OR_NO + '[[questions]]\nname = "b"\n' + YES_OR_NO,
            "text,machine_x_a,machine_x_b",
            "Some text,yes,no",
            {"a": "yes", "b": "no"},
        ),
    ],
    ids=["rating", "pair", "two questions"],
)
def test_any_job_labels_and_shows_what_only_machines_answered(
    toml, header, cells, form, create, store, client, refit, admin
):
    project = create("\n".join([f"task,{header}", *(f"{x},{cells}" for x in TASKS[:9])]), toml)
    for _ in range(2):
        Worker(client, project, "ann").answer(**form)
    refit(project)
    result = analyzed(store, project)
    assert result.summary["tasks"] == 9
    assert result.machines["accuracy"].tolist() == [1]
    for page in ("", "/audit", "/workers"):
        assert admin.get(f"/admin/{project.key}{page}", follow_redirects=True).status_code == 200


def test_a_budget_may_be_less_than_one_answer_a_task(create, store, client, refit):
    project = create(items(), YES_OR_NO + "budget = 70")
    work(store, client, project, refit)
    assert len(list(store.answers(project))) == 70
    assert len(analyzed(store, project).labels) == len(TASKS)


def test_a_fixed_number_of_answers_is_bought_all_the_same(create, store, client, refit):
    project = create(items(TASKS[:8]), YES_OR_NO + "answers_per_task = 2")
    work(store, client, project, refit)
    assert set(Counter(row.task for row in store.answers(project)).values()) == {2}


def test_a_column_that_holds_no_answers_is_not_a_machine(create, store):
    project = create("text,machine_translation\nHallo,Hello\nJa,Yes\nTag,Day\n", YES_OR_NO)
    assert not pool_of(store, project).job.machines


def test_a_worker_cannot_escape_a_verdict_under_a_models_name(create, store, client):
    project = create(items(TASKS[:3]), YES_OR_NO)
    Worker(client, project, "claude-3-opus").answer()
    assert list(analyzed(store, project).workers.index) == ["claude-3-opus"]
