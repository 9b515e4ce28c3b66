import pandas as pd
import pytest

from crowdtell.estimators import analyze
from crowdtell.simulator import simulate

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.mark.parametrize(
    "changes",
    [{}, {"labels": [f"c{n}" for n in range(30)]}, {"kind": "multi"}],
    ids=["few classes", "many classes", "multi-select"],
)
def test_gold_stands_whatever_the_crowd_says(changes):
    job = simulate("demo", 0, tasks=200, **changes)
    gold = pd.Series(
        [sorted(x) if isinstance(x, list) else x for x in job.truth[20:30]], job.truth.index[:10]
    )
    labels = analyze(job.answers, gold).labels
    assert labels["label"][labels["gold"]].to_dict() == gold.to_dict()
    assert set(labels["confidence"][gold.index]) == {1}


def test_gold_overturns_a_wrong_majority(crowd):
    answers, truth = crowd([0.95] * 3 + [0.05] * 5, per_task=8, labels="ab")
    assert (analyze(answers).labels["label"] == truth).mean() < 0.1
    result = analyze(answers, truth[:15])
    assert (result.labels["label"] == truth).mean() > 0.95
    assert (result.workers["verdict"] == "keep").tolist() == [True] * 3 + [False] * 5


def test_gold_judges_workers_who_share_no_task(crowd):
    answers, truth = crowd([0.95] * 4 + [0.3], tasks=400, per_task=1)
    workers = analyze(answers, truth[:200]).workers
    assert workers["verdict"].tolist() == ["keep"] * 4 + ["exclude"]
    assert workers["checked"].sum() == 200


def test_the_audit_measures_labels_made_without_it(crowd):
    answers, truth = crowd([0.7] * 10)
    first = analyze(answers)
    sample = first.labels.index[first.labels["audit"]]
    assert len(sample) == 50
    assert first.summary["measured_accuracy"] is None

    second = analyze(answers.sample(frac=1, random_state=0), truth[sample])
    measured = second.summary["measured_accuracy"]
    assert measured["accuracy"] == (first.labels["label"] == truth)[sample].mean()
    assert measured["low"] < (first.labels["label"] == truth).mean() < measured["high"] < 1
    assert (measured["sample"], measured["tasks"]) == ("audit", 50)
    assert not second.labels["audit"].any()


def test_other_gold_does_not_pass_for_the_audit(crowd):
    answers, truth = crowd([0.7] * 10)
    audit = analyze(answers).labels["audit"]
    assert analyze(answers, truth[:150]).summary["measured_accuracy"]["sample"] == "gold"
    assert (
        analyze(answers, truth[audit | (truth.index < 99)]).summary["measured_accuracy"]["tasks"]
        == 50
    )


@pytest.mark.parametrize("method", [None, "dawid-skene"])
def test_gold_that_nobody_chose_is_the_label_and_a_miss(crowd, method):
    answers, truth = crowd([1.0] * 3, tasks=30)
    result = analyze(answers, {0: "d", 1: truth[1]}, method=method)
    assert result.labels["label"][0] == "d"
    assert result.summary["measured_accuracy"]["accuracy"] == 0.5
