import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.stats import wilcoxon

from crowdtell.cli import main
from crowdtell.estimators import compare_variants
from crowdtell.experiments.intervention import PUBLISHED, intervention_scores
from crowdtell.schema import InputError
from crowdtell.simulator import simulate


@pytest.fixture(scope="module")
def arms():
    return [simulate(variant=variant) for variant in ("hold", "none")]


def test_drop_out_and_time_are_counted_for_each_variant():
    loads = {("hold", "ann"): 1, ("hold", "bo"): 12, ("none", "ann"): 11, ("none", "cy"): 20}
    rows = [(*stint, task, "yes", task) for stint, n in loads.items() for task in range(n)]
    answers = pd.DataFrame(rows, columns=["variant", "worker", "task", "label", "seconds"])
    burden = compare_variants(answers, stay=12)
    assert burden.variants.loc["hold"].tolist() == [2, 1, 13, 5, 0.5, 0.5, 1]
    assert burden.variants.loc["none"].tolist() == [2, 1, 31, 7, 0.5, 0, 1]
    assert burden.dropout["hold"].dropna().to_dict() == {1: 1, 2: 0.5, 11: 0.5, 12: 0.5}
    assert burden.dropout.loc[[1, 11, 12, 20], "none"].tolist() == [1, 1, 0.5, 0.5]
    assert burden.paired.empty


def test_workers_who_are_still_at_work_have_not_left():
    workload = {"stay": 40, "dropout": 0.3, "bounce": 0.1}
    size = {"workers": 600, "tasks": 10_000, "workload": workload}
    answers = pd.concat([simulate(variant=name, **size).answers for name in ("hold", "none")])
    arrived = answers.groupby(["variant", "worker"])["submitted_at"].transform("min")
    answers["submitted_at"] -= (arrived - arrived.min()) * 0.9  # all come within 36 minutes
    so_far = answers[answers["submitted_at"] < arrived.min() + pd.Timedelta(minutes=25)]
    burden = compare_variants(so_far, stay=40).variants
    assert (1 - burden["stayed"] / burden["workers"]).min() > 0.42
    assert burden["left"].tolist() == pytest.approx([0.3, 0.3], abs=0.07)


@pytest.mark.parametrize("date", [None, "2026-05-01"])
def test_workers_who_did_every_task_have_not_left(date):
    loads = {"ann": 20, "bo": 20, "cy": 20, "dee": 5}
    rows = [(worker, task) for worker, load in loads.items() for task in range(load)]
    one = pd.DataFrame(rows, columns=["worker", "task"]).assign(label="yes", submitted_at=date)
    burden = compare_variants(pd.concat([one.assign(variant=name) for name in "ab"]))
    assert burden.variants["left"].tolist() == [0.25, 0.25]


def test_a_scale_in_unknown_order_leaves_only_accuracy_unmeasured(arms):
    answers = pd.concat([arm.answers for arm in arms]).assign(kind="rating")
    answers["label"] = answers["label"].map({"positive": "x", "negative": "y", "neutral": "z"})
    burden = compare_variants(answers, stay=30).variants
    assert burden["accuracy"].isna().all()
    assert burden["median_seconds"].notna().all()


def test_the_paired_test_compares_each_worker_with_themselves(arms):
    burden = compare_variants(pd.concat([arm.answers for arm in arms]), arms[0].truth, stay=30)
    right = [
        (arm.answers["label"] == arm.answers["task"].map(arm.truth)).groupby(arm.answers["worker"])
        for arm in arms
    ]
    both = pd.concat([each.mean()[each.size() >= 30] for each in right], axis=1).dropna()
    paired = burden.paired.set_index("measure")
    assert paired.loc["accuracy", "workers"] == len(both)
    assert paired.loc["accuracy", "p_value"] == pytest.approx(wilcoxon(*both.to_numpy().T).pvalue)
    assert paired.loc["seconds", "p_value"] < 0.001


def test_one_variant_is_refused(arms):
    with pytest.raises(InputError, match="two values or more"):
        compare_variants(arms[0].answers)


def test_the_command_writes_tables_and_the_curves(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variant in ("hold", "none"):
        CliRunner().invoke(main, f"simulate --set variant={variant} --out {variant}")
    result = CliRunner().invoke(
        main, "burden hold/answers.csv none/answers.csv --stay 30 --out out"
    )
    assert "Workers with 30 tasks in both" in result.output
    assert pd.read_csv("out/variants.csv")["answers"].tolist() == [2000, 2000]
    assert "<svg" in (tmp_path / "out/dropout.svg").read_text()


def test_a_job_with_no_button_gives_only_the_baseline_row(arms):
    scores = intervention_scores(0, arms[1].answers, alphas=[15], min_tasks=10)
    assert scores[["alpha", "method"]].to_numpy().tolist() == [[15, "baseline"]]
    assert scores[PUBLISHED.columns[2:]].stack().between(0, 1).all()
