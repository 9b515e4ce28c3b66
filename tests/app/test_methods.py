"""Each sentence of the methods paragraph, and the audit's figures, against what happened."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from crowdtell.cli import main
from crowdtell.estimators import analyze
from crowdtell.report.terminal import findings
from crowdtell.report.view import describe
from crowdtell.schema.columns import KNOWN
from crowdtell.simulator import simulate


@pytest.fixture(scope="module")
def crowd():
    return simulate("demo", tasks=300)


@pytest.fixture(scope="module")
def answers(crowd):
    return crowd.answers[["task", "worker", "label"]]


@pytest.fixture(scope="module")
def plain(answers):
    return analyze(answers)


def methods(result):
    return describe(result)["methods"]


def sample_of(result):
    return result.labels.index[result.labels["audit"]]


def test_a_plain_job_states_its_own_figures_and_nothing_else(answers, plain):
    text, verdicts = methods(plain), plain.workers["verdict"].tolist()
    workers, median = answers["worker"].nunique(), answers.groupby("task").size().median()
    assert f"{len(answers):,} answers from {workers} workers to 300 tasks" in text
    assert f"a median of {median:g} per label" in text
    assert f"estimate of label accuracy was {plain.labels['confidence'].mean():.1%}" in text
    marked = re.search(r"marked (\d+) .*? and (\d+) for retraining.*? judge (\d+)", text).groups()
    assert list(map(int, marked)) == [verdicts.count(v) for v in ("exclude", "retrain", "unsure")]
    assert not re.search("audit|gold|known|behavior|opinion|ourselves|no weight", text)


def test_answers_that_were_given_no_weight_are_counted(crowd):
    unseen = int((crowd.answers["views"] == 0).sum())
    assert f"no weight to {unseen} answers" in methods(analyze(crowd.answers))
    assert "no weight" not in methods(analyze(crowd.answers, method="majority-vote"))


@pytest.mark.parametrize("every", [1, 2])
def test_an_exports_gold_is_never_a_random_audit(crowd, answers, plain, every):
    gold = crowd.truth[::every]
    result = analyze(answers.assign(**{KNOWN: answers["task"].map(gold)}))
    right = (plain.labels["label"].loc[gold.index] == gold).mean()
    text = methods(result)
    assert "audit" not in text
    assert f"given {len(gold)} known labels" in text
    assert re.search(f"Against {len(gold)} gold labels, .*? accuracy was {right:.1%}", text)
    assert f"own estimate was {plain.summary['expected_accuracy']:.1%}" in text


@pytest.mark.parametrize("done", [1, 12, 50])
def test_an_audit_is_measured_from_its_first_label(crowd, answers, plain, done):
    mine = crowd.truth[sample_of(plain)[:done]]
    result = analyze(answers, mine, audited=list(mine.index) if done == 1 else ())
    measured = result.summary["measured_accuracy"]
    assert (measured["sample"], measured["tasks"]) == ("audit", done)
    assert measured["accuracy"] == (plain.labels["label"].loc[mine.index] == mine).mean()
    assert measured["expected"] == pytest.approx(plain.summary["expected_accuracy"])
    assert measured["low"] < (plain.labels["label"] == crowd.truth).mean() <= measured["high"]
    text = methods(result)
    assert ("a random audit of 50" in text) == (done == 50)
    assert (f"The audit lacks {50 - done} labels" in text) == (done < 50)


def test_a_finished_audit_stays_a_measure_when_more_tasks_arrive(crowd, answers):
    early = analyze(answers[answers["task"].isin(crowd.truth.index[:100])])
    grown = analyze(answers, crowd.truth[sample_of(early)])
    measured = grown.summary["measured_accuracy"]
    assert (measured["sample"], measured["tasks"]) == ("audit", 50)
    assert 0 < measured["pending"] == len(sample_of(grown))
    assert "a random audit" not in methods(grown)
    topped_up = analyze(answers, crowd.truth[sample_of(early).union(sample_of(grown))])
    assert "a random audit of 50 labels" in methods(topped_up)


def test_the_first_row_of_the_audit_sheet_counts_as_the_audit(
    crowd, answers, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    answers.to_csv("answers.csv", index=False)
    CliRunner().invoke(main, ["analyze", "answers.csv"])
    sheet = pd.read_csv("results/audit.csv", dtype=str)
    sheet.loc[0, "your_label"] = crowd.truth.rename(str)[sheet.loc[0, "task"]]
    sheet.to_csv("results/audit.csv", index=False)
    run = CliRunner().invoke(main, ["analyze", "answers.csv", "--gold", "results/audit.csv"])
    assert re.search(r"right on 1 audit task \(.*; the model expected", run.output)
    summary = json.loads(Path("results/summary.json").read_text())
    assert summary["measured_accuracy"]["pending"] == 49


def test_opinions_claim_no_accuracy_and_no_gold(crowd, answers):
    result = analyze(answers, crowd.truth[:9], opinion=True)
    assert "as opinions" in methods(result)
    assert not re.search("accuracy|known|gold", methods(result))
    assert "an opinion has no right answer" in " ".join(result.notes)


def test_an_opinion_beside_a_fact_is_told_apart(answers, plain):
    both = pd.concat([answers.assign(question="fact"), answers.assign(question="taste")])
    text = methods(analyze(both, opinion=["taste"]))
    assert (
        "On questions of opinion, on which disagreeing was no error, we took the majority view"
        in text
    )
    stated = float(re.search(r"accuracy was ([\d.]+)%", text)[1])
    assert stated / 100 == pytest.approx(plain.summary["expected_accuracy"], abs=0.01)


@pytest.mark.parametrize(
    ("method", "named"),
    [("mv", "majority-vote,"), ("rakel-glad", "rakel-glad (for a single choice, GLAD),")],
)
def test_a_named_method_gets_the_credit_for_labels_and_their_estimate(answers, method, named):
    result = analyze(answers, method=method)
    assert f"labels by the method {named} and workers' accuracy using a" in methods(result)
    expected = result.labels["confidence"].mean()
    assert f"method's own estimate of label accuracy was {expected:.1%}" in methods(result)


def test_ratings_are_audited_by_their_error():
    crowd = simulate("ratings", tasks=120)
    before = analyze(crowd.answers)
    assert "label accuracy" not in methods(before)
    mine = crowd.truth[sample_of(before)]
    after = analyze(crowd.answers, mine)
    measured = after.summary["errors"][0]["measured"]
    error = (before.labels["score"].loc[mine.index] - mine.astype(float)).abs().mean()
    assert measured["error"] == pytest.approx(error, rel=0.02)
    assert measured["expected"] == pytest.approx(before.summary["errors"][0]["expected"], rel=0.02)
    assert re.search(f"a random audit of 50 labels, .*? error was {error:.2f}", methods(after))
    assert f"a typical error of {error:.2f} points on 50 audit tasks" in findings(describe(after))
    assert re.search("opinions.* scores from a", methods(analyze(crowd.answers, opinion=True)))
