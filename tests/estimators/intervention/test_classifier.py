import json
import pickle

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from imblearn.over_sampling import SMOTE
from sklearn.base import clone
from sklearn.metrics import roc_auc_score

from crowdtell.cli import main
from crowdtell.estimators import BehaviorClassifier, worker_features
from crowdtell.estimators.intervention.targets import lowest, measure_accuracy
from crowdtell.estimators.intervention.training import cross_validate, train
from crowdtell.estimators.job import Job
from crowdtell.estimators.preparation import prepare
from crowdtell.schema import InputError
from crowdtell.simulator import simulate

JOB = {"workers": 200, "answers_per_worker": 30, "mix": {"careful": 7, "expert": 2, "spammer": 1}}


@pytest.fixture(scope="module")
def pilot():
    return simulate(**JOB)


@pytest.fixture(scope="module")
def fitted(pilot):
    return BehaviorClassifier().fit(pilot.answers)


@pytest.fixture(scope="module")
def examples(pilot):
    accuracy = measure_accuracy(Job(prepare(pilot.answers)))["accuracy"]
    return worker_features(pilot.answers), lowest(accuracy, 10)


def finds_spammers(classifier):
    new = simulate(seed=1, answers_per_task=1, **JOB)
    scores = classifier.score_workers(new.answers)["score"]
    return roc_auc_score(new.workers["persona"] == "spammer", scores[new.workers.index]) > 0.9


def test_it_scores_new_workers_whose_tasks_nobody_else_answered(fitted):
    assert finds_spammers(fitted)


def test_gold_can_stand_in_for_overlap():
    alone = simulate(answers_per_task=1, **JOB)
    with pytest.raises(InputError, match="needs gold"):
        BehaviorClassifier().fit(alone.answers)
    assert finds_spammers(BehaviorClassifier().fit(alone.answers, alone.truth[::2]))


def test_trusted_workers_can_set_the_targets(pilot):
    trusted = pilot.workers["accuracy"].nlargest(30).index
    assert finds_spammers(BehaviorClassifier().fit(pilot.answers, trusted=trusted))


def test_machines_change_nothing_in_a_model(pilot, fitted):
    wrong = pilot.answers.drop_duplicates("task").assign(label="neutral", machine=True)
    machines = [wrong.assign(worker=f"m{number}") for number in range(5)]
    assert BehaviorClassifier().fit(pd.concat([pilot.answers, *machines])).model_ == fitted.model_


def test_it_trains_on_ratings_in_words_of_the_users_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    points = ["raw", "rare", "pink", "done", "burnt"]
    simulate("ratings", labels=points).answers.to_csv("pilot.csv", index=False)
    train = "classifier train pilot.csv --out model.json"
    assert "--scale" in CliRunner().invoke(main, train).output
    assert "Wrote" in CliRunner().invoke(main, f"{train} --scale {','.join(points)}").output


def test_shuffled_targets_take_it_to_chance(examples):
    features, low = examples
    scores = []
    for seed in range(2):
        shuffled = pd.Series(np.random.default_rng(seed).permutation(low), low.index)
        held = cross_validate(features, shuffled, seed, cut=0).workers
        scores.append(roc_auc_score(held["low"], held["score"]))
    assert np.mean(scores) == pytest.approx(0.5, abs=0.15)


def test_oversampling_never_sees_a_held_out_worker(pilot, monkeypatch):
    seen, resample = [], SMOTE.fit_resample

    def spy(self, x, y):
        seen.append(frozenset(map(bytes, x)))
        return resample(self, x, y)

    monkeypatch.setattr(SMOTE, "fit_resample", spy)
    held = BehaviorClassifier().cross_validate(pilot.answers)

    folds = [seen[start : start + 10] for start in range(0, 50, 10)]
    for *searched, trained in folds:
        assert len(trained) == 160
        assert all(part < trained for part in searched)
    assert held.confusion.sum(axis=1).to_dict() == {"low": 20, "high": 180}
    assert held.recall == held.confusion.loc["low", "flagged"] / 20 > 0.6
    assert held.f1 == pytest.approx(2 / (1 / held.precision + 1 / held.recall))
    assert held.importances.sum() == pytest.approx(1)


def test_a_saved_model_scores_as_the_forest_did(fitted, pilot, examples, tmp_path):
    fitted.save(tmp_path / "model.json")
    loaded = BehaviorClassifier.load(tmp_path / "model.json")
    features, low = examples
    expected = train(features, low, 0).predict_proba(features.to_numpy())[:, 1]
    assert loaded.score_workers(pilot.answers)["score"].to_numpy() == pytest.approx(expected)
    assert loaded.get_params() == clone(fitted).get_params()


def test_a_version_1_file_keeps_its_meaning(pilot, tmp_path):
    (tmp_path / "model.json").write_text(
        '{"format": "crowdtell behavior classifier", "version": 1, "features": "auto", "alpha": 10,'
        ' "min_tasks": 20, "random_state": 0, "behaviors": ["seconds"], "conditions": {},'
        ' "cut": 0.7, "importances": [0, 0, 0, 1, 0, 0, 0, 0],'
        ' "trees": [[[3, 6.25, 1, 2, 0.5], [-2, -2, -1, -1, 0.9], [-2, -2, -1, -1, 0.1]]]}'
    )
    flagged = BehaviorClassifier.load(tmp_path / "model.json").predict(pilot.answers)
    quick = pilot.answers.groupby("worker")["seconds"].median() <= 6.25
    assert flagged.to_dict() == quick.to_dict()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "version 2: upgrade"),
        ({"format": "other"}, "not a saved"),
        ({"trees": [[[0, 1, 0, 0, 0.5]]]}, "tree is broken"),
        ({"behaviors": ["age"]}, "features are not ours"),
        (None, "not a saved"),
    ],
)
def test_a_file_that_is_not_a_model_is_refused(fitted, tmp_path, change, cause):
    text = json.dumps(json.loads(fitted.to_json()) | (change or {})).encode()
    (tmp_path / "model").write_bytes(text if change else pickle.dumps(fitted))
    with pytest.raises(InputError, match=cause):
        BehaviorClassifier.load(tmp_path / "model")


@pytest.mark.parametrize(
    ("change", "note"),
    [
        (lambda answers: answers.groupby("worker").head(19), "fewer than 20 tasks"),
        (lambda answers: answers.drop(columns="views"), "not recorded"),
        (lambda answers: answers.assign(input_mode="assistive"), "input mode"),
        (lambda answers: answers.assign(variant="toggle"), "variant"),
    ],
)
def test_workers_it_cannot_judge_are_never_flagged(fitted, pilot, change, note):
    scores = fitted.score_workers(change(pilot.answers))
    assert scores["flagged"].isna().all()
    assert scores["note"].str.contains(note).all()


def test_too_small_a_pilot_is_refused():
    with pytest.raises(InputError, match="bring more workers"):
        BehaviorClassifier().fit(simulate(workers=10).answers)


def test_the_commands_train_and_score(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outputs = [
        CliRunner().invoke(main, line).output
        for line in (
            "simulate --out pilot",
            "simulate --seed 1 --answers-per-task 1 --tasks 2000 --out new",
            "classifier train pilot/answers.csv --gold pilot/truth.csv --out model.json",
            "classifier score new/answers.csv --model model.json --out scores.csv",
        )
    ]
    assert "untested" in outputs[2]
    assert "not scored: fewer than 20 tasks" in outputs[3]
    worst = pd.read_csv("scores.csv")["worker"][0]
    assert pd.read_csv("new/workers.csv", index_col=0).loc[worst, "persona"] == "spammer"
