import numpy as np
import pandas as pd
import pytest

from crowdtell.estimators import worker_features
from crowdtell.estimators.intervention.targets import lowest, measure_accuracy
from crowdtell.estimators.job import Job
from crowdtell.estimators.preparation import prepare
from crowdtell.schema import InputError

ANSWERS = pd.DataFrame(
    {
        "task": [1, 2],
        "worker": "ann",
        "label": "yes",
        "seconds": [10, 2],
        "answer_seconds": [8, 1],
        "changes": [1, 0],
        "views": [2, 0],
        "view_seconds": [6, 0],
        "chars": [100, 50],
    }
)


def agreement(answers, gold=None, trusted=None):
    return measure_accuracy(Job(prepare(answers, gold)), gold is not None, trusted)


def votes(**labels):
    rows = [(t, worker, x) for worker, given in labels.items() for t, x in enumerate(given)]
    return pd.DataFrame(rows, columns=["task", "worker", "label"])


@pytest.mark.parametrize(("name", "count"), [("baseline", 32), ("limited", 32), ("proposed", 68)])
def test_the_feature_sets_have_the_papers_sizes(name, count):
    assert worker_features(ANSWERS, name).shape == (1, count)


def test_the_behaviors_are_b1_to_b11():
    ann = worker_features(ANSWERS).loc["ann"]
    assert ann.filter(regex="_max$").tolist() == pytest.approx(
        [10, 0.1, 8, 0.08, 1, 2, 6, 0.06, 3, 0.03, 0.6]
    )
    assert ann["seconds_per_view_min"] == ann["seconds_per_view_per_char_min"] == 0
    assert ann.iloc[:8].tolist() == [2, 12, 6, 6, 2, 10, 4, 1]


def test_entropy_bins_do_not_depend_on_the_worker():
    steady = ANSWERS.assign(worker="bo", seconds=[4.1, 4.9])
    features = worker_features(pd.concat([ANSWERS, steady]))
    assert features["seconds_entropy"].to_dict() == {"ann": 1, "bo": 0}


def test_a_missing_behavior_is_not_a_zero():
    lost = worker_features(ANSWERS.assign(views=[2, np.nan], view_seconds=[6, np.nan]))
    assert lost.loc["ann", "seconds_per_view_min"] == 3


def test_a_task_with_two_questions_counts_once():
    both = pd.concat([ANSWERS.assign(question="a"), ANSWERS.assign(question="b")])
    ann = worker_features(both).loc["ann"]
    assert ann[["tasks", "total_seconds", "changes_max"]].tolist() == [2, 12, 2]


def test_auto_takes_what_was_recorded_and_a_named_set_insists():
    timed = ANSWERS[["task", "worker", "label", "seconds"]]
    assert worker_features(timed, "auto").shape == (1, 8)
    with pytest.raises(InputError, match="need views, view_seconds"):
        worker_features(ANSWERS.drop(columns=["views", "view_seconds"]), "proposed")


def test_agreement_splits_ties_and_skips_tasks_that_one_worker_answered():
    measured = agreement(votes(ann="aab", bo="ab", cy="b"))
    assert measured["accuracy"].to_dict() == {"ann": 0.75, "bo": 0.75, "cy": 0}
    assert measured["checked"].to_dict() == {"ann": 2, "bo": 2, "cy": 1}


def test_gold_and_trusted_workers_overrule_the_majority():
    answers = votes(ann="aa", bo="ba", cy="ba")
    assert agreement(answers, pd.Series({0: "a"}))["accuracy"].tolist() == [1, 0, 0]
    assert agreement(answers, trusted=["ann"])["accuracy"].tolist() == [1, 0.5, 0.5]
    with pytest.raises(InputError, match="dee"):
        agreement(answers, trusted=["dee"])


def test_multi_select_answers_agree_as_sets():
    answers = votes(ann=[["a", "b"]], bo=[["b", "a"]], cy=[[]])
    assert agreement(answers)["accuracy"].tolist() == [1, 1, 0]


@pytest.mark.parametrize("gold", [None, pd.Series([1.2, 2.1, 2.9] * 10)])
def test_a_rater_who_uses_the_scale_higher_agrees_as_well_as_the_others(gold):
    usual = [1, 2, 3] * 10
    raters = {"ann": usual, "bo": usual, "cy": usual, "high": [3, 4, 5] * 10, "flat": [2] * 30}
    accuracy = agreement(votes(**raters).assign(kind="rating"), gold)["accuracy"]
    assert accuracy["high"] == accuracy["ann"] > accuracy["flat"]


def test_texts_agree_whatever_their_case_and_punctuation():
    answers = votes(ann=["The cat sat."], bo=["the cat sat"], cy=["The cat spat."])
    assert agreement(answers.assign(kind="text"))["accuracy"].tolist() == [1, 1, 0]


def test_machines_have_no_features():
    marked, named = ANSWERS.assign(worker="m", machine=True), ANSWERS.assign(worker="gpt-4o")
    untimed = pd.concat([marked, named]).assign(views=np.nan)
    assert list(worker_features(pd.concat([ANSWERS, untimed])).index) == ["ann"]


@pytest.mark.parametrize(("alpha", "count"), [(5, 12), (10, 25), (15, 38)])
def test_the_cut_gives_the_papers_counts(alpha, count):
    assert lowest(pd.Series(np.linspace(0, 1, 255)), alpha).sum() == count


def test_a_tie_at_the_top_does_not_make_everyone_low():
    assert lowest(pd.Series([0.5] + [1.0] * 49), 10).sum() == 1
    assert not lowest(pd.Series([1.0] * 50), 10).any()
