"""Learning from what the tasks show, and from the user's own classifier."""

import numpy as np
import pandas as pd
import pytest

from crowdtell.estimators import analyze, read_answers
from crowdtell.estimators.evidence.prediction.features import of_numbers
from crowdtell.schema import InputError

LABELS = np.array(["cat", "dog", "fox"])


def job(tasks=500, each=1, accuracy=0.7, workers=12):
    rng = np.random.default_rng(0)
    truth = rng.integers(0, 3, tasks)
    task = np.arange(tasks).repeat(each)
    wrong = (truth[task] + rng.integers(1, 3, len(task))) % 3
    label = LABELS[np.where(rng.random(len(task)) < accuracy, truth[task], wrong)]
    worker = (rng.integers(0, workers, tasks)[task] + np.arange(len(task)) % each) % workers
    return pd.DataFrame({"task": task, "worker": worker, "label": label}), truth


def features(truth, signal):
    values = np.random.default_rng(1).normal(size=(len(truth), 3)) + signal * np.eye(3)[truth]
    return pd.DataFrame(values).add_prefix("feature_")


def texts(truth):
    rng = np.random.default_rng(2)
    words = np.where(rng.random((len(truth), 12)) < 0.4, truth[:, None] + 1, 0) * 100
    words += rng.integers(0, 30, words.shape)
    return pd.DataFrame({"text": [" ".join(f"w{word}" for word in row) for row in words]})


def accuracy(result, truth):
    return (result.labels["label"] == LABELS[truth]).mean()


@pytest.mark.parametrize(("tasks", "each"), [(500, 1), (500, 3), (2500, 2)])
@pytest.mark.parametrize("make", [lambda truth: features(truth, 3), texts])
def test_content_that_predicts_mends_labels_and_judges_no_one(make, tasks, each):
    answers, truth = job(tasks, each)
    alone, result = analyze(answers), analyze(answers, items=make(truth))
    assert accuracy(result, truth) > accuracy(alone, truth) + 0.08
    pd.testing.assert_frame_equal(result.workers, alone.workers)
    assert result.labels["confidence"].mean() == pytest.approx(accuracy(result, truth), abs=0.06)


@pytest.mark.parametrize("each", [1, 3])
def test_content_that_says_nothing_changes_nothing(each):
    answers, truth = job(each=each)
    items = features(truth, 0).join(texts(truth[::-1]))
    pd.testing.assert_frame_equal(analyze(answers, items=items).labels, analyze(answers).labels)


def test_weak_content_does_not_overrule_careful_people():
    answers, truth = job(accuracy=1)
    assert accuracy(analyze(answers, items=features(truth, 1.5)), truth) == 1


def test_an_opinion_stays_as_people_gave_it():
    answers, truth = job(each=3)
    result = analyze(answers, items=features(truth, 3), opinion=True)
    pd.testing.assert_frame_equal(result.labels, analyze(answers, opinion=True).labels)
    assert "predicted_from" not in result.summary


def test_a_classifier_finds_the_errors_of_a_single_annotator():
    answers, truth = job(accuracy=0.9, workers=1)
    odds = np.exp(2.5 * features(truth, 2.5).set_axis(["Cat", "Dog", "Fox"], axis=1))
    labels = analyze(answers, predictions=odds.div(odds.sum(axis=1), axis=0)).labels
    wrong = answers["label"] != LABELS[truth]
    suspects = (labels["label"] != answers["label"]) | labels["needs_review"]
    assert suspects[wrong].mean() > 0.85
    assert suspects[~wrong].mean() < 0.1


def test_text_that_a_file_has_is_used_unasked(tmp_path):
    answers, truth = job(each=2)
    answers.join(texts(truth), on="task").to_csv(tmp_path / "answers.csv", index=False)
    read = read_answers(tmp_path / "answers.csv")
    assert analyze(read).summary["predicted_from"] == ["the tasks' text"]
    assert "predicted_from" not in analyze(read, items=False).summary


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"items": pd.DataFrame({"task": [0], "words": ["a"]})}, "column named text"),
        ({"items": pd.DataFrame({"task": ["x"], "text": ["a"]})}, "no task of the items"),
        ({"items": pd.DataFrame({"task": [0, 0], "text": ["a", "b"]})}, "differing rows"),
        ({"items": pd.DataFrame({"task": [0], "feature_1": ["tall"]})}, "numbers, not 'tall'"),
        ({"predictions": pd.DataFrame({"cat": [-2.0], "dog": [3.0]})}, "must be probabilities"),
        ({"predictions": pd.DataFrame({"a": [0.5], "b": [0.5]})}, "none is a label"),
    ],
)
def test_tables_that_do_not_fit_are_refused(given, message):
    with pytest.raises(InputError, match=message):
        analyze(job(30)[0], **given)


def test_tasks_with_equal_features_keep_their_length():
    values = np.random.default_rng(0).normal(size=(1500, 3)).round()
    assert np.linalg.norm(of_numbers(values), axis=1).max() < 1.5
