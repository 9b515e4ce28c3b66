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
    assert burden.dropout.loc[[1, 2, 12, 13, 21]].T.to_numpy().tolist() == [
        [1, 0.5, 0.5, 0, 0],
        [1, 1, 0.5, 0.5, 0],
    ]
    assert burden.paired.empty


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
