"""The presets against the figures that their papers publish."""

import hashlib

import numpy as np
import pandas as pd
import pytest

from crowdtell.estimators import BehaviorClassifier, compare_variants
from crowdtell.estimators.intervention.targets import lowest, measure_accuracy
from crowdtell.estimators.job import Job
from crowdtell.estimators.preparation import prepare
from crowdtell.simulator import simulate

SEEDS = range(5)
PUBLISHED = {
    "paper": {
        "amounts": {"workers": 486, "stayed": 255, "answers": 108_836, "seconds": 9, "viewed": 6.5},
        "shares": {"left": 0.475, "usual": 0.9, "cut 5": 0.628, "cut 10": 0.726, "cut 15": 0.787},
    },
    "paper-baseline": {
        "amounts": {"workers": 439, "stayed": 250, "answers": 132_594, "seconds": 6},
        "shares": {"left": 0.431, "usual": 0.9, "cut 5": 0.655, "cut 10": 0.73, "cut 15": 0.807},
    },
}


def measure(answers):
    workers = measure_accuracy(Job(prepare(answers)))
    accuracy = workers.query("checked >= 100")["accuracy"]
    return {
        "workers": len(workers),
        "stayed": len(accuracy),
        "answers": len(answers),
        "seconds": answers["seconds"].median(),
        "viewed": answers.groupby("worker")["view_seconds"].mean()[accuracy.index].mean(),
        "left": 1 - len(accuracy) / len(workers),
        "usual": accuracy.median(),
        "longest": answers["seconds"].max(),
        "busiest": workers["checked"].max(),
    } | {f"cut {alpha}": accuracy[lowest(accuracy, alpha)].max() for alpha in (5, 10, 15)}


@pytest.mark.parametrize("preset", PUBLISHED)
def test_the_crowd_matches_the_published_one(preset):
    ours = pd.DataFrame([measure(simulate(preset, seed).answers) for seed in SEEDS]).mean()
    amounts, shares = PUBLISHED[preset].values()
    assert ours[list(amounts)].to_dict() == pytest.approx(amounts, rel=0.15)
    assert ours[list(shares)].to_dict() == pytest.approx(shares, abs=0.03)
    assert ours["longest"] > 1000
    assert ours["busiest"] > 10_000


def test_the_arms_share_66_workers_and_the_button_drives_the_excess_away_early():
    answers = pd.concat([simulate(preset).answers for preset in PUBLISHED])
    burden = compare_variants(answers)
    excess = burden.variants.loc["hold"] - burden.variants.loc["none"]
    assert burden.variants["answers"].sum() == len(answers.drop_duplicates(["task", "worker"]))
    assert excess["left_early"] == pytest.approx(excess["left"], abs=0.01)
    assert set(burden.paired["workers"]) == {66}
    assert burden.paired.set_index("measure").loc["accuracy", "correlation"] > 0.5


def test_the_crowd_is_as_hard_for_the_classifier_as_the_real_one():
    crowds = [simulate("paper", seed).answers for seed in range(3)]
    scores = {}
    for features in ("limited", "proposed"):
        results = map(BehaviorClassifier(features, min_tasks=100).cross_validate, crowds)
        scores[features] = np.mean([(r.precision, r.recall, r.f1) for r in results], axis=0)
    precision, recall, f1 = scores["proposed"]
    assert 0.15 < precision < 0.45
    assert 0.65 < recall < 0.95
    assert f1 > scores["limited"][2]


@pytest.mark.parametrize(
    ("preset", "digest"), [("paper", "341d095ab57ea827"), ("paper-baseline", "203e018b8ac4cfff")]
)
def test_the_papers_presets_are_frozen(preset, digest):
    """Estimators are measured on these crowds, so a change would void their figures."""
    crowd = simulate(preset, seed=0)
    tables = crowd.answers.drop(columns="submitted_at"), crowd.truth, crowd.workers
    text = "".join(table.to_csv(lineterminator="\n") for table in tables)
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == digest


@pytest.mark.parametrize(("preset", "labels", "mean"), [("films", 19, 1.9), ("emotions", 6, 0.85)])
def test_multi_select_presets_have_the_published_number_of_labels(preset, labels, mean):
    crowds = [simulate(preset, seed) for seed in SEEDS]
    assert len(crowds[0].scenario.labels) == labels
    assert np.mean([crowd.truth.map(len) for crowd in crowds]) == pytest.approx(mean, abs=0.12)


def test_each_film_has_35_workers_who_do_10_to_100_films():
    answers = simulate("films").answers
    assert answers["task"].value_counts().tolist() == [35] * 100
    assert answers["worker"].value_counts().between(10, 100).all()
