import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from crowdtell.cli import main
from crowdtell.estimators import analyze, read_answers
from crowdtell.estimators.spending import worth_another_answer
from crowdtell.outputs.results import write_results
from crowdtell.schema import InputError
from crowdtell.simulator import simulate

AGREE = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]


def crowd(ways=None, tasks=150, raters=8, top=5, noise=0.12, seed=0):
    """Everyone rates every task. `ways` turns a rater's honest view, from 0 to 1, into another."""
    rng = np.random.default_rng(seed)
    truth = rng.beta(3, 3, tasks)
    sheets = {f"r{n}": truth + rng.normal(0, noise, tasks) for n in range(raters)}
    for name, way in (ways or {}).items():
        sheets[name] = way(truth + rng.normal(0, noise / 2, tasks), rng)
    ratings = (1 + pd.DataFrame(sheets).clip(0, 1) * (top - 1)).round().astype(int)
    answers = ratings.rename_axis(index="task", columns="worker").stack().reset_index(name="label")
    return answers, pd.Series(1 + truth * (top - 1))


@pytest.fixture(scope="module")
def mixed():
    answers, truth = crowd(
        {
            "high": lambda view, _: view + 0.28,
            "low": lambda view, _: view - 0.28,
            "narrow": lambda view, _: 0.5 + (view - 0.5) / 2.5,
            "wide": lambda view, _: 0.5 + (view - 0.5) * 2.5,
            "reversed": lambda view, _: 1 - view,
            "random": lambda view, rng: rng.random(len(view)),
            "middle": lambda view, _: np.full(len(view), 0.5),
        }
    )
    return analyze(answers), answers, truth


def test_how_a_scale_is_used_is_described_and_counts_against_no_one(mixed):
    workers = mixed[0].workers
    assert set(workers.loc[["high", "low", "narrow", "wide"], "verdict"]) == {"keep"}
    assert workers.loc[["high", "low"], "bias"].tolist() == pytest.approx([1.1, -1.1], abs=0.2)
    assert workers.loc["narrow", "spread"] < 0.75 < 1.3 < workers.loc["wide", "spread"]
    assert "higher than others" in workers.loc["high", "reason"]
    assert "less of the scale" in workers.loc["narrow", "reason"]
    assert workers.loc["high", "accuracy"] > workers.loc["r0", "accuracy"] - 0.1


def test_a_reversed_scale_is_retrained_and_unrelated_ratings_are_excluded(mixed):
    workers = mixed[0].workers.loc[["reversed", "random", "middle"]]
    assert workers["verdict"].tolist() == ["retrain", "exclude", "exclude"]
    assert "in reverse" in workers.loc["reversed", "reason"]
    assert "the same rating, '3', on 150 of 150" in workers.loc["middle", "reason"]


def test_scores_beat_the_mean_and_their_error_is_stated(mixed):
    result, answers, truth = mixed
    error = (result.labels["score"] - truth).abs().mean()
    assert error < 0.7 * (answers.groupby("task")["label"].mean() - truth).abs().mean()
    assert result.summary["expected_accuracy"] is None
    assert result.summary["errors"][0]["expected"] == pytest.approx(error, rel=0.7)
    assert (result.labels["label"] - result.labels["score"]).abs().max() < 1


@pytest.mark.parametrize("changes", [{}, {"answers_per_task": 2}, {"bounds": [0, 100]}])
def test_intervals_cover_about_nine_in_ten(changes):
    covered = []
    for seed in range(4):
        simulated = simulate("ratings", seed, **changes)
        labels = analyze(simulated.answers).labels
        covered += list(simulated.truth[labels.index].between(labels.score_low, labels.score_high))
    assert 0.85 <= np.mean(covered) <= 0.95


def test_a_fair_share_who_rate_the_other_way_hold_a_view():
    answers, _ = crowd({f"camp{n}": lambda view, _: 1 - view for n in range(5)})
    assert set(analyze(answers).workers["verdict"]) == {"keep"}


def test_gold_unseats_a_reversed_majority_and_is_measured_as_an_error():
    answers, truth = crowd({f"x{n}": lambda view, _: 1 - view for n in range(7)}, raters=4)
    result = analyze(answers, gold=truth[:25].round(2))
    assert result.labels["score"].corr(truth) > 0.95
    assert result.labels["score"][:25].tolist() == truth[:25].round(2).tolist()
    assert result.workers["verdict"].value_counts().to_dict() == {"retrain": 7, "keep": 4}
    assert result.summary["errors"][0]["measured"]["tasks"] == 25
    assert result.summary["measured_accuracy"] is None


def test_gold_corrects_a_bias_that_everyone_shares():
    answers, truth = crowd(top=101, noise=0.05)
    labels = analyze(answers, gold=(truth[:20] - 12).round()).labels
    assert (labels["score"] - (truth - 12))[20:].mean() == pytest.approx(0, abs=2)


def test_the_audit_measures_the_error_of_scores():
    answers, truth = crowd()
    labels = analyze(answers).labels
    sample = labels.index[labels["audit"]]
    measured = analyze(answers, gold=truth[sample]).summary["errors"][0]["measured"]
    assert measured["sample"] == "audit"
    assert measured["error"] == pytest.approx((labels.score - truth)[sample].abs().mean(), abs=0.01)


def test_history_lets_a_few_ratings_be_judged():
    ways = {"random": lambda view, rng: rng.random(len(view))}
    earlier, later = analyze(crowd(ways)[0]).workers, crowd(ways, tasks=4, seed=1)[0]
    later = later.assign(kind="rating")
    assert analyze(later).workers.loc["random", "careless"] < 0.5
    assert analyze(later, history=earlier).workers.loc["random", "careless"] > 0.5


@pytest.mark.parametrize(
    "words",
    [
        AGREE,
        ["strongly disagree", "somewhat disagree", "neutral", "somewhat agree", "strongly agree"],
        ["Very dissatisfied", "Dissatisfied", "Neutral", "Satisfied", "Very satisfied"],
        ["Not at all useful", "Slightly useful", "Moderately useful", "Useful", "Very useful"],
        ["Never", "Rarely", "Sometimes", "Often", "Always"],
        ["Very poor", "Poor", "Fair", "Good", "Excellent"],
        ["Very negative", "Negative", "Neutral", "Positive", "Very positive"],
        ["1 - Awful", "2", "3", "4", "5 - Superb"],
        ["1 star", "2 stars", "3 stars", "4 stars", "5 stars"],
    ],
)
def test_a_scale_in_words_gives_the_scores_of_its_numbers(words):
    answers, _ = crowd({"high": lambda view, _: view + 0.3}, tasks=60, noise=0.2)
    numbers = analyze(answers).labels
    result = analyze(answers.assign(label=np.array(words)[answers["label"] - 1]))
    assert result.labels["score"].tolist() == pytest.approx(numbers["score"].tolist())
    assert result.labels["label"].tolist() == [words[point - 1] for point in numbers["label"]]
    assert any("as ratings" in note for note in result.notes)


@pytest.mark.parametrize("other", ["Don't know", "N/A", "99"])
def test_dont_know_is_no_point_of_the_scale(other):
    answers, truth = crowd(noise=0.2)
    unknown = (answers.index % 9 == 0) | (answers["task"] == 0)
    labels = answers["label"].astype(str).mask(unknown, other)
    result = analyze(answers.assign(label=labels, kind="rating" if other == "99" else ""))
    assert result.labels.loc[0, "label"] == other
    assert np.isnan(result.labels.loc[0, "score"])
    assert (result.labels["score"] - truth).abs().mean() < 0.3
    assert set(result.workers["verdict"]) == {"keep"}
    assert any("as no rating" in note and other in note for note in result.notes)


def test_the_user_can_give_the_order_and_is_asked_for_one_that_is_unknown():
    answers, truth = crowd()
    sizes = ["speck", "crumb", "lump", "slab", "heap"]
    answers["label"] = np.array(sizes)[answers["label"] - 1]
    assert "score" not in analyze(answers).labels
    assert analyze(answers, scale=sizes).labels["score"].corr(truth) > 0.95
    ordered = answers.assign(label=pd.Categorical(answers["label"], sizes, ordered=True))
    assert analyze(ordered).labels["score"].corr(truth) > 0.95
    with pytest.raises(InputError, match=r"order is not known.*--scale"):
        analyze(answers.assign(kind="rating"))
    with pytest.raises(InputError, match="no answer is on the scale"):
        analyze(answers, scale=["a", "b"])


@pytest.mark.parametrize("classes", [4, 6, 10, 40])
@pytest.mark.parametrize("confusion", ["any", "twin"])
def test_integer_codes_for_classes_stay_classes(classes, confusion):
    rng = np.random.default_rng(classes)
    truth = np.repeat(rng.integers(classes, size=600), 4)
    wrong = rng.integers(classes, size=len(truth))
    if confusion == "twin":
        wrong = np.where(rng.random(len(truth)) < 0.8, truth ^ 1, wrong)
    labels = np.where(rng.random(len(truth)) < 0.72, truth, wrong)
    rows = np.arange(len(truth))
    answers = pd.DataFrame({"task": rows // 4, "worker": rows % 23, "label": labels})
    assert set(analyze(answers).answers["kind"]) == {"single"}


@pytest.mark.parametrize(("top", "noise"), [(5, 0.05), (5, 0.3), (7, 0.15), (101, 0.1)])
def test_numbers_in_a_file_are_recognized_unless_declared_otherwise(tmp_path, top, noise):
    crowd(top=top, noise=noise, raters=4, tasks=300)[0].to_csv(tmp_path / "a.csv", index=False)
    assert set(read_answers(tmp_path / "a.csv")["kind"]) == {"rating"}
    assert "score" not in analyze(read_answers(tmp_path / "a.csv", kind="single")).labels


def test_skewed_numbers_keep_their_own_scale():
    rng = np.random.default_rng(0)
    truth = rng.lognormal(4, 1, 200)
    answers = pd.DataFrame({"task": np.repeat(range(200), 6), "worker": np.tile(range(6), 200)})
    answers["label"] = truth[answers["task"]] * rng.lognormal(0, 0.15, len(answers))
    ratio = analyze(answers).labels["score"] / truth
    assert 0.85 < ratio.quantile(0.05) < ratio.quantile(0.95) < 1.2


def test_missing_the_few_tasks_that_differ_is_too_little_to_exclude():
    answers, _ = crowd(tasks=100)
    high = (answers["task"] < 3) & (answers["worker"] != "r0") & (answers.index % 3 > 0)
    answers["label"] = np.where(high, 4 + answers.index % 2, 1)
    assert analyze(answers.assign(kind="rating")).workers.loc["r0", "verdict"] != "exclude"


def test_spending_aims_at_the_width_of_an_interval():
    answers, _ = crowd(noise=0.2)
    result = analyze(answers[(answers["task"] >= 30) | (answers["worker"] < "r2")])
    widths = result.labels["score_high"] - result.labels["score_low"]
    wanted = worth_another_answer(result, width=1.25).index
    assert set(wanted) == set(widths.index[widths > 1.25])
    assert 15 < len(wanted) == (wanted < 30).sum()


def test_questions_keep_their_own_scales():
    parts = {"stars": crowd(tasks=12)[0], "percent": crowd(tasks=12, top=101)[0]}
    answers = pd.concat(part.assign(question=name, kind="rating") for name, part in parts.items())
    scores = analyze(answers).labels["score"].unstack()
    assert scores["stars"].max() <= 5 < scores["percent"].min()


def test_the_outputs_speak_of_a_typical_error(mixed, tmp_path):
    told = []
    page = write_results(mixed[0], tmp_path, tell=told.append).read_text()
    assert "a typical error of 0." in told[0]
    assert "How raters use the scale" in page
    assert "probably right" not in page + told[0]
    assert "(ordinal)" in page
    assert {"score", "score_low", "score_high"} <= set(pd.read_csv(tmp_path / "labels.csv"))


def test_a_plan_aims_at_the_width_of_an_interval(tmp_path):
    def plan(*goal):
        options = ["--preset", "ratings", "--tasks", "1000", "--out", str(tmp_path), *goal]
        return CliRunner().invoke(main, ["plan", *options]).output

    assert "--width" in plan("--accuracy", "0.9")
    assert "To reach 1.3:" in plan("--width", "1.3")
    widths = pd.read_csv(tmp_path / "plan.csv", index_col=0)["crowdtell, fixed"].dropna()
    assert widths[7] < 1.3 < widths[2]


@pytest.mark.parametrize("favorite", [0, 2, 4])
def test_a_worker_who_keeps_to_one_code_does_not_turn_classes_into_ratings(favorite):
    rng = np.random.default_rng(0)
    truth = rng.integers(5, size=1000)
    rows = [(task, "lazy", favorite) for task in range(1000)]
    for task, true in enumerate(truth):
        for worker in rng.choice(20, 3 if task < 200 else 1, replace=False):
            rows.append((task, f"w{worker}", true if rng.random() < 0.8 else rng.integers(5)))
    labels = analyze(pd.DataFrame(rows, columns=["task", "worker", "label"])).labels
    assert "score" not in labels
    assert (labels["label"] == truth).mean() > 0.8


def test_short_records_do_not_draw_scores_toward_the_middle():
    job = simulate("ratings", tasks=200, workers=300, mix=["careful"])
    score = analyze(job.answers).labels["score"]
    assert np.polyfit(score, job.truth[score.index], 1)[0] == pytest.approx(1, abs=0.2)


def test_intervals_allow_for_careless_raters_whom_short_records_hide():
    covered = []
    for seed in range(12):
        job = simulate("ratings", seed, tasks=30)
        labels = analyze(job.answers.assign(kind="rating")).labels
        covered += list(job.truth[labels.index].between(labels["score_low"], labels["score_high"]))
    assert 0.84 < np.mean(covered) < 0.95


UNRULY = {
    "high": lambda view, _: view + 0.25,
    "reversed": lambda view, _: 1 - view,
    "random": lambda view, rng: rng.random(len(view)),
}


@pytest.mark.parametrize("noise", [0.05, 0.12])
@pytest.mark.parametrize("seed", range(3))
def test_a_reversed_and_a_careless_rater_do_not_hide_a_scale(noise, seed):
    result = analyze(crowd(UNRULY, tasks=40, raters=5, noise=noise, seed=seed)[0])
    assert set(result.answers["kind"]) == {"rating"}
    assert result.workers.loc[["high", "reversed"], "verdict"].tolist() == ["keep", "retrain"]


@pytest.mark.parametrize("noise", [0.05, 0.12])
def test_confidence_follows_the_score_and_accuracy_allows_for_bias(noise):
    answers, truth = crowd(UNRULY, raters=5, noise=noise)
    result = analyze(answers.assign(kind="rating"))
    labels, accuracy = result.labels, result.workers["accuracy"]
    halfway = (labels["score"] % 1 - 0.5).abs() < 0.05
    assert labels["confidence"][halfway].max() < 0.7
    right = (labels["label"] == truth.round()).mean()
    assert labels["confidence"].mean() == pytest.approx(right, abs=0.06)
    assert accuracy["high"] > accuracy["r0"] - 0.1


@pytest.mark.parametrize(
    ("codes", "noted"),
    [([1, 2, 3], True), (list("01234"), True), ([0, 1], False), ([1, 2, 7, 9], False)],
)
def test_consecutive_numbers_are_not_read_as_classes_in_silence(codes, noted):
    rows = np.arange(120)
    labels = np.array(codes)[rows // 3 % len(codes)]
    answers = pd.DataFrame({"task": rows // 3, "worker": rows % 3, "label": labels})
    assert any("--kind rating" in note for note in analyze(answers).notes) == noted
    assert not any("--kind" in note for note in analyze(answers.assign(kind="single")).notes)


def test_the_snippets_radio_buttons_are_ratings_unless_the_user_says_otherwise(tmp_path):
    answers, path = crowd(UNRULY, tasks=40)[0], tmp_path / "export.csv"
    recorded = answers.assign(kind="single", lost_events=0)
    recorded.to_csv(path, index=False)
    scores = analyze(answers).labels["score"].sort_values().tolist()
    for table in (recorded, read_answers(path)):
        assert sorted(analyze(table).labels["score"]) == pytest.approx(scores, abs=0.01)
    assert "score" not in analyze(read_answers(path, kind="single")).labels
    assert "score" not in analyze(answers.assign(kind="single")).labels


def test_naming_one_of_the_snippets_questions_leaves_the_other_open(tmp_path):
    answers = crowd(tasks=40)[0].assign(kind="single", lost_events=0)
    pd.concat(answers.assign(question=name) for name in "ab").to_csv(
        tmp_path / "a.csv", index=False
    )
    result = analyze(read_answers(tmp_path / "a.csv", kind={"a": "single"}))
    kinds = result.answers.groupby("question")["kind"].first()
    assert kinds.to_dict() == {"a": "single", "b": "rating"}
