import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

from crowdtell.estimators import BradleyTerry, NoisyBradleyTerry, analyze, next_pairs, read_answers
from crowdtell.schema import InputError
from crowdtell.simulator import simulate

CORE = ["worker", "left", "right", "label"]


def compare(scores, workers=20, each=100, seed=0, name="w"):
    """Careful workers who all have these scores."""
    rng, scores = np.random.default_rng(seed), pd.Series(scores)
    left = rng.integers(len(scores), size=workers * each)
    right = (left + rng.integers(1, len(scores), size=len(left))) % len(scores)
    won = rng.random(len(left)) < expit(scores.to_numpy()[left] - scores.to_numpy()[right])
    columns = {"left": left, "right": right, "label": np.where(won, left, right)}
    table = pd.DataFrame({column: scores.index[codes] for column, codes in columns.items()})
    return table.assign(worker=[f"{name}{n // each}" for n in range(len(left))])


def spread(items, seed=0, deviation=1.2):
    scores = np.random.default_rng(seed).normal(0, deviation, items)
    return pd.Series(scores - scores.mean(), [f"i{n}" for n in range(items)])


def rows(*texts):
    return pd.DataFrame([text.split() for text in texts], columns=CORE)


def test_a_crowd_that_all_prefers_one_item_agrees():
    result = analyze(compare({"X": 20, "Y": 0}, workers=8, each=20))
    assert set(result.workers["verdict"]) == {"keep"}
    assert result.labels.loc["X vs Y", "label"] == "X"
    assert result.ranking[["rank_low", "rank_high"]].to_numpy().tolist() == [[1, 1], [2, 2]]
    assert np.isfinite(result.ranking["score_high"]).all()
    assert result.agreement["alpha"].iloc[0] == pytest.approx(1)


def test_without_a_task_every_row_counts():
    table = rows("w a b a", "w a b a", "w b a b")
    assert analyze(table).summary["answers"] == 3
    assert analyze(analyze(table).answers).summary["answers"] == 3
    assert analyze(table.drop(columns="worker").assign(task=1)).summary["answers"] == 3
    assert analyze(table.assign(task=1)).summary["answers"] == 2  # once with each side


def test_a_task_with_several_pairs_is_their_prompt():
    result = analyze(rows("u a b a", "v b a a", "u a c c").assign(task=7))
    assert result.labels["label"].to_dict() == {"7: a vs b": "a", "7: a vs c": "c"}
    assert set(result.answers["prompt"]) == {7}


@pytest.mark.parametrize(
    "words", [("left", "right", "tie"), ("A", "B", "Tie"), ("model_a", "model_b", "tie (bothbad)")]
)
def test_a_label_may_name_a_side(words):
    table = pd.DataFrame({"worker": "w", "left": list("ACC"), "right": list("CDB"), "label": words})
    assert analyze(table).answers["label"].tolist() == ["A", "D", "tie"]


def test_items_may_be_numbers_or_be_called_like_sides():
    numbers = pd.DataFrame({"left": [1, 2, 3], "right": [2, 1, 1], "label": [2, 2, "tie"]})
    assert analyze(numbers).ranking.index[0] == 2
    assert analyze(rows("u B A A", "v A B A", "w B A A")).ranking.index[0] == "A"


def test_other_questions_about_two_items_are_not_comparisons():
    result = analyze(rows("u a b yes", "v a b yes", "u c d no").assign(task=[1, 1, 2]))
    assert result.ranking.empty


def test_a_label_that_is_neither_item_is_named():
    with pytest.raises(InputError, match="1 label: 'c'"):
        analyze(rows("u a b a", "v a b b", "w a b c"))
    with pytest.raises(InputError, match="column named right"):
        analyze(rows("u a b a").drop(columns="right").assign(kind="pair"))


def test_rows_that_compare_nothing_are_skipped_and_counted():
    table = rows("u a b a", "u a a a", "v a b b", "w a b a")
    table.loc[2, "label"] = None
    result = analyze(table)
    assert result.summary["answers"] == 2
    assert sum(note.startswith("Skipped 1 comparison") for note in result.notes) == 2


def test_groups_that_never_meet_are_not_put_in_order():
    table = pd.concat([compare({"a": 3, "b": 0}), compare({"c": 1, "d": 0})])
    result = analyze(table)
    assert result.ranking.loc[list("abcd"), "rank_low"].tolist() == [1, 2, 1, 2]
    assert result.ranking.loc[list("abcd"), "rank_high"].tolist() == [3, 4, 3, 4]
    assert any("2 groups" in note for note in result.notes)


def test_ties_and_a_task_that_goes_against_the_ranking_keep_their_labels():
    table = compare({"a": 2, "b": 0}).assign(task=lambda x: x.index % 100)
    table.loc[table["task"] == 0, "label"] = "b"
    table.loc[(table["task"] == 1) & (table["worker"] != "w0"), "label"] = "tie"
    assert analyze(table).labels["label"][:3].tolist() == ["b", "tie", "a"]


@pytest.mark.parametrize(("habit", "reason"), [("left", "left item"), ("tie", "a tie")])
def test_always_the_same_choice_is_excluded(habit, reason):
    lazy = compare(spread(30), workers=1, each=40, seed=1, name="x")
    lazy["label"] = lazy.get(habit, habit)
    workers = analyze(pd.concat([compare(spread(30)), lazy])).workers
    assert workers.index[workers["verdict"] != "keep"].tolist() == ["x0"]
    assert workers.loc["x0", "verdict"] == "exclude"
    assert f"{reason} in 40 of 40" in workers.loc["x0", "reason"]


def test_guessers_are_found_where_each_item_is_in_one_task_only():
    rng = np.random.default_rng(0)
    task, worker = np.divmod(np.arange(1000), 5)
    right = rng.random(1000) < np.where(worker == 0, 0.5, 0.9)
    table = pd.DataFrame({"worker": worker, "left": task, "right": task + 1000})
    swapped = rng.random(1000) < 0.5
    table.loc[swapped, ["left", "right"]] = table.loc[swapped, ["right", "left"]].to_numpy()
    result = analyze(table.assign(label=np.where(right, task, task + 1000)))
    assert result.workers["verdict"].tolist() == ["exclude", *["keep"] * 4]
    assert (result.labels["label"] < 1000).mean() > 0.95


@pytest.mark.parametrize(
    ("items", "others", "workers", "each"),
    [
        (2, -spread(2, deviation=8), 1, 60),
        (12, spread(12, 5, 2), 1, 150),
        (40, -spread(40), 7, 60),
        (60, spread(60, 5, 2), 8, 80),
    ],
    ids=["one of two", "one of their own", "a camp with the reverse", "a camp with another"],
)
def test_taste_is_not_error(items, others, workers, each):
    usual = spread(items, deviation=8 if items == 2 else 1.2)
    table = pd.concat([compare(usual), compare(others, workers, each, 1, "x")])
    verdicts = analyze(table).workers["verdict"]
    assert "exclude" not in set(verdicts)
    assert (verdicts.filter(like="x") == "keep").mean() > 0.8


def test_a_minority_counts_in_the_score():
    table = pd.concat([compare({"X": 9, "Y": 0}, 14), compare({"X": 0, "Y": 9}, 6, name="x")])
    scores = analyze(table).ranking["score"]
    assert scores["X"] - scores["Y"] == pytest.approx(logit(0.7), abs=0.1)


def test_choosing_the_worse_item_is_retrained():
    table = pd.concat([compare(spread(30)), compare(-spread(30), 1, seed=1, name="x")])
    worker = analyze(table).workers.loc["x0"]
    assert worker["verdict"] == "retrain"
    assert "the worse item" in worker["reason"]
    assert analyze(table, opinion=True).workers.loc["x0", "verdict"] == "keep"


def test_reliability_and_side_bias_follow_the_truth():
    crowd = simulate("pairs", tasks=4000, workers=30, answers_per_worker=None, mix=["careful"])
    found = analyze(crowd.answers).workers.query("answers > 300")
    for column in ("reliability", "side_bias"):
        assert found[column].corr(crowd.workers[column]) > 0.6


@pytest.mark.parametrize("items", [30, 600])
def test_intervals_cover(items):
    covered = []
    for seed in range(600 // items // 2 or 1):
        scores = spread(items, seed)
        ranking = analyze(compare(scores, each=2 * items, seed=seed)).ranking.loc[scores.index]
        ranks = scores.rank(ascending=False)
        covered.append(
            [
                scores.between(ranking["score_low"], ranking["score_high"]).mean(),
                ranks.between(ranking["rank_low"], ranking["rank_high"]).mean(),
            ]
        )
    assert np.mean(covered, axis=0) == pytest.approx(0.9, abs=0.05)


def test_few_prompts_give_wider_intervals():
    def width(prompts):
        ranking = analyze(simulate("pairs", prompts=prompts).answers).ranking
        return (ranking["score_high"] - ranking["score_low"]).mean()

    assert width(8) > 1.5 * width(800)


def test_memory_does_not_grow_with_the_square_of_the_items():
    table = compare(spread(8000), workers=20, each=1000)
    tracemalloc.start()
    analyze(table)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8000**2 * 2


def test_bradley_terry_gives_the_odds_that_were_seen():
    scores = BradleyTerry().fit_predict(rows(*["w a b a"] * 2, "w b a tie", "w b a tie"))
    assert scores.to_dict() == pytest.approx({"a": 0.75, "b": 0.25}, abs=1e-3)
    unbeaten = BradleyTerry(n_iter=50).fit_predict(rows("w a b a", "w b c b"))
    assert unbeaten["a"] > unbeaten["b"] > unbeaten["c"] > 0
    with pytest.raises(InputError, match="such as 'c'"):
        BradleyTerry().fit(rows("w a b c"))


def test_noisy_bradley_terry_sees_through_a_one_sided_worker():
    lazy = compare(spread(10), 1, name="x").assign(label=lambda table: table["left"])
    model = NoisyBradleyTerry().fit(pd.concat([compare(spread(10)), lazy]))
    assert model.skills_["x0"] < 0.1 < 0.6 < model.skills_.drop("x0").min()
    assert model.biases_["x0"] > 0.9
    assert model.scores_.corr(spread(10), method="spearman") > 0.9


def test_next_pairs_start_with_every_item_and_never_repeat():
    first = next_pairs(None, "abcdefgh", 4)
    assert sorted([*first["left"], *first["right"]]) == list("abcdefgh")
    every = next_pairs(None, "abcde", 99)
    assert (
        len({frozenset(pair) for pair in every[["left", "right"]].to_numpy()}) == len(every) == 10
    )
    assert next_pairs(None, "a").empty


def test_next_pairs_are_new_items_and_close_rivals():
    scores = spread(30, deviation=2)
    result = analyze(compare(scores))
    assert "new" in next_pairs(result, [*scores.index, "new"]).iloc[0].tolist()
    pairs = next_pairs(result, scores.index)
    assert pairs["priority"].is_monotonic_decreasing
    assert (pairs["left"].map(scores) - pairs["right"].map(scores)).abs().mean() < 1


@pytest.mark.parametrize(("items", "workers", "each"), [(2, 5, 10), (5, 5, 10), (10, 5, 20)])
def test_guessers_give_no_confident_labels(items, workers, each):
    def confidence(deviation):
        jobs = (compare(spread(items, s, deviation), workers, each, s) for s in range(8))
        return np.mean([analyze(job).summary["expected_accuracy"] for job in jobs])

    assert confidence(0) < 0.6 < 0.7 < confidence(2)


def test_a_worker_may_give_nothing_but_repeats():
    table = rows("u a b a", "v a b a", "u a c c", "v b c c", "w a b a", "w b a a")
    assert analyze(table).summary["workers"] == 3


@pytest.mark.parametrize("options", [{}, {"kind": {"tags": "multi"}}])
def test_other_questions_keep_their_kinds_beside_comparisons(options):
    keys = pd.DataFrame({"task": np.arange(36) // 3, "worker": np.arange(36) % 3})
    pairs = keys.assign(question="better", left="x", right="y", label="x")
    tags = keys.assign(question="tags", label=np.repeat(["a|b", "a", "b|c", "c"], 9))
    answers = analyze(read_answers(pd.concat([pairs, tags]), **options)).answers
    assert dict(answers.groupby("question")["kind"].first()) == {"better": "pair", "tags": "multi"}
