import json
import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from crowdtell.estimators import analyze
from crowdtell.report import pages
from crowdtell.report.terminal import findings
from crowdtell.report.view import describe

from ..estimators.test_surveys import long, sheet

LABELS = ["cat", "dog", "wolf", "fish"]


def crowd(answer, tasks=120, workers=7):
    rows = [(t, f"w{w}", answer(t, w, LABELS[t % 4])) for t in range(tasks) for w in range(workers)]
    return pd.DataFrame(rows, columns=["task", "worker", "label"])


def by_id(view):
    return {worker["id"]: worker for worker in view["workers"]}


@pytest.fixture(scope="module")
def view():
    def answer(task, worker, truth):
        if worker == 0 and truth == "cat":
            return "fish"
        return "dog" if truth == "wolf" and (task // 4 + worker) % 7 < 2 else truth

    answers = crowd(answer)
    answers["seconds"] = np.where(answers["worker"] == "w0", 2.0, 10.0)
    answers["variant"] = np.where(answers["worker"] < "w3", "hold", "none")
    return describe(analyze(answers))


def test_the_view_is_plain_json(view):
    assert json.loads(json.dumps(view, allow_nan=False))["headline"]["answers"] == 840


def test_a_workers_own_slip_is_theirs_and_a_shared_one_is_the_crowds(view):
    slip = by_id(view)["w0"]["confusions"][0]
    assert [slip[key] for key in ("settled", "chosen", "times", "of")] == ["cat", "fish", 30, 30]
    assert slip["crowd"] == pytest.approx(1 / 7)
    assert [(entry["settled"], entry["chosen"]) for entry in view["confused"]] == [("wolf", "dog")]
    assert any("“wolf” and “dog”" in step["do"] for step in view["steps"])


def test_behavior_and_variants_are_set_beside_each_other(view):
    usual = by_id(view)["w0"]["behaviors"][0]
    assert (usual["value"], usual["crowd"]) == (2, 10)
    assert [(row["variant"], row["workers"]) for row in view["variants"]["rows"]] == [
        ("hold", 3),
        ("none", 4),
    ]


def test_a_multi_selects_slips_are_labels_left_out_or_added():
    sets = {0: lambda truth: [truth], 1: lambda truth: [truth, "pet", "toy"]}
    answers = crowd(lambda t, w, truth: sets[w](truth) if w in sets else [truth, "pet"], tasks=20)
    workers = by_id(describe(analyze(answers)))
    slips = [
        [workers[w]["confusions"][0][k] for k in ("how", "settled", "chosen", "of")]
        for w in ("w0", "w1")
    ]
    assert slips == [["missed", "pet", None, 20], ["added", None, "toy", 20]]


def test_no_accuracy_is_claimed_where_no_answer_can_be_checked():
    view = describe(analyze(crowd(lambda task, worker, truth: truth, workers=1)))
    assert view["headline"]["expected_accuracy"] is None
    assert "Unknown" in pages.render_report(view, "Job")


def test_a_huge_crowd_is_cut_to_a_page_that_can_be_mailed(view):
    workers = view["workers"] * 1000
    huge = view | {"workers": workers, "headline": view["headline"] | {"workers": len(workers)}}
    page = pages.render_report(huge, "Job")
    assert len(page.encode()) < 5_000_000
    assert re.search(r"holds the [\d,]+ workers .* All 7,000 are in workers\.csv", page)


def test_a_rounded_share_never_claims_certainty():
    assert [pages.percent(x) for x in (1, 0.999, 0.001, None)] == ["100%", ">99%", "<1%", "–"]
    assert pages.estimate(1.0) == ">99%"


def test_the_methods_name_only_the_models_that_were_used(view):
    assert "confusion matrix" in view["methods"]
    assert "multi-select" not in view["methods"]
    opinions = describe(analyze(crowd(lambda task, worker, truth: truth, tasks=4), opinion=True))
    assert "majority view" in opinions["methods"]
    assert "model" not in opinions["methods"]


def test_a_workers_ticks_are_counted_alike_in_their_reason_and_their_panel():
    view = describe(analyze(crowd(lambda task, worker, truth: [truth if worker else "cat"])))
    lazy = by_id(view)["w0"]
    assert "Ticked 'cat' on 90 of 90" in lazy["reason"]
    assert [lazy["confusions"][0][key] for key in ("chosen", "times", "of")] == ["cat", 90, 90]


def steps(view):
    return [step["do"] for step in view["steps"]]


@pytest.mark.parametrize("worst", [1, 2])
@pytest.mark.parametrize("verdict", ["keep", "retrain"])
def test_a_mistake_that_a_few_workers_make_is_not_blamed_on_the_instructions(worst, verdict):
    def answer(task, worker, truth):
        slips = task < 100 if worker < worst else task // 4 == worker + 20
        return "dog" if truth == "wolf" and slips else truth

    result = analyze(crowd(answer, workers=5))
    result.workers["verdict"] = [verdict] * worst + ["keep"] * (5 - worst)
    assert describe(result)["confused"] == []


def test_a_swap_that_all_make_in_a_multi_select_is_the_crowds():
    def answer(task, worker, truth):
        return ["dog" if truth == "wolf" and (task // 4 + worker) % 7 < 2 else truth, "pet"]

    (swap,) = describe(analyze(crowd(answer)))["confused"]
    assert (swap["settled"], swap["chosen"], swap["workers"]) == ("wolf", "dog", 7)


@pytest.mark.parametrize("labels", [LABELS, [1, 2, 3, 4, 5]])
def test_guesses_come_first_and_nothing_vouches_for_their_labels(labels):
    rng = np.random.default_rng(0)
    view = describe(analyze(crowd(lambda *_: rng.choice(labels))))
    assert "no more than chance" in view["steps"][0]["why"]
    assert not any(step.startswith(("Use", "Review", "Clarify")) for step in steps(view))
    for text in (pages.render_report(view, "Job"), findings(view)):
        assert not re.search("probably right|typical error", text)


def comparisons():
    """One answer per task. Three workers meet each pair, and one always disagrees."""
    rows = [
        (f"{worker}{left}{right}", worker, left, right, right if worker == "c" else left)
        for worker in "abc"
        for left, right in combinations("wxyz", 2)
    ]
    return pd.DataFrame(rows, columns=["task", "worker", "left_item", "right_item", "label"])


def test_the_variants_of_a_pair_job_are_compared():
    answers = comparisons().assign(kind="pair")
    answers["variant"] = np.where(answers["worker"] == "a", "hold", "none")
    assert [row["answers"] for row in describe(analyze(answers))["variants"]["rows"]] == [6, 12]


def test_pairs_with_one_answer_each_check_one_another():
    view = describe(analyze(comparisons()))
    assert "Have several workers answer each task" not in steps(view)
    assert "same two items agreed 33% of the time" in pages.render_report(view, "Job")


def test_the_lowest_of_a_small_crowd_is_ranked_lowest():
    answers = crowd(lambda task, worker, truth: truth, tasks=8, workers=3)
    workers = by_id(describe(analyze(answers.assign(views=(answers["worker"] != "w0") * 1))))
    assert [workers[w]["behaviors"][0]["rank"] for w in ("w0", "w1")] == ["lowest", "middle"]


@pytest.mark.parametrize("rules", [None, {"exclude": {"longstring": ">= 12"}}])
def test_a_survey_points_to_its_cleaned_data_and_is_not_judged_by_agreement(rules):
    view = describe(analyze(long(sheet(people=80, traits=2, each=12)[0]), rules=rules))
    page = pages.render_report(view, "Job")
    assert any("cleaned/" in step["why"] for step in view["steps"])
    assert "Krippendorff" not in page
    assert ("only your rules: longstring &gt;= 12" in page) == bool(rules)
    assert ("Verdicts rest on" in page) != bool(rules)


@pytest.mark.parametrize(
    ("tasks", "said"),
    [
        (60, "Machines: 'good' can replace the annotators; 'poor' cannot"),
        (8, "Machines: too few people's answers to say if"),
    ],
)
def test_the_terminal_says_whether_a_machine_can_replace_people(tasks, said):
    answers = crowd(lambda task, worker, truth: "cat" if worker == 4 else truth, tasks, workers=5)
    answers["worker"] = answers["worker"].replace({"w3": "good", "w4": "poor"})
    assert said in findings(describe(analyze(answers, machines=["good", "poor"])))
