import re

import numpy as np
import pandas as pd
import pytest

from crowdtell.estimators import analyze
from crowdtell.schema import InputError
from crowdtell.simulator import simulate

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def judged(job):
    workers = analyze(job.answers).workers
    return workers.assign(persona=job.workers["persona"], true=job.workers["accuracy"])


@pytest.fixture(scope="module")
def workers():
    mix = {"careful": 0.55, "expert": 0.2, "spammer": 0.1, "misunderstanding": 0.15}
    return judged(simulate("demo", 0, tasks=3000, workers=200, mix=mix))


@pytest.mark.parametrize(
    ("persona", "verdict", "share"),
    [
        ("careful", "keep", 0.95),
        ("expert", "keep", 0.95),
        ("spammer", "exclude", 0.85),
        ("misunderstanding", "retrain", 0.8),
    ],
)
def test_each_persona_gets_its_verdict(workers, persona, verdict, share):
    own = workers[(workers["persona"] == persona) & (workers["answers"] >= 30)]
    assert (own["verdict"] == verdict).mean() >= share


def test_intervals_cover_the_truth_and_narrow_with_evidence(workers):
    covered = workers["true"].between(workers["accuracy_low"], workers["accuracy_high"])
    assert 0.85 <= covered.mean() <= 0.98
    width = workers["accuracy_high"] - workers["accuracy_low"]
    assert width[workers["answers"] > 100].mean() < width[workers["answers"] < 15].mean() * 0.6


@pytest.mark.parametrize(
    "size",
    [{"tasks": 4000}, {"answers_per_worker": 10, "answers_per_task": 2}],
    ids=["late", "early"],
)
def test_a_good_crowd_is_left_alone(size):
    workers = judged(simulate("paper", 0, **size, mix={"careful": 0.7, "expert": 0.3}))
    assert (workers["verdict"] == "exclude").mean() < 0.01
    assert set(workers["collusion"]) == set(workers["automation"]) == {""}


def test_a_crowd_of_guessers_gets_no_verdict(crowd):
    result = analyze(crowd([1 / 3] * 12)[0])
    assert set(result.workers["verdict"]) == {"unsure"}
    assert result.summary["expected_accuracy"] < 0.6


def test_a_few_answers_are_not_enough(crowd, table):
    answers, _ = crowd([0.9] * 6)
    newcomer = table([(task, "new", "abc"[task % 3]) for task in range(3)])
    row = analyze(pd.concat([answers, newcomer])).workers.loc["new"]
    assert row["verdict"] == "unsure"
    assert "too few" in row["reason"]


def test_the_reason_for_retraining_counts_the_workers_own_mistake(crowd):
    answers, _ = crowd([0.95] * 8, per_task=5)
    answers.loc[(answers["worker"] == "w0") & (answers["label"] == "a"), "label"] = "b"
    result = analyze(answers)
    own = result.answers.query("worker == 'w0' and consensus == 'a'")
    assert result.workers.loc["w0", ["verdict", "reason"]].tolist() == [
        "retrain",
        f"Chose 'b' on {(own['label'] == 'b').sum()} of {len(own)} tasks that others call 'a'.",
    ]


def test_always_leaving_out_one_label_is_retrained(table):
    sets = [["x", "y"], ["x"], ["y", "z"], []]
    rows = [(t, w, [x for x in sets[t % 4] if w or x != "y"]) for t in range(60) for w in range(5)]
    assert analyze(table(rows)).workers.loc[0, ["verdict", "reason"]].tolist() == [
        "retrain",
        "Left out 'y' on 30 of 30 tasks where others tick it.",
    ]


def test_always_clicking_the_common_label_does_not_look_good(crowd):
    answers, _ = crowd(
        [0.93] * 10, tasks=800, per_task=5, labels=["no", "yes"], shares=[0.95, 0.05]
    )
    answers.loc[answers["worker"] == "w0", "label"] = "no"
    workers = analyze(answers).workers
    assert workers["verdict"].tolist() == ["exclude"] + ["keep"] * 9
    assert workers["skill"]["w0"] < 0.15 < workers["skill"].drop("w0").min()
    assert re.fullmatch(
        r"Chose 'no' on (\d+) of \1 tasks that others call 'yes', giving the same .*",
        workers["reason"]["w0"],
    )


def test_one_estimate_draws_on_every_question(crowd):
    single, _ = crowd([0.9] * 5 + [0.3], per_task=4)
    split = [
        (t, w, ["p"] if (w == "w0") == (t % 2) else ["q"]) for t in range(20) for w in ("w0", "w5")
    ]
    multi = pd.DataFrame(split, columns=["task", "worker", "label"])
    result = analyze(pd.concat([single.assign(question="one"), multi.assign(question="many")]))
    right = result.answers.query("question == 'many'").groupby("worker")["right"].mean()
    assert right["w0"] > 1.5 * right["w5"]
    assert result.workers["answers"]["w0"] == (single["worker"] == "w0").sum() + 20


def test_history_settles_what_a_small_batch_cannot(crowd, table):
    earlier = analyze(crowd([0.95] * 5 + [0.35], per_task=4)[0]).workers
    batch = table([(t, w, "ab"[(t + (w == "w0")) % 2]) for t in range(4) for w in ("w0", "w5")])
    assert analyze(batch).labels["confidence"].max() == pytest.approx(0.5)
    result = analyze(batch, history=earlier.reset_index())
    assert result.labels["label"].tolist() == ["b", "a", "b", "a"]
    assert result.workers["accuracy"]["w0"] > 0.85 > 0.5 > result.workers["accuracy"]["w5"]
    assert "earlier work" in result.workers["reason"]["w5"]


def test_history_of_another_shape_is_refused(table):
    with pytest.raises(InputError, match="accuracy_low"):
        analyze(table([(1, 1, "a")]), history=pd.DataFrame({"worker": [1], "score": [0.5]}))


def test_colluders_and_scripts_are_flagged_and_nobody_else():
    mix = {"careful": 0.7, "misunderstanding": 0.1, "colluding": 0.1, "scripted": 0.1}
    workers = judged(simulate("demo", 0, tasks=1500, workers=40, answers_per_task=7, mix=mix))
    for flag, persona in (("collusion", "colluding"), ("automation", "scripted")):
        flagged = workers["persona"][workers[flag] != ""]
        assert set(flagged) == {persona}
        assert len(flagged) >= 2


def test_a_steady_pace_is_flagged_without_changing_the_verdict(crowd):
    answers, _ = crowd([0.9] * 8)
    noise = np.random.default_rng(0).normal(size=len(answers))
    answers["seconds"] = 5 * np.exp(noise * np.where(answers["worker"] == "w0", 0.01, 0.5))
    workers = analyze(answers).workers
    assert workers.index[workers["automation"].str.contains("pace")].tolist() == ["w0"]
    assert workers["verdict"]["w0"] == "keep"


def test_an_id_used_in_several_browsers_is_not_excluded(crowd):
    answers, _ = crowd([0.9] * 6 + [0.3] * 2, per_task=5)
    result = analyze(answers.assign(browsers=1 + (answers["worker"] == "w7")))
    assert result.workers["verdict"][["w6", "w7"]].tolist() == ["exclude", "unsure"]
    assert "2 browsers" in result.workers["reason"]["w7"]
    assert "'w7'" in result.notes[-1]
