"""Jobs with many classes, most of them rare, and jobs whose tasks have options of their own."""

import numpy as np
import pandas as pd
import pytest

from crowdtell.estimators import MajorityVote, analyze
from crowdtell.estimators.kinds.single import candidates
from crowdtell.simulator import simulate

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def long_tailed(seed, per_task, workers, accuracy, skew, classes=150, tasks=1500):
    rng, shares = np.random.default_rng(seed), 1 / np.arange(1, classes + 1) ** skew
    truth = rng.choice(classes, tasks, p=shares / shares.sum())
    task = np.arange(tasks).repeat(per_task)
    worker = rng.random((tasks, workers)).argsort(axis=1)[:, :per_task].ravel()
    slips = (rng.random(len(task)) > accuracy) * rng.integers(1, classes, len(task))
    label = [f"c{n}" for n in (truth[task] + slips) % classes]
    answers = pd.DataFrame({"task": task, "worker": worker, "label": label})
    return answers, pd.Series([f"c{n}" for n in truth])


def accused(result):
    return result.workers["verdict"].isin(["exclude", "retrain"])


@pytest.mark.parametrize(
    "shape", [(2, 6, 0.93, 1), (2, 30, 0.8, 1), (3, 8, 0.8, 2), (5, 30, 0.65, 2)], ids=str
)
def test_a_shortlist_of_classes_gives_what_all_classes_give(shape, monkeypatch):
    answers, truth = long_tailed(0, *shape)
    in_full = analyze(answers)
    monkeypatch.setattr(candidates, "SMALL_JOB", 0)
    shortlisted = analyze(answers)
    right, best = ((x.labels["label"] == truth).mean() for x in (shortlisted, in_full))
    assert right > max(best, (MajorityVote().fit_predict(answers) == truth).mean()) - 0.01
    assert shortlisted.summary["expected_accuracy"] == pytest.approx(right, abs=0.08)
    assert not accused(shortlisted).any()


def test_one_slip_among_many_classes_is_no_misunderstanding():
    crowd = simulate(tasks=25_000, workers=1250, labels=[f"c{n}" for n in range(60)])
    result = analyze(crowd.answers[["task", "worker", "label"]])
    assert accused(result)[crowd.workers["persona"] == "careful"].mean() < 0.005


@pytest.mark.parametrize(("options", "accuracy"), [(2, 0.6), (2, 0.85), (4, 0.7)])
def test_an_option_of_every_task_does_not_outweigh_those_of_one(crowd, options, accuracy):
    answers, truth = crowd([accuracy] * 20, 1000, 2, "abcd"[:options])
    wrong = answers["label"] != answers["task"].map(truth)
    own = answers["task"].astype(str) + answers["label"]
    result = analyze(answers.assign(label=own.mask(wrong, "none"), kind="single"))
    assert (result.labels["label"] != "none").mean() > accuracy
    assert not accused(result).any()


@pytest.mark.parametrize("classes", [3, 100])
def test_the_single_precision_of_large_jobs_changes_no_result(classes, monkeypatch):
    answers = simulate(tasks=3000, workers=100, labels=[f"c{n}" for n in range(classes)]).answers
    exact = analyze(answers)
    monkeypatch.setattr(candidates, "LARGE_JOB", 0)
    single = analyze(answers)
    assert single.workers["verdict"].equals(exact.workers["verdict"])
    assert single.labels["label"].equals(exact.labels["label"])
    assert np.allclose(single.labels["confidence"], exact.labels["confidence"], atol=1e-3)
