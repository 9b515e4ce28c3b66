import itertools
import json

import numpy as np
import pandas as pd
import pytest

from crowdtell.estimators import analyze
from crowdtell.outputs.results import write_results
from crowdtell.simulator import simulate

# Krippendorff's own worked example (Computing Krippendorff's Alpha-Reliability, 2011).
OBSERVERS = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]


def table(rows, kind):
    cells = [
        (task, worker, int(label))
        for worker, row in enumerate(rows)
        for task, label in enumerate(row)
        if label != "."
    ]
    return pd.DataFrame(cells, columns=["task", "worker", "label"]).assign(kind=kind)


def figures(answers, **options):
    return analyze(answers, **options).agreement.iloc[0]


def alpha_by_definition(answers, distance):
    units = [list(own) for _, own in answers.groupby("task")["label"] if len(own) > 1]

    def apart(values):
        return sum(distance(a, b) for a, b in itertools.permutations(values, 2)) / (len(values) - 1)

    return 1 - sum(map(apart, units)) / apart([value for unit in units for value in unit])


@pytest.mark.parametrize(
    ("kind", "level", "alpha"), [("single", "nominal", 0.743), ("rating", "ordinal", 0.815)]
)
def test_alpha_is_the_published_one(kind, level, alpha):
    found = figures(table(OBSERVERS, kind))
    assert (found["level"], round(found["alpha"], 3)) == (level, alpha)
    assert found["alpha_low"] < alpha < found["alpha_high"] <= 1


def test_large_numbers_lose_no_precision():
    answers = simulate("ratings", tasks=40, bounds=[0, 100]).answers
    found = figures(answers.assign(label=answers["label"] + 10**10))
    assert found["level"] == "interval"
    assert found["alpha"] == pytest.approx(alpha_by_definition(answers, lambda a, b: (a - b) ** 2))


def test_sets_differ_by_the_labels_that_only_one_has():
    answers = simulate("emotions", tasks=20, answers_per_task=5).answers
    expected = alpha_by_definition(answers, lambda a, b: len(set(a) ^ set(b)))
    assert figures(answers)["alpha"] == pytest.approx(expected)


def test_kappa_and_ac1_part_where_one_label_is_common():
    found = figures(table(["1111111112", "1111111121"], "single"))
    assert found["kappa"] == pytest.approx((0.8 - 0.82) / 0.18)
    assert found["ac1"] == pytest.approx((0.8 - 0.18) / 0.82)
    assert np.isnan(found["icc"])


def test_intraclass_correlations_are_those_of_shrout_and_fleiss():
    judges = [[9, 6, 8, 7, 10, 6], [2, 1, 4, 1, 5, 2], [5, 3, 6, 2, 6, 4], [8, 2, 8, 6, 9, 7]]
    found = figures(table(judges, "rating"))
    assert (round(found["icc"], 2), round(found["icc_mean"], 2)) == (0.17, 0.44)
    assert np.isnan(found["kappa"])


def test_dont_know_is_left_out():
    answers = table(OBSERVERS, "rating").astype({"label": str})
    unsure = answers[answers["worker"] == 0].assign(worker=9, label="don't know")
    assert round(figures(pd.concat([answers, unsure]))["alpha"], 3) == 0.815


@pytest.mark.parametrize("kind", ["single", "rating"])
@pytest.mark.parametrize("rows", [["12..", "..34"], ["333", "333"]])
def test_alpha_is_missing_without_overlap_or_variety(rows, kind):
    assert figures(table(rows, kind)).drop("level").isna().all()


def test_a_few_unanimous_tasks_do_not_prove_perfect_agreement():
    few, many = (figures(table(["12" * times] * 2, "single")) for times in (5, 100))
    assert few["alpha"] == many["alpha"] == 1
    assert few["alpha_low"] < 0.6 < 0.95 < many["alpha_low"]


def test_the_interval_covers_the_value_of_the_whole_job():
    answers = simulate("ratings", tasks=4000, mix=["careful"]).answers[["task", "worker", "label"]]
    answers = answers.assign(kind="rating", question=pd.factorize(answers["task"])[0] % 100)
    whole = figures(answers.drop(columns="question"))["alpha"]
    parts = analyze(answers, opinion=True).agreement
    assert 0.88 <= ((parts["alpha_low"] < whole) & (whole < parts["alpha_high"])).mean() < 1


def test_alpha_is_given_with_and_without_the_excluded(tmp_path):
    answers = simulate("demo", mix={"careful": 7, "spammer": 3}).answers
    result = analyze(answers)
    found, kept = result.agreement.iloc[0], result.workers.index[~result.excluded]
    assert found["kept_alpha"] == pytest.approx(
        figures(answers[answers["worker"].isin(kept)])["alpha"]
    )
    assert found["kept_alpha"] > found["alpha_high"]

    page = write_results(result, tmp_path).read_text()
    assert "(95% jackknife interval {alpha_low:.2f} to {alpha_high:.2f})".format(**found) in page
    (saved,) = json.loads((tmp_path / "summary.json").read_text())["agreement"]
    assert saved["alpha_low"] == found["alpha_low"]
    assert saved["icc"] is None


def test_a_sample_that_barely_meets_a_rare_class_does_not_prove_poor_agreement():
    rare = figures(table(["2" + "1" * 19, "12" + "1" * 18, "1" * 20], "single"))
    assert rare["alpha"] < 0 < 0.6 < rare["alpha_high"]
