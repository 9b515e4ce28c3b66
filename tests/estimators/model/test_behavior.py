import numpy as np
import pandas as pd
import pytest

from crowdtell.estimators import analyze
from crowdtell.simulator import simulate

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

CORE = ["task", "worker", "label"]


@pytest.fixture
def timed(crowd):
    """Eight answers each, and the quick are careless, but for w1, who is quick and right."""
    accuracies = np.tile([0.92, 0.92, 0.92, 0.4], 60)
    answers, _ = crowd(accuracies, tasks=640, labels="abcd")
    number = answers["worker"].str[1:].astype(int)
    pace = np.where((accuracies[number] < 0.5) | (number == 1), 2, 8)
    noise = np.random.default_rng(0).lognormal(0, 0.3, len(answers))
    return answers.assign(seconds=pace * noise), pd.Series(accuracies).add_prefix("w")


def error(answers, true):
    return (analyze(answers).workers["accuracy"] - true).abs().mean()


@pytest.mark.parametrize("power", [1, -1], ids=["the quick are careless", "the slow are"])
def test_the_link_is_learned_whichever_way_it_runs(timed, power):
    answers, true = timed
    answers["seconds"] **= power
    assert error(answers, true) < 0.9 * error(answers[CORE], true)
    found = analyze(answers).behavior.iloc[0]
    assert found[["behavior", "level"]].tolist() == ["seconds", "worker"]
    assert (found["effect"] < 0) == ((found["pattern"] == "unusually low") == (power == 1))


def test_behavior_that_says_nothing_changes_nothing(timed):
    answers = timed[0][CORE]
    noise = np.random.default_rng(1).random((len(answers), 4))
    result = analyze(answers.assign(**{f"behavior_{n}": noise[:, n] for n in range(4)}))
    assert result.behavior.empty
    assert (result.workers["accuracy"] - analyze(answers).workers["accuracy"]).abs().mean() < 0.005


def test_only_behavior_columns_are_read(timed):
    answers, _ = timed
    plain = analyze(answers[CORE]).workers
    assert analyze(answers.rename(columns={"seconds": "age"})).workers.equals(plain)
    assert analyze(answers.rename(columns={"seconds": "lost_events"})).workers.equals(plain)
    own = analyze(answers.rename(columns={"seconds": "behavior_pace"}))
    assert set(own.behavior["behavior"]) == {"behavior_pace"}


def test_speed_alone_never_excludes(timed):
    answers, true = timed
    against = [
        set(analyze(table).workers.query("verdict in ('exclude', 'retrain')").index)
        for table in (answers, answers[CORE])
    ]
    assert len(against[0]) > 20
    assert "w1" not in against[0]
    assert (true[list(against[0] - against[1])] < 0.5).all()


@pytest.mark.parametrize("others", [0, 12], ids=["alone", "among others"])
def test_another_input_mode_does_not_count_against_anyone(timed, others):
    answers, _ = timed
    users = [f"w{4 * n}" for n in range(others + 1)]
    keyboard = answers["worker"].isin(users)
    answers.loc[keyboard, "seconds"] /= 4
    mode = np.where(keyboard, "keyboard", "mouse")
    plain, blind, aware = (
        analyze(table).workers["accuracy"][users].mean()
        for table in (answers[CORE], answers, answers.assign(input_mode=mode))
    )
    assert aware > plain - 0.03 > blind


def test_missing_behavior_does_not_count_against_anyone_even_if_spammers_lack_it(timed):
    answers, true = timed
    answers.loc[answers["worker"].isin([*true.index[true < 0.5], "w0"]), "seconds"] = np.nan
    with_gaps, plain = (analyze(x).workers["accuracy"]["w0"] for x in (answers, answers[CORE]))
    assert with_gaps > plain - 0.01


def test_an_answer_given_unseen_is_trusted_less_than_its_workers_others():
    mix = {"careful": 0.4, "distracted": 0.3, "tiring": 0.3}
    answers = simulate("demo", 0, tasks=3000, answers_per_task=2, mix=mix).answers
    result, plain = analyze(answers), analyze(answers[CORE])
    change = result.answers["right"] - plain.answers["right"]
    assert change[answers["views"] == 0].mean() < -0.05
    assert "answer" in set(result.behavior["level"])
