"""Machines beside people: who they are, what they may change, and whether they can replace them."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from crowdtell.estimators import analyze
from crowdtell.estimators.spending import worth_another_answer
from crowdtell.schema import InputError

LABELS = np.array(["cat", "dog", "fox"])
TRUTH = np.random.default_rng(0).integers(0, 3, 600)
RIGHT = pd.Series(LABELS[TRUTH])


def noisy(accuracy, seed, truth=TRUTH):
    rng = np.random.default_rng(seed)
    wrong = (truth + rng.integers(1, 3, len(truth))) % 3
    return np.where(rng.random(len(truth)) < accuracy, truth, wrong)


def table(worker, answers, labels=LABELS):
    return pd.DataFrame({"task": range(len(answers)), "worker": worker, "label": labels[answers]})


def people(*accuracies):
    return pd.concat(table(f"w{n}", noisy(each, n + 1)) for n, each in enumerate(accuracies))


def models(accuracy=0.8, count=4):
    """They share their mistakes."""
    shared = noisy(accuracy, 99)
    parts = (table(f"m{n}", noisy(0.97, 50 + n, shared)) for n in range(count))
    return pd.concat(parts).assign(machine=True)


def one_each(answers):
    workers = answers["worker"].nunique()
    return answers[answers["worker"] == "w" + (answers["task"] % workers).astype(str)]


def accuracy(result):
    return (result.labels["label"] == RIGHT).mean()


def test_machines_get_no_verdict_and_change_none():
    crowd = people(0.95, 0.9, 0.9, 0.4)
    alone, both = analyze(crowd), analyze(pd.concat([crowd, models(0.6, 6)]))
    pd.testing.assert_frame_equal(both.workers, alone.workers)
    assert (both.summary["workers"], both.summary["answers"]) == (4, len(crowd))
    assert both.machines["accuracy"].between(0.5, 0.66).all()
    agreed = crowd.groupby("task")["label"].nunique() == 1
    assert both.labels["label"][agreed].equals(alone.labels["label"][agreed])
    assert both.probabilities.idxmax(axis=1).tolist() == both.labels["label"].tolist()


def test_a_good_machine_settles_what_two_people_dispute():
    crowd = people(0.75, 0.75)
    assert accuracy(analyze(pd.concat([crowd, models(0.95)]))) > accuracy(analyze(crowd)) + 0.1


def test_a_lone_person_is_overruled_only_where_the_job_shows_that_people_err():
    experts = one_each(people(1, 1, 1, 1))
    assert accuracy(analyze(pd.concat([experts, models(0.88)]))) == 1
    mixed = one_each(people(0.95, 0.95, 0.5, 0.4))
    assert accuracy(analyze(pd.concat([mixed, models(0.88)]))) > accuracy(analyze(mixed)) + 0.1


def test_tasks_without_a_person_get_honest_labels_and_are_ranked():
    machines = pd.concat(table(f"m{n}", noisy(0.7, 20 + n)) for n in range(3))
    result = analyze(
        pd.concat([people(0.9, 0.9, 0.9).query("task < 200"), machines]),
        machines=["m0", "m1", "m2"],
    )
    rest = result.labels.query("answers == 0")
    assert len(rest) == 400
    assert result.summary["tasks"] == 600
    assert rest["audit"].any()
    right = rest["label"] == RIGHT[rest.index]
    assert rest["confidence"].mean() == pytest.approx(right.mean(), abs=0.08)
    assert result.summary["machines"]["saved"] == (~rest["needs_review"]).sum() / 600
    more = worth_another_answer(result).query("answers == 0")
    assert more["confidence"].is_monotonic_increasing
    assert right[more.index].mean() < right.drop(more.index).mean() - 0.15


def test_gold_measures_the_labels_that_machines_gave():
    answers = pd.concat([people(0.95, 0.95).query("task < 100"), models(0.7)])
    result = analyze(answers, RIGHT[300:500])
    assert result.summary["measured_accuracy"]["accuracy"] == pytest.approx(0.7, abs=0.08)
    assert result.labels["label"][300:500].tolist() == RIGHT[300:500].tolist()


def test_with_machines_alone_accuracy_is_unknown():
    result = analyze(models())
    assert len(result.labels) == 600
    assert result.labels["confidence"].isna().all()
    assert result.workers.empty
    assert result.summary["expected_accuracy"] is None
    assert result.machines[["accuracy", "can_replace"]].isna().all(axis=None)
    assert any("unknown" in note for note in result.notes)
    measured = analyze(models(), RIGHT[:200]).summary["measured_accuracy"]
    assert measured["accuracy"] == pytest.approx(0.8, abs=0.07)


@pytest.mark.parametrize("points", [5, 100])
def test_a_machine_that_rates_high_is_put_on_the_peoples_scale(points):
    rng = np.random.default_rng(1)
    truth = rng.uniform(0.2, 0.75, 400) * points

    def rater(name, bias, noise):
        rating = (truth + points * rng.normal(bias, noise, 400)).round().clip(1, points)
        return table(name, rating.astype(int), np.arange(points + 1))

    crowd = pd.concat(rater(f"w{n}", 0, 0.1) for n in range(3)).query("task < 150")
    answers = pd.concat([crowd, rater("gpt-4o", 0.25, 0.05)]).assign(kind="rating")
    rest = analyze(answers).labels[150:]
    assert abs(rest["score"] - truth[150:]).mean() < 0.08 * points
    assert pd.Series(truth[150:]).between(*rest[["score_low", "score_high"]].values.T).mean() > 0.8


def test_a_multi_select_takes_the_machines_vote():
    sets = np.fromiter([["a"], ["a", "b"], []], object)
    crowd = pd.concat(table(f"w{n}", noisy(0.95, n + 1)[:200], sets) for n in range(3))
    result = analyze(pd.concat([crowd, table("gpt-4o", noisy(0.8, 9), sets)]))
    assert result.labels["label"][200:].tolist() == sets[noisy(0.8, 9)][200:].tolist()
    assert result.labels["confidence"][200:].mean() == pytest.approx(0.8, abs=0.07)


def test_the_replacement_test_is_the_papers():
    crowd, machine = people(0.9, 0.8, 0.7, 0.65), noisy(0.68, 7)
    answers = pd.concat([crowd, table("gpt-4o", machine)])
    sheet = crowd.pivot(index="task", columns="worker", values="label")
    p_values, advantages = [], []
    for person in sheet:
        others = sheet.drop(columns=person)
        own, its = (others.eq(x, axis=0).mean(axis=1) for x in (sheet[person], LABELS[machine]))
        lead = (own >= its).astype(int) - (its >= own)
        p_values.append(stats.ttest_1samp(lead, 0.1, alternative="less").pvalue)
        advantages.append((its >= own).mean())
    passed = stats.false_discovery_control(p_values, method="by") <= 0.05
    row = analyze(answers).machines.loc["gpt-4o"]
    assert 0 < row["winning_rate"] == passed.mean() < 1
    assert row["advantage"] == pytest.approx(np.mean(advantages))
    assert analyze(answers, epsilon=0.4).machines["can_replace"].all()
    assert not analyze(answers, epsilon=0).machines["can_replace"].any()


def test_people_who_saw_a_suggestion_cannot_vouch_for_it():
    machine = noisy(0.7, 5)
    crowd = pd.concat(table(f"w{n}", noisy(0.97, n, machine)) for n in range(3))
    result = analyze(pd.concat([crowd.assign(suggested=True), table("gpt-4o", machine)]))
    assert result.machines[["accuracy", "can_replace"]].isna().all(axis=None)
    assert result.labels["confidence"].max() <= result.workers["accuracy"].max() + 0.03


def test_suggestions_do_not_make_careful_people_look_poor():
    crowd = people(0.95, 0.9, 0.9, 0.85, 0.35)
    result = analyze(pd.concat([crowd.assign(suggested=True), table("gpt-4o", noisy(0.8, 9))]))
    pd.testing.assert_frame_equal(result.workers, analyze(crowd).workers)
    assert accuracy(result) > 0.98


def test_people_who_follow_a_suggestion_do_not_outvote_those_who_saw_none():
    machine = noisy(0.6, 9)
    shown = pd.concat(table(f"x{n}", noisy(0.9, 30 + n, machine)) for n in range(4))
    answers = [people(0.9, 0.9, 0.9), shown.assign(suggested=True), table("gpt-4o", machine)]
    assert accuracy(analyze(pd.concat(answers))) > 0.92


@pytest.mark.parametrize(
    ("name", "machine"),
    [
        *((x, True) for x in ("GPT-4", "gpt4o_mini", "openai/gpt-3.5-turbo", "claude-3-5-sonnet")),
        *((x, True) for x in ("gemini_pro", "Llama-3.1-8B", "mistral-v03", "ChatGPT", "qwen2.5")),
        *((x, False) for x in ("Claude", "gemma", "Gemma2", "claude.dupont", "A3GPT4XY", "phil")),
    ],
)
def test_well_known_models_are_recognized_and_people_are_not(name, machine):
    answers = pd.concat([people(0.9, 0.9), table(name, TRUTH)]).query("task < 10")
    result = analyze(answers)
    assert (name in result.machines.index) == machine != (name in result.workers.index)
    assert any("by name" in note for note in result.notes) == machine
    assert name in analyze(answers, machines=[]).workers.index


def test_a_declaration_that_cannot_be_read_is_refused():
    crowd = people(0.9, 0.9).query("task < 10")
    with pytest.raises(InputError, match="no worker is named 'w7'"):
        analyze(crowd, machines=["w7"])
    with pytest.raises(InputError, match="true or false, not 'bert'"):
        analyze(crowd.assign(machine=np.where(crowd["worker"] == "w0", "bert", "")))
    assert analyze(crowd.assign(machine="lab-" + crowd["worker"])).machines.empty


@pytest.mark.parametrize("points", [5, 11])
def test_a_machine_that_rates_as_well_as_people_has_their_accuracy(points):
    rng = np.random.default_rng(1)
    truth = rng.uniform(0.25, 0.75, 400) * points

    def rater(name, bias):
        rating = (truth + points * rng.normal(bias, 0.08, 400)).round().clip(1, points)
        return table(name, rating.astype(int), np.arange(points + 1))

    raters = [*(rater(f"w{n}", 0) for n in range(5)), rater("even", 0), rater("high", 0.2)]
    result = analyze(pd.concat(raters).assign(kind="rating"), machines=["even", "high"])
    usual = result.workers["accuracy"].mean()
    assert result.machines["accuracy"].tolist() == pytest.approx([usual, usual], abs=0.07)
    (note,) = (note for note in result.notes if "higher or lower" in note)
    assert "'high' +" in note
    assert "even" not in note


def test_accuracy_is_of_the_whole_job_where_people_took_the_hard_tasks():
    machines = pd.concat(table(f"m{n}", noisy(0.8, 20 + n)) for n in range(3)).assign(machine=True)
    disputed = machines.groupby("task")["label"].nunique() > 1
    checked = people(1, 1)[lambda x: (x["task"] < 100) | x["task"].map(disputed)]
    found = analyze(pd.concat([checked, machines])).machines
    assert found["accuracy"].tolist() == pytest.approx([0.8] * 3, abs=0.04)
    assert (found["accuracy_high"] - found["accuracy_low"]).between(0.05, 0.15).all()


def test_a_ranking_says_that_it_leaves_the_machines_out():
    votes = pd.DataFrame({"worker": ["u", "v", "gpt-4o"], "left": "a", "right": list("bbc")})
    result = analyze(votes.assign(label="a"))
    assert result.ranking.index.tolist() == ["a", "b"]
    assert any("people's answers alone" in note for note in result.notes)


def test_a_note_says_when_a_job_is_too_large_to_learn_from(monkeypatch):
    monkeypatch.setattr("crowdtell.estimators.evidence.prediction.predictor.MOST_CELLS", 1000)
    notes = analyze(pd.concat([people(0.9, 0.9), models()])).notes
    assert any("600 tasks times 3 labels is over the limit of 1,000" in note for note in notes)
