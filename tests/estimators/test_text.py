import numpy as np
import pandas as pd
import pytest
from rapidfuzz.distance import Levenshtein

from crowdtell.estimators import ROVER, analyze
from crowdtell.schema import InputError
from crowdtell.simulator import fit_scenario, simulate

CORE = ["task", "worker", "label", "kind"]


def merged(*texts):
    table = pd.DataFrame({"task": 1, "worker": range(len(texts)), "label": texts, "kind": "text"})
    return analyze(table).labels["label"].iloc[0]


def error_rate(found, truth):
    found, truth = (each.str.strip(".").str.lower().str.split() for each in (found, truth))
    return sum(map(Levenshtein.distance, found[truth.index], truth)) / truth.map(len).sum()


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (
            [
                "Dr. Lee said, “a big cat sat.”",
                "Dr. Li said, “the big cat sat.”",
                "dr lee said the big hat sat",
            ],
            "Dr. Lee said, “the big cat sat.”",
        ),
        (
            ["Well, it rained all day.", "It rained hall day.", "It reined all day long."],
            "It rained all day.",
        ),
        (["It’s 3.50 a peace", "it's 3.15 a piece", "Its 3.50 a piece"], "It’s 3.50 a piece"),
        (
            ["今日は良い電気です。", "今日は悪い天気です。", "明日は良い天気です。"],
            "今日は良い天気です。",
        ),
        (["ฉันกินข้าวเย็ม", "ฉันกิมข้าวเย็น", "ฉันกินขาวเย็น"], "ฉันกินข้าวเย็น"),
        (["मैं घर जा रही हूँ", "मैं घर आ रहा हूँ", "मैं दर जा रहा हूँ"], "मैं घर जा रहा हूँ"),
        (["-5", "5", "-5"], "-5"),
        (["👍", "👍", "👎"], "👍"),
        (["Paris", " Paris ", "paris", "Lyon"], "Paris"),
        ([12, 12, 13], "12"),
    ],
)
def test_texts_are_merged_word_by_word_and_stay_readable(texts, expected):
    assert merged(*texts) in (expected, expected.replace("’", "'"), expected.replace("It’", "it'"))


def test_a_long_text_is_merged():
    rng = np.random.default_rng(0)
    truth = rng.integers(500, size=3000).astype(str)
    texts = [" ".join(np.where(rng.random(3000) < 0.05, "um", truth)) for _ in range(5)]
    assert Levenshtein.distance(merged(*texts).split(), truth.tolist()) < 15


def test_records_beat_a_plain_vote_and_confidence_follows_the_errors():
    crowd = simulate("transcripts", answers_per_task=3)
    result = analyze(crowd.answers[CORE])
    ours = error_rate(result.labels["label"], crowd.truth)
    assert ours < 0.8 * error_rate(ROVER().fit_predict(crowd.answers), crowd.truth)
    assert 100 * ours < result.summary["errors"][0]["expected"] < 200 * ours
    doubtful = result.labels["needs_review"]
    assert error_rate(result.labels["label"], crowd.truth[doubtful]) > 1.5 * ours


def test_gold_measures_the_word_error_rate():
    crowd = simulate("transcripts")
    gold = crowd.truth[:100]
    measured = analyze(crowd.answers[CORE], gold).summary["errors"][0]["measured"]
    assert (
        measured["low"]
        < 100 * error_rate(analyze(crowd.answers).labels["label"], gold)
        < measured["high"]
    )


def test_writing_down_only_a_part_is_retrained_and_a_stock_phrase_is_named():
    crowd = simulate("transcripts", answers_per_worker=50)
    workers = analyze(crowd.answers[CORE]).workers.join(crowd.workers["persona"])
    assert "retrain" in set(workers.query("persona == 'misunderstanding'")["verdict"])
    assert workers.query("verdict == 'exclude'")["reason"].str.contains("the same text").any()


def test_rover_is_called_as_crowd_kits():
    table = pd.DataFrame({"task": [1, 1, 1, 2], "text": ["a-b-c-d", "a-x-c", "y-b-c", "e"]})
    texts = ROVER(lambda text: text.split("-"), "+".join).fit_predict(table)
    assert texts.to_dict() == {1: "a+b+c", 2: "e"}
    with pytest.raises(InputError, match="task and text"):
        ROVER().fit(table[["task"]])


def with_comments(share):
    """Careful workers' choices, and a comment of their own on a `share` of their tasks."""
    choices = simulate("demo", mix=["careful"], tasks=120, answers_per_worker=40).answers[CORE]
    rng = np.random.default_rng(0)
    texts = [" ".join(rng.integers(300, size=9).astype(str)) for _ in range(len(choices))]
    comments = choices.assign(label=texts, question="reason", kind="text", pastes=0)
    return choices.assign(question="mood"), comments[rng.random(len(choices)) < share].copy()


def test_comments_are_not_merged_but_empty_repeated_and_pasted_ones_are_evidence():
    choices, comments = with_comments(1)
    empty, repeats, pastes = sorted(set(choices["worker"]))[:3]
    before = analyze(pd.concat([choices, comments])).workers
    comments.loc[comments["worker"] == empty, "label"] = ""
    comments.loc[comments["worker"] == repeats, "label"] = "Good!"
    comments.loc[comments["worker"] == pastes, "pastes"] = 1
    result = analyze(pd.concat([choices, comments]))
    assert len(result.labels) == 120
    assert (before["comments"] == "").all()
    flagged = result.workers.query("comments != ''")
    assert flagged["comments"].str.split().str[0].to_dict() == {
        empty: "Left",
        repeats: "Repeated",
        pastes: "Pasted",
    }
    assert (flagged["careless"] > 2 * before["careless"][flagged.index]).all()
    assert "exclude" not in set(flagged["verdict"])


def test_optional_comments_may_be_left_out_or_be_a_stock_phrase():
    choices, comments = with_comments(0.3)
    silent, brief = sorted(set(choices["worker"]))[:2]
    comments.loc[comments["worker"] == brief, "label"] = "no problems"
    workers = analyze(pd.concat([choices, comments[comments["worker"] != silent]])).workers
    assert (workers["comments"] == "").all()


def test_a_pilot_of_texts_gives_a_crowd_like_it():
    pilot = simulate("transcripts", tasks=100, words=8).answers
    assert fit_scenario(pilot).kind == "text"


def test_text_among_the_choices_of_one_question_is_left_out():
    table = simulate("demo").answers[CORE]
    typed = table["task"].isin(table["task"].unique()[:30])
    table.loc[typed, ["label", "kind"]] = "none of these fit", "text"
    assert analyze(table).summary["answers"] == (~typed).sum()


@pytest.mark.parametrize("writers", [2, 3, 5])
def test_writers_who_err_on_different_words_are_expected_to_correct_each_other(writers):
    rng = np.random.default_rng(0)
    words = np.array([f"word{n}" for n in range(50)])
    truth = rng.choice(words, (80, 10))
    heard = np.repeat(truth, writers, axis=0)
    heard = np.where(rng.random(heard.shape) < 0.07, rng.choice(words, heard.shape), heard)
    task, worker = np.divmod(np.arange(len(heard)), writers)
    answers = pd.DataFrame({"task": task, "worker": worker, "label": map(" ".join, heard)})
    result = analyze(answers.assign(kind="text"))
    true = 100 * error_rate(result.labels["label"], pd.Series(map(" ".join, truth)))
    assert true - 1 < result.summary["errors"][0]["expected"] < true + 2
