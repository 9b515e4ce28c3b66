import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crowdtell.schema import InputError
from crowdtell.simulator import simulate
from crowdtell.simulator.kinds import KINDS
from crowdtell.simulator.loading import PERSONAS


def graded(crowd):
    answers = crowd.answers.join(crowd.workers["persona"], on="worker")
    return answers.assign(right=answers["label"] == answers["task"].map(crowd.truth))


@pytest.fixture(scope="module")
def everyone():
    crowd = simulate(mix=list(PERSONAS), workers=180, answers_per_worker=200, answers_per_task=12)
    return dict(list(graded(crowd).groupby("persona")))


def test_a_seed_fixes_the_crowd_whatever_is_read_first():
    first, second = simulate(seed=3), simulate(seed=3)
    second.ask(second.workers.index[:2], second.truth.index[:2])
    pd.testing.assert_frame_equal(first.answers, second.answers)
    pd.testing.assert_frame_equal(first.workers, second.workers)
    assert not first.answers["label"].equals(simulate(seed=4).answers["label"])


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.integers(1, 60), st.integers(1, 40), st.integers(1, 8), st.sampled_from(list(KINDS)))
def test_every_task_gets_its_answers_from_different_workers(tasks, workers, each, kind):
    workers = min(max(workers, each), tasks * each)
    answers = simulate(tasks=tasks, workers=workers, answers_per_task=each, kind=kind).answers
    assert answers.groupby("task")["worker"].nunique().tolist() == [each] * tasks
    assert (len(answers), answers["worker"].nunique()) == (tasks * each, workers)


def test_a_shorter_job_keeps_its_people_and_mixes_them_well():
    short = simulate("paper", answers_per_worker=10, answers_per_task=2)
    assert short.workers["persona"].equals(simulate("paper").workers["persona"])
    assert set(short.answers["worker"].value_counts()) == {10}
    partners = short.answers.groupby("task")["worker"].agg(frozenset)
    assert partners.nunique() > 0.95 * len(partners)


def test_workload_is_heavy_tailed_and_some_leave_early():
    loads = simulate(tasks=5000, workers=200).workers["answers"]
    assert loads.max() > 5 * loads.median()
    assert (loads < 30).mean() == pytest.approx(0.1, abs=0.02)


@pytest.mark.parametrize("kind", ["single", "multi"])
def test_true_accuracy_is_what_many_answers_show(kind):
    crowd = simulate(kind=kind, workers=18, answers_per_worker=1500, mix=list(PERSONAS))
    shown = graded(crowd).groupby("worker")["right"].mean()
    assert (shown - crowd.workers["accuracy"]).abs().max() < 0.05


def test_workers_err_together_on_hard_tasks():
    crowd = simulate(mix=["careful"], tasks=1500, answers_per_task=10)
    answers = graded(crowd)
    errors = (~answers["right"]).groupby(answers["task"]).sum()
    assert errors.var() > 1.5 * errors.mean() * (1 - errors.mean() / 10)
    assert errors.corr(crowd.tasks["difficulty"]) > 0.5


def test_longer_tasks_take_readers_longer(everyone):
    def link(persona):
        return everyone[persona]["chars"].corr(everyone[persona]["view_seconds"], "spearman")

    assert link("careful") > 0.3
    assert abs(link("scripted")) < 0.1


def test_personas_overlap_in_time_but_not_in_accuracy(everyone):
    experts, spammers = (
        everyone[name].groupby("worker")[["view_seconds", "right"]].mean()
        for name in ("expert", "spammer")
    )
    assert spammers["view_seconds"].max() > experts["view_seconds"].median()
    assert spammers["view_seconds"].min() < experts["view_seconds"].min()
    assert spammers["right"].quantile(0.9) < experts["right"].min()


def test_times_are_heavy_tailed_and_more_so_when_distracted(everyone):
    seconds = everyone["careful"]["seconds"]
    assert seconds.max() > 10 * seconds.median()
    away = {name: (answers["away_seconds"] > 0).mean() for name, answers in everyone.items()}
    assert away["distracted"] > 4 * away["careful"]


def test_a_misunderstanding_is_earnest_and_consistent(everyone):
    answers = everyone["misunderstanding"]
    wrong = answers[~answers["right"]].groupby("worker")["label"]
    assert wrong.agg(lambda labels: labels.value_counts(normalize=True).max()).median() > 0.75
    assert answers["view_seconds"].median() > everyone["careful"]["view_seconds"].median()


def test_tiring_workers_start_well(everyone):
    answers = everyone["tiring"]
    turn = answers.groupby("worker").cumcount()
    assert answers["right"][turn < 10].mean() > answers["right"][turn > 100].mean() + 0.15


def test_colluders_agree_far_beyond_their_accuracy(everyone):
    answers = everyone["colluding"]
    pairs = answers.merge(answers, on="task").query("worker_x < worker_y")
    assert (pairs["label_x"] == pairs["label_y"]).mean() > 0.85
    assert answers["right"].mean() < 0.5


def test_scripts_keep_a_steady_beat_and_often_say_what_they_are(everyone):
    answers = everyone["scripted"]
    submitting = np.log(answers["seconds"] - answers["answer_seconds"])
    assert submitting.groupby(answers["worker"]).std().max() < 0.05
    assert 0.5 < answers["automated"].mean() < 0.9
    assert not everyone["careful"]["automated"].any()


def test_with_no_button_views_are_missing_rather_than_zero():
    assert simulate(variant="none").answers[["views", "view_seconds"]].isna().all().all()


def test_a_worker_can_be_asked_any_task():
    crowd = simulate()
    worst = crowd.workers["accuracy"].idxmin()
    answers = crowd.ask([worst] * 400, crowd.truth.index)
    right = (answers["label"].to_numpy() == crowd.truth.to_numpy()).mean()
    assert right == pytest.approx(crowd.workers.loc[worst, "accuracy"], abs=0.1)
    with pytest.raises(InputError, match="no task 'absent'"):
        crowd.ask([worst], ["absent"])
