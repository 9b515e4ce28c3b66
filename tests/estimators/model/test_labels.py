import json
import tracemalloc

import numpy as np
import pandas as pd
import pytest

from crowdtell.estimators import DawidSkene, MajorityVote, analyze
from crowdtell.estimators.aggregators.methods import AGGREGATORS, WRAPPERS, make_aggregator
from crowdtell.schema import InputError
from crowdtell.simulator import simulate

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

MIXED = [0.95] * 4 + [0.75] * 4 + [0.35] * 4


def accuracy(labels, truth):
    return (labels == truth[labels.index]).mean()


def test_beats_majority_vote_where_workers_differ(crowd):
    answers, truth = crowd(MIXED, tasks=2000)
    majority = accuracy(MajorityVote().fit_predict(answers), truth)
    assert accuracy(analyze(answers).labels["label"], truth) > majority + 0.03


def test_beats_dawid_skene_where_each_worker_has_few_answers(crowd):
    answers, truth = crowd([0.9, 0.8, 0.5] * 100, tasks=500, labels="abcde")
    theirs = accuracy(DawidSkene().fit_predict(answers), truth)
    assert accuracy(analyze(answers).labels["label"], truth) > theirs + 0.02


def test_reads_through_workers_who_swap_two_labels(crowd):
    answers, truth = crowd([0.9] * 9, tasks=600)
    swapped = answers["worker"].isin(["w0", "w1", "w2"])
    answers.loc[swapped, "label"] = answers["label"].map({"a": "b", "b": "a", "c": "c"})
    majority = accuracy(MajorityVote().fit_predict(answers), truth)
    assert accuracy(analyze(answers).labels["label"], truth) > majority + 0.08


def test_confidence_is_calibrated_with_one_to_three_answers():
    job = simulate("demo", 1, tasks=2400, answers_per_task=3)
    place = job.answers.groupby("task").cumcount()
    labels = analyze(job.answers[place <= job.answers["task"].factorize()[0] % 3]).labels
    right = labels["label"] == job.truth[labels.index]
    assert (labels["confidence"] - right).groupby(labels["answers"]).mean().abs().max() < 0.09
    assert right[labels["needs_review"]].mean() < right[~labels["needs_review"]].mean() - 0.15


@pytest.mark.parametrize("preset", ["demo", "emotions"])
def test_row_order_and_ids_change_nothing(preset):
    answers = simulate(preset, 2, answers_per_task=3).answers
    renamed = answers.sample(frac=1, random_state=0)
    renamed = renamed.assign(task=renamed["task"].str[::-1], worker=renamed["worker"].str[::-1])
    first, second = analyze(answers), analyze(renamed)
    for ours, theirs in ((first.labels, second.labels), (first.workers, second.workers)):
        theirs = theirs.rename(lambda name: name[::-1]).loc[ours.index]
        same = ours.columns.drop("audit", errors="ignore")
        pd.testing.assert_frame_equal(ours[same], theirs[same], atol=1e-5)


@pytest.mark.parametrize(("one", "other"), [("a", "b"), (["a"], ["b"])])
def test_a_tie_has_one_label_and_low_confidence(table, one, other):
    rows = [(1, "x", one), (1, "y", other)]
    first, second = (analyze(table(order)).labels.iloc[0] for order in (rows, rows[::-1]))
    assert first["label"] == second["label"]
    assert first["confidence"] <= 0.5
    assert first["needs_review"]


@pytest.mark.parametrize(
    "rows",
    [
        pytest.param([(1, 1, "a")], id="one answer"),
        pytest.param([(t, w, "a") for t in range(30) for w in range(3)], id="one class"),
        pytest.param([(t, 1, "abc"[t % 3]) for t in range(30)], id="one worker"),
        pytest.param([(t, t % 4, t % 25) for t in range(100)], id="no overlap"),
        pytest.param([(t, t % 4, "ab"[t < 4]) for t in range(100)], id="no overlap, rare class"),
        pytest.param([(t, t, [f"x{t}"]) for t in range(50)], id="no overlap, rare ticks"),
        pytest.param([(t, t % 4, ["a", "b"][: t % 3]) for t in range(30)], id="no overlap, multi"),
        pytest.param([(t, w, []) for t in range(30) for w in range(3)], id="nothing ticked"),
    ],
)
def test_labels_come_back_and_nobody_is_judged_where_nothing_can_be_known(table, rows):
    result = analyze(table(rows))
    assert result.labels["label"].to_dict() == {task: label for task, _, label in rows}
    assert set(result.workers["verdict"]) == {"unsure"}
    assert result.workers["accuracy"].between(0, 1).all()
    json.dumps(result.summary, allow_nan=False)


def test_a_lone_answer_needs_review(table):
    assert analyze(table([(t, t % 4, "ab"[t % 2]) for t in range(40)])).labels["needs_review"].all()


def test_options_may_differ_by_task(crowd):
    answers, truth = crowd(MIXED, tasks=400)
    shared = accuracy(analyze(answers).labels["label"], truth)
    labels = analyze(answers.assign(label=answers["label"] + answers["task"].astype(str))).labels
    assert (labels["label"].str[1:] == labels.index.astype(str)).all()
    own = accuracy(labels["label"].str[0], truth)
    assert own > shared - 0.03
    assert labels["confidence"].mean() == pytest.approx(own, abs=0.15)


@pytest.mark.parametrize(("kind", "classes"), [("single", 500), ("multi", 1000)])
def test_memory_follows_the_answers_not_the_classes(kind, classes):
    names = [f"c{n}" for n in range(classes)]
    job = simulate(tasks=4000, workers=2000, labels=names, kind=kind)
    tracemalloc.start()
    labels = analyze(job.answers[["task", "worker", "label"]]).labels["label"]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2000 * len(job.answers)
    assert accuracy(labels, job.truth) > 0.7


def test_multi_select_ignores_spammers_who_outnumber_the_workers(table):
    job = simulate("films", 0, tasks=200, answers_per_task=4)
    answers, rng = job.answers[["task", "worker", "label"]], np.random.default_rng(0)
    options = list(job.scenario.labels)
    spam = [(t, f"spam{n}", [str(rng.choice(options))]) for t in job.truth.index for n in range(6)]
    clean, spammed = analyze(answers), analyze(pd.concat([answers, table(spam)]))
    assert (
        accuracy(spammed.labels["label"], job.truth)
        > accuracy(clean.labels["label"], job.truth) - 0.06
    )
    assert set(spammed.workers["verdict"].filter(like="spam")) == {"exclude"}


def test_a_survey_of_questions_asked_once_still_judges_workers(crowd):
    answers, truth = crowd([0.9] * 9 + [0.3], tasks=60, per_task=10)
    own_options = answers["label"] + (answers["task"] % 3).astype(str)
    result = analyze(answers.assign(question=answers["task"], task="page", label=own_options))
    assert accuracy(result.labels["label"]["page"].str[0], truth) == 1
    assert result.workers["verdict"].to_dict() == {f"w{n}": "keep" for n in range(9)} | {
        "w9": "exclude"
    }


def test_an_opinion_is_counted_and_held_against_nobody(crowd):
    facts, _ = crowd([0.9] * 6, tasks=100, per_task=5)
    tastes, _ = crowd([0.9] * 5 + [0.05], tasks=300, per_task=5, seed=1)
    both = pd.concat([facts.assign(question="fact"), tastes.assign(question="taste")])
    result = analyze(both, opinion=["taste"])
    assert result.workers["accuracy"].tolist() == pytest.approx(
        analyze(facts).workers["accuracy"].tolist(), abs=0.001
    )
    assert analyze(both).workers["verdict"]["w5"] != result.workers["verdict"]["w5"] == "keep"
    views = result.labels.xs("taste", level="question")
    shares = tastes.groupby("task")["label"].value_counts(normalize=True).groupby("task").max()
    assert views["confidence"].tolist() == pytest.approx(shares.tolist())
    assert not views[["needs_review", "audit"]].any(axis=None)


@pytest.mark.parametrize(("name", "accuracy"), [("How sure are you?", 0.65), ("liked", 1 / 3)])
def test_a_question_that_cannot_be_wrong_is_recognized(crowd, name, accuracy):
    facts, _ = crowd([0.9] * 6, tasks=100, per_task=5)
    tastes, truth = crowd([accuracy] * 6, tasks=100, per_task=5, seed=1)
    tastes.loc[tastes["worker"] == "w5", "label"] = "a"
    both = pd.concat([facts.assign(question="fact"), tastes.assign(question=name)])
    result = analyze(both)
    assert set(result.workers["verdict"]) == {"keep"}
    assert f"Took {name!r} as opinion" in result.notes[-1]
    gold = {(task, name): label for task, label in truth.items()}
    assert analyze(both, gold).workers["verdict"]["w5"] != "keep"


@pytest.mark.parametrize(
    "other",
    [
        {"accuracies": [0.55] * 6},
        {"accuracies": [0.8] * 6, "shares": [1, 0, 0]},
        {"accuracies": [1, 1, 1, 0], "labels": "ab"},
    ],
    ids=["hard", "an attention check", "inverted by one of four"],
)
def test_a_question_with_little_agreement_may_yet_have_a_right_answer(crowd, other):
    easy, hard = (crowd(tasks=100, per_task=4, **x)[0] for x in ({"accuracies": [0.9] * 6}, other))
    result = analyze(pd.concat([easy.assign(question="easy"), hard.assign(question="hard")]))
    assert result.answers["right"].notna().all()


@pytest.mark.parametrize(("name", "accuracy"), [("confidential", 0.6), ("confidence", 0.95)])
def test_a_name_alone_does_not_make_an_opinion(crowd, name, accuracy):
    easy, other = (crowd([each] * 6, tasks=100, per_task=4)[0] for each in (0.9, accuracy))
    result = analyze(pd.concat([easy.assign(question="easy"), other.assign(question=name)]))
    assert result.answers["right"].notna().all()


def test_a_job_of_opinions_has_no_accuracy():
    result = analyze(simulate("emotions").answers, opinion=True)
    assert result.summary["expected_accuracy"] is None
    assert result.workers["accuracy"].isna().all()
    assert "retrain" not in set(result.workers["verdict"])


def test_an_unknown_opinion_question_is_named(table):
    answers = table([(1, 1, "a"), (1, 1, "b")]).assign(question=["mood", "topic"])
    with pytest.raises(InputError, match=r"no question named 'mod'.*'mood'"):
        analyze(answers, opinion="mod")


@pytest.mark.parametrize("method", [*AGGREGATORS, *WRAPPERS])
@pytest.mark.parametrize("preset", ["demo", "emotions"])
def test_a_named_method_gives_that_aggregators_labels(method, preset):
    job = simulate(preset, 0, tasks=40, workers=10, answers_per_task=3)
    gold = job.truth[:5]
    result = analyze(job.answers, gold, method=method)
    theirs = make_aggregator(method, multi=preset == "emotions").fit_predict(job.answers, gold)
    assert result.labels["label"].to_dict() == theirs.to_dict()
    assert result.labels["confidence"].between(0, 1).all()
    assert result.summary["method"] == method


@pytest.mark.parametrize("labels", ["ab", "abcd"])
def test_rechecking_only_one_label_does_not_mislead(crowd, labels):
    answers, truth = crowd([0.8] * 12, tasks=1000, per_task=2, labels=labels)
    first = answers.groupby("task")["label"].transform("first")
    answers = answers[~answers["task"].duplicated() | (first == "a")]
    result = analyze(answers).labels
    assert accuracy(result["label"], truth) > 0.77
    assert result["confidence"].mean() < 0.9


def test_two_who_agree_beat_a_lone_answer_in_a_tiny_job(table):
    rows = [
        (1, "x", "a"),
        (1, "y", "b"),
        (2, "x", "c"),
        (2, "y", "c"),
        (3, "x", "d"),
        (4, "x", "e"),
    ]
    confidence = analyze(table(rows)).labels["confidence"]
    assert confidence[2] > confidence[3] > confidence[1]


def test_a_few_ticks_do_not_make_a_label_in_a_job_of_few_tasks(table):
    ticks = [{"a": 20, "b": 3}, {"b": 6, "c": 9, "d": 3}, {"b": 7, "c": 5, "d": 6}]
    rows = [
        (task, f"{task} {w}", [x for x, n in counts.items() if (w + 7 * ord(x)) % 20 < n])
        for task, counts in enumerate(ticks)
        for w in range(20)
    ]
    assert analyze(table(rows)).labels["label"][0] == ["a"]


def test_no_task_is_left_empty_where_every_answer_ticks_something(table):
    rows = [(t, w, ["abcdef"[t % 6]]) for t in range(30) for w in range(6)]
    rows += [(99, w, ["abcdef"[w]]) for w in range(6)]
    task = analyze(table(rows)).labels.loc[99]
    assert len(task["label"]) == 1
    assert task["needs_review"]
