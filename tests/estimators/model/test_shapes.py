"""Ordinary shapes of job, on which labels must be right, confidence honest and verdicts fair."""

import numpy as np
import pandas as pd
import pytest

from crowdtell.estimators import MajorityVote, analyze

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


class Study:
    """Workers join with a sheet of answers to every task, and are then dealt some of the tasks."""

    def __init__(self, seed, tasks=900, shares=(1, 1, 1)):
        self.rng, self.classes = np.random.default_rng(seed), len(shares)
        self.truth = self.rng.choice(self.classes, tasks, p=np.divide(shares, sum(shares)))
        self.sheets, self.rows = {}, []

    def join(self, name, count, accuracy=0.86, source=None):
        source = self.truth if source is None else source
        for number in range(count):
            slips = self.rng.random(len(source)) > accuracy
            step = slips * self.rng.integers(1, self.classes, len(source))
            self.sheets[f"{name} {number}"] = (source + step) % self.classes
        return self

    def noise(self):
        return self.rng.integers(self.classes, size=len(self.truth))

    def ask(self, size, tasks=None):
        """Those who joined since the last call."""
        for task in range(len(self.truth)) if tasks is None else tasks:
            for worker in self.rng.choice(list(self.sheets), size, replace=False):
                self.rows.append((task, worker, f"c{self.sheets[worker][task]}"))
        self.sheets = {}
        return self

    @property
    def answers(self):
        return pd.DataFrame(self.rows, columns=["task", "worker", "label"])

    @property
    def labels(self):
        return pd.Series(self.truth).map("c{}".format)


def rare_class(seed):
    return Study(seed, 2500, (98, 2)).join("good", 25, 0.9).ask(3)


def naysayers(seed):
    study = Study(seed, 2500, (93, 7)).join("good", 15, 0.96)
    return study.join("bad", 8, 1, 0 * study.truth).ask(5)


def twelve_classes(seed):
    return Study(seed, shares=[1] * 12).join("good", 20, 0.7).ask(3)


def weak_and_alike(seed):
    return Study(seed, shares=(1, 1)).join("good", 60, 0.73).ask(3)


def hard_tasks_for_latecomers(seed):
    study, accuracy = Study(seed), np.repeat([0.96, 0.64], [700, 200])
    study.join("good", 20, accuracy).ask(3)
    return study.join("good late", 5, accuracy).ask(2, range(700, 900))


def two_pools(seed):
    study = Study(seed).join("good", 15, 0.96).ask(3, range(550))
    return study.join("good hard", 9, 0.77).ask(3, range(550, 900))


def batches_of_a_sorted_file(seed):
    study = Study(seed)
    study.truth.sort()
    for start in range(0, 900, 100):
        study.join(f"good {start}", 4).ask(3, range(start, start + 100))
    return study


def ring(seed):
    study = Study(seed, 300).join("good", 6, 0.8)
    return study.join("bad", 4, 1, study.noise()).ask(6)


def large_ring_that_seldom_meets(seed):
    study = Study(seed, shares=(1, 1)).join("good", 55, 0.83)
    return study.join("bad", 33, 1, study.noise()).ask(5)


def copies_of_a_model(seed):
    study = Study(seed).join("model", 1, 0.7)
    model = study.sheets.pop("model 0")
    return study.join("good", 15).ask(2).join("copy", 3, 0.98, model).ask(3)


def most_click_one_option(seed):
    study = Study(seed).join("good", 8)
    return study.join("bad", 18, 0.95, 0 * study.truth).ask(8)


def most_guess(seed):
    return Study(seed).join("good", 10).join("bad", 18, 1 / 3).ask(7)


def many_flip(seed):
    study = Study(seed, shares=(1, 1)).join("good", 15)
    return study.join("bad", 10, 0.14).ask(5)


def one_clicker_did_half(seed):
    study = Study(seed).join("good", 15)
    sheets = study.sheets
    study.ask(3, range(200)).sheets = sheets
    return study.ask(1, range(200, 900)).join("bad", 1, 1, 0 * study.truth).ask(1)


def two_camps(seed):
    study = Study(seed, 500).join("good", 15, 0.94)
    reading = np.where(study.rng.random(500) < 0.35, (study.truth + 1) % 3, study.truth)
    return study.join("good camp", 10, 0.94, reading).ask(7)


SHAPES = [
    rare_class,
    naysayers,
    twelve_classes,
    weak_and_alike,
    hard_tasks_for_latecomers,
    two_pools,
    batches_of_a_sorted_file,
    ring,
    large_ring_that_seldom_meets,
    copies_of_a_model,
    most_click_one_option,
    most_guess,
    many_flip,
    one_clicker_did_half,
]


def measure(study):
    result = analyze(study.answers)
    good, bad = (result.workers.filter(like=name, axis=0) for name in ("good", "bad"))
    return {
        "right": (result.labels["label"] == study.labels).mean(),
        "vote": (MajorityVote().fit_predict(study.answers).sort_index() == study.labels).mean(),
        "claimed": result.summary["expected_accuracy"],
        "accused": (
            good["verdict"].isin(["exclude", "retrain"]) | (good["collusion"] != "")
        ).mean(),
        "kept": (good["verdict"] == "keep").mean(),
        "missed": ((bad["verdict"] != "exclude") & (bad["collusion"] == "")).sum()
        / max(len(bad), 1),
    }


@pytest.mark.parametrize("shape", SHAPES)
def test_right_honest_and_fair(shape):
    found = pd.DataFrame([measure(shape(seed)) for seed in range(3)]).mean()
    assert found["right"] > found["vote"] - 0.01
    assert -0.08 < found["claimed"] - found["right"] < 0.05
    assert found["accused"] <= 0.02
    assert found["kept"] > 0.85
    assert found["missed"] < 0.2


def test_copies_are_flagged_and_count_as_one_worker():
    study = copies_of_a_model(0)
    answers = study.answers
    every, one = analyze(answers), analyze(answers[~answers["worker"].isin(["copy 1", "copy 2"])])
    assert every.workers.query("collusion != ''").index.tolist() == ["copy 0", "copy 1", "copy 2"]
    assert "'copy 1'" in every.workers["collusion"]["copy 0"]
    assert (every.labels["label"] == one.labels["label"]).mean() > 0.98


@pytest.mark.parametrize("seed", range(3))
def test_a_camp_is_named_with_the_tasks_that_would_settle_it(seed):
    study = two_camps(seed)
    result = analyze(study.answers)
    assert set(result.workers["verdict"]) == {"keep"}
    assert set(result.workers["collusion"]) == {""}
    assert result.notes[-1].startswith("10 workers read some tasks differently")
    task = int(result.notes[-1].split("settle it: ")[1].split(",")[0].strip("'"))
    views = study.answers.query(f"task == {task}")
    assert views.groupby(views["worker"].str.contains("camp"))["label"].first().nunique() == 2


def test_gold_settles_which_camp_is_right():
    study = two_camps(0)
    result = analyze(study.answers, study.labels[:150])
    assert not any("differently" in note for note in result.notes)
    assert "keep" not in set(result.workers["verdict"].filter(like="camp"))


@pytest.mark.parametrize("classes", [2, 10, 12, 20])
def test_one_typo_moves_no_other_label(classes):
    answers = Study(0, shares=[1] * classes).join("good", 20, 0.75).ask(3).answers
    before = analyze(answers).labels[1:]
    answers.loc[0, "label"] = "typo"
    after = analyze(answers).labels[1:]
    sure = before["confidence"] > 0.55  # a three-way tie may fall either way
    assert (before["label"] == after["label"])[sure].all()
    assert (before["confidence"] - after["confidence"]).abs().mean() < 0.01


def test_errors_that_depend_on_the_class_lower_the_confidence():
    study = Study(0, shares=[1] * 6).join("good", 20, 0.8).ask(3)
    answers, truth = study.answers, study.truth[study.answers["task"]]
    wrong = answers["label"] != [f"c{label}" for label in truth]
    patterned = answers.assign(label=[f"c{label}" for label in truth ^ wrong.to_numpy()])
    unanimous = answers.groupby("task")["label"].nunique() == 1
    plain, wary = (analyze(x).labels["confidence"][unanimous].mean() for x in (answers, patterned))
    assert plain > wary + 0.03


def test_independent_errors_on_neighboring_classes_leave_the_confidence_high():
    study = Study(0, shares=[1] * 6).join("good", 20, 0.75).ask(7)
    answers, truth = study.answers, study.truth[study.answers["task"]]
    wrong = (answers["label"] != [f"c{label}" for label in truth]).to_numpy()
    step = np.random.default_rng(0).choice([-1, 1], len(truth)) * wrong
    result = analyze(answers.assign(label=[f"c{label}" for label in (truth + step) % 6]))
    right = (result.labels["label"] == [f"c{label}" for label in study.truth]).mean()
    assert result.summary["expected_accuracy"] == pytest.approx(right, abs=0.08)


def ticks(seed, rates, per_task, tasks=500, labels=6):
    """A multi-select. `rates` has each worker's chance of ticking a true and a false label."""
    rng, names = np.random.default_rng(seed), np.array(list("abcdefgh"[:labels]))
    truth = rng.random((tasks, labels)) < 0.25
    rows = [
        (task, worker, list(names[rng.random(labels) < np.where(truth[task], *rates[worker])]))
        for task in range(tasks)
        for worker in rng.choice(list(rates), per_task, replace=False)
    ]
    return pd.DataFrame(rows, columns=["task", "worker", "label"]), [list(names[x]) for x in truth]


@pytest.mark.parametrize("bad", [(0.25, 0.25), (0, 0), (1, 1)], ids=["random", "none", "all"])
def test_a_multi_select_is_right_honest_and_fair_where_half_ignore_it(bad):
    rates = {f"good {n}": (0.85, 0.04) for n in range(12)} | {f"bad {n}": bad for n in range(12)}
    answers, truth = ticks(0, rates, 8)
    result = analyze(answers)
    right = np.mean([a == b for a, b in zip(result.labels["label"], truth, strict=True)])
    assert right > 0.78
    assert -0.08 < result.summary["expected_accuracy"] - right < 0.05
    assert result.workers["verdict"].tolist() == ["exclude"] * 12 + ["keep"] * 12


@pytest.mark.parametrize(
    ("labels", "accuracy", "guessers", "per_task", "workers"),
    [("ab", 0.7, 0, 3, 1500), ("abc", 0.6, 0, 2, 500), ("abc", 0.8, 0.4, 2, 300)],
)
@pytest.mark.parametrize("seed", range(3))
def test_workers_with_an_answer_or_two_each_give_the_labels_of_a_vote(
    crowd, labels, accuracy, guessers, per_task, workers, seed
):
    accuracies = np.where(np.arange(workers) < guessers * workers, 1 / len(labels), accuracy)
    answers, truth = crowd(accuracies, 500, per_task, labels, seed=seed)
    result = analyze(answers)
    right = (result.labels["label"] == truth).mean()
    votes = answers.value_counts(["task", "label"])
    top = votes[votes == votes.groupby("task").transform("max")].reset_index()
    by_vote = (top["label"] == top["task"].map(truth)).groupby(top["task"]).mean().mean()
    assert right > by_vote - 0.03
    assert result.labels["confidence"].mean() == pytest.approx(right, abs=0.12)
    assert result.workers["careless"].mean() < guessers + 0.2


def test_a_weak_crowd_with_short_records_keeps_the_labels_that_it_ticks():
    rng, labels = np.random.default_rng(0), np.array(list("abcde"))
    truth, task = rng.random((500, 5)) < 0.3, np.arange(500).repeat(3)
    worker = rng.random((500, 300)).argsort(axis=1)[:, :3].ravel()
    rates = np.where(worker[:, None] < 150, 0.3, np.where(truth[task], 0.8, 0.12))
    ticks = rng.random(rates.shape) < rates
    given = [labels[row].tolist() for row in ticks]
    result = analyze(pd.DataFrame({"task": task, "worker": worker, "label": given}))
    found = np.array([np.isin(labels, chosen) for chosen in result.labels["label"]])

    def f1(chosen):
        return 2 * (chosen & truth).sum() / (chosen.sum() + truth.sum())

    assert f1(found) > f1(ticks.reshape(500, 3, 5).sum(axis=1) > 1) - 0.03


@pytest.mark.parametrize("accuracy", [0.6, 0.85])
@pytest.mark.parametrize("seed", range(3))
def test_short_records_that_happen_to_agree_are_no_ring(crowd, accuracy, seed):
    answers, _ = crowd([accuracy] * 1500, 400, 3, "abcd", seed=seed)
    assert set(analyze(answers).workers["collusion"]) == {""}


@pytest.mark.parametrize("seed", range(4))
def test_no_class_dwindles_in_a_weak_crowd(crowd, seed):
    answers, _ = crowd([0.45] * 400, 400, 3, "abcd", seed=seed)
    shares = analyze(answers).labels["label"].value_counts() / 400
    assert shares.reindex(list("abcd"), fill_value=0).min() > 0.12
