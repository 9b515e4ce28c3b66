import random
from collections import Counter

import pandas as pd
import pytest

from crowdtell.collector.hosted.pool.pool import LAG_SECONDS
from crowdtell.estimators import MajorityVote, analyze
from crowdtell.estimators.spending import worth_another_answer
from crowdtell.planning.replay import Replay
from crowdtell.simulator import simulate

from ..collector.helpers import only_sqlite
from .helpers import Worker, analyzed, host_job, pool_of, truth, wrong


def work(store, client, project, refit, label=truth, workers=6):
    """Workers take turns until the job is complete, with a refit every few rounds."""
    crowd = [Worker(client, project, f"w{n}") for n in range(workers)]
    for _ in range(40):
        for worker in crowd * 4:
            worker.answer(label)
        refit(project)
        if pool_of(store, project).complete:
            return Counter(row.task for row in store.answers(project))
    raise AssertionError("the job never ended")


def coin_on(hard):
    rng = random.Random(0)
    turns = {task: rng.random() < 0.5 for task in hard}

    def label(task):
        if task not in hard:
            return truth(task)
        turns[task] = not turns[task]
        return truth(task) if turns[task] else wrong(task)

    return label


def test_finished_tasks_leave_the_pool_and_uncertain_ones_get_more(store, client, refit):
    project = host_job(store, 30, target_confidence=0.9, answers_per_task=5, max_answers=5)
    hard = {"t4", "t11", "t25"}
    counts = work(store, client, project, refit, coin_on(hard))
    assert len(counts) == 30
    assert min(counts[task] for task in hard) >= 3
    assert sum(counts[task] for task in counts.keys() - hard) < 27 * 2.5
    labels = analyzed(store, project).labels
    assert ((labels["confidence"] >= 0.9) | (labels["answers"] >= 4)).all()


@only_sqlite
@pytest.mark.parametrize("budget", [30, 45])
def test_a_budget_is_never_passed_and_reaches_every_task(store, client, refit, budget):
    project = host_job(store, 30, gold=5, gold_every=3, budget=budget)
    counts = work(store, client, project, refit)
    assert counts.total() == budget
    assert sum(task[0] == "t" for task in counts) == 30


@only_sqlite
def test_a_new_worker_starts_on_tasks_that_others_have_answered(store, client):
    project = host_job(store, 100, target_confidence=0.9)
    ann, bob = Worker(client, project, "ann"), Worker(client, project, "bob")
    earlier = {ann.answer() for _ in range(30)}
    assert {bob.answer() for _ in range(10)} <= earlier


@only_sqlite
def test_a_job_goes_on_at_its_fixed_number_when_the_model_lags(store, client, later):
    project = host_job(store, 12, target_confidence=0.9, answers_per_task=3)
    crowd = [Worker(client, project, name) for name in "abcde"]
    crowd[0].answer_all()
    assert crowd[0].step == "waiting"
    later(LAG_SECONDS + 1)
    assert [len(worker.answer_all()) for worker in crowd] == [0, 12, 12, 0, 0]
    assert crowd[0].step == "finished"
    assert set(Counter(row.task for row in store.answers(project)).values()) == {3}


def votes(**tasks):
    """Thirty tasks on which the regulars a to j agree, and these, as in `split="a:x b:y"`."""
    rows = [(f"easy{n}", worker, "xy"[n % 2]) for n in range(30) for worker in "abcdefghij"]
    rows += [(task, *vote.split(":")) for task, given in tasks.items() for vote in given.split()]
    return pd.DataFrame(rows, columns=["task", "worker", "label"])


def test_an_answer_goes_first_where_it_can_change_the_label():
    result = analyze(
        votes(
            stranger="z:x",
            tie="a:x b:y",
            close="a:x b:y c:x d:y e:x",
            regular="f:x",
            decided="a:x b:x c:x d:x",
            hopeless="a:x b:y c:x d:y e:x f:y g:x h:y i:x j:y",
        )
    )
    order = list(worth_another_answer(result, target=None).index)
    assert order[:2] == ["stranger", "tie"]
    assert set(order[2:]) == {"close", "regular"}
    # However low the bar, one answer from someone unchecked does not finish a task.
    assert list(worth_another_answer(result, 0.51, min_priority=0.4).index) == ["stranger"]


def test_a_task_is_worth_an_answer_if_any_of_its_questions_is():
    single = votes(first="a:x b:y", second="a:x b:x c:x d:x", both="a:x b:y")
    multi = votes(first="a:x b:x c:x d:x", second="a:x b:y", both="a:x b:y")
    multi["label"] = multi["label"].map(list)
    answers = pd.concat([single.assign(question="one"), multi.assign(question="many")])
    assert sorted(worth_another_answer(analyze(answers)).index) == ["both", "first", "second"]


def test_adaptive_spending_beats_a_larger_fixed_number_and_stays_calibrated():
    crowd = simulate("demo", seed=5, tasks=4000, workers=100, answers_per_task=8)
    replay = Replay(crowd.answers)
    *_, result = replay.adaptive(budget=10_000, step=0.25)
    right = result.labels["label"] == crowd.truth
    assert len(result.answers) == 10_000
    assert (
        right.mean() > (MajorityVote().fit_predict(replay.fixed(3)) == crowd.truth).mean() + 0.015
    )
    assert result.labels["confidence"].mean() == pytest.approx(right.mean(), abs=0.06)


@only_sqlite
def test_plan_follows_its_pilot(cli, tmp_path):
    best = {}
    for name, difficulty in (("easy", -1), ("hard", 2)):
        pilot = simulate("demo", tasks=150, workers=15, answers_per_task=3, difficulty=difficulty)
        pilot.answers.to_csv("pilot.csv", index=False)
        options = ["--tasks=2000", "--workers=4", "--pay=0.05", "--accuracy=0.8", f"--out={name}"]
        assert "To reach 80%" in cli("plan", "pilot.csv", *options)
        curves = pd.read_csv(tmp_path / name / "plan.csv", index_col=0)
        assert (curves.loc[4] > curves.loc[1]).all()
        assert "cost, at 0.05 an answer" in (tmp_path / name / "plan.svg").read_text("utf-8")
        best[name] = curves.loc[3].max()
    assert best["easy"] > best["hard"] + 0.05


def test_which_lone_answers_are_checked_does_not_depend_on_what_they_say():
    lone = {f"lone{n}": f"a:{'xy'[n % 2]}" for n in range(10)}
    answers = votes(**lone, rare="a:z")
    priority = worth_another_answer(analyze(answers), target=None)["priority"]
    assert priority[[*lone, "rare"]].nunique() == 1
