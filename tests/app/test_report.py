import json
import re

import numpy as np
import pandas as pd
import pytest

from crowdtell.estimators import analyze
from crowdtell.report import pages
from crowdtell.report.view import describe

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
