import numpy as np
import pandas as pd
import pytest

from crowdtell.estimators.preparation import prepare
from crowdtell.schema import InputError


def table(labels, **columns):
    """Two workers a task."""
    at = np.arange(len(labels))
    return pd.DataFrame({"task": at // 2, "worker": at % 2, "label": labels} | columns)


def told(prepared):
    return "\n".join(prepared.notes)


def test_case_and_spaces_take_the_commonest_spelling():
    prepared = prepare(table(["Yes", "yes", "yes ", "Yes", "no"]))
    assert prepared.answers["label"].tolist() == ["Yes"] * 4 + ["no"]
    assert "'yes', 'yes ' into 'Yes'" in told(prepared)


def test_a_tie_between_spellings_does_not_depend_on_order():
    for labels in (["yes ", "yes", "Yes"], ["Yes", "yes", "yes "]):
        assert set(prepare(table(labels)).answers["label"]) == {"Yes"}


def test_spellings_merge_inside_sets_and_not_across_questions():
    answers = table([("b", "A"), {"a", "A"}, "a", "a"], question=["m", "m", "s", "s"])
    assert prepare(answers).answers["label"].tolist() == [["A", "b"], ["A"], "a", "a"]


def test_a_rare_near_spelling_is_kept_and_pointed_out():
    prepared = prepare(table(["positive"] * 6 + ["postiive", "class1"] + ["class2"] * 6))
    assert "postiive" in set(prepared.answers["label"])
    assert told(prepared).endswith("misspelled: 'postiive' (1 time) is like 'positive'.")


def test_the_first_answer_by_time_stands_and_the_rest_are_counted():
    answers = table(["late", "early", "untimed"], task=0, worker="w")
    timed = prepare(answers.assign(submitted_at=["2024-03-02", "2024-03-01", None]))
    assert timed.answers["label"].tolist() == ["early"]
    assert "2 repeated answers" in told(timed)
    assert prepare(answers).answers["label"].tolist() == ["late"]


def test_empty_labels_are_no_answer_except_in_a_multi_select():
    assert prepare(table(["a", None, " ", "b"])).answers["label"].tolist() == ["a", "b"]
    assert prepare(table([[1], None, 2, []])).answers["label"].tolist() == [[1], [], [2], []]
    assert prepare(table(["a|b", ""], kind="multi")).answers["label"].tolist() == [["a", "b"], []]


def test_a_question_asked_both_ways_is_a_multi_select():
    answers = prepare(table(["a|b", ["a"]], kind=["single", "multi"])).answers
    assert answers[["label", "kind"]].values.tolist() == [[["a|b"], "multi"], [["a"], "multi"]]


def test_free_text_is_left_out_and_that_is_said():
    answers = table(
        ["a", "b", "It is a cat", "No idea at all"], task=0, question=["q", "q", "why", "why"]
    )
    prepared = prepare(answers)
    assert list(prepared.answers) == ["task", "worker", "label", "kind"]
    assert "Did not merge 2 comments to 'why'" in told(prepared)


def test_the_callers_frame_is_untouched_and_integers_stay():
    answers = table([1, 0, 1], seconds=["1,5", "-1", "2"]).set_axis([7, 7, 7])
    before = answers.copy()
    prepared = prepare(answers)
    pd.testing.assert_frame_equal(answers, before)
    assert prepared.answers["label"].dtype == prepared.answers["task"].dtype == np.int64
    np.testing.assert_array_equal(prepared.answers["seconds"], [1.5, np.nan, 2])


def test_gold_is_used_where_it_can_be_and_the_rest_is_named():
    gold = pd.Series([" CAT", "fish", "cat", "cat", "dog", "dgo"], ["0", "1", "99", "2", "2", "3"])
    prepared = prepare(table(["cat", "dog"] * 4), gold)
    assert prepared.gold.to_dict() == {0: "cat", 1: "fish"}
    for named in ("answered: '99'", "chose: 'fish'", "coded: 'dgo'", "one gold label: '2'"):
        assert named in told(prepared)


@pytest.mark.parametrize("gold", [{0: "1"}, {0: "yes", 1: "no"}])
def test_gold_in_another_coding_is_not_used(gold):
    prepared = prepare(table(["cat", "dog"] * 2), gold)
    assert prepared.gold.empty
    assert "differently coded" in told(prepared)


def test_a_gold_label_that_the_crowd_missed_takes_the_crowds_type():
    assert prepare(table([1, 2]), {0: "7"}).gold.to_dict() == {0: 7}
    assert prepare(table([["a"], ["b"]]), {0: "a|fish"}).gold.to_dict() == {0: ["a", "fish"]}


def test_gold_finds_its_question_and_overrides_the_files_own():
    answers = table(
        ["a", "b", ["x"], ["y"]],
        task=0,
        question=["s", "s", "m", "m"],
        known_label=["a", "a", "y|x", None],
    )
    assert prepare(answers).gold.to_dict() == {(0, "s"): "a", (0, "m"): ["x", "y"]}
    assert prepare(answers, {0: "b"}).gold[0, "s"] == "b"
    assert prepare(answers, {(0, "m"): ""}).gold[0, "m"] == []


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        (table(["a"]).drop(columns="worker"), "no column named worker"),
        (table([]), "no answers"),
        (table([None, ""]), "no answers"),
        (table(["a"], kind="radio"), "single, multi, rating, pair or text"),
        ("answers.csv", "read_answers"),
    ],
)
def test_a_table_that_cannot_be_used_is_refused(answers, cause):
    with pytest.raises(InputError, match=cause):
        prepare(answers)


def test_of_gold_with_several_columns_the_one_that_was_asked_is_used():
    gold = pd.Series({(0, "text"): "A purr", (0, "pet"): "cat"})
    assert prepare(table(["cat", "dog"]), gold).gold.to_dict() == {0: "cat"}


def test_joined_labels_in_a_data_frame_are_pointed_out():
    answers = pd.DataFrame({"task": [1, 2, 3], "worker": "a", "label": ["x; y", "y", "x"]})
    assert "pass read_answers(table)" in prepare(answers).notes[0]


def test_ratings_stay_as_given_and_their_gold_may_be_any_number():
    prepared = prepare(table([1, 2, 4, 4], kind="rating"), {0: "1.25", 1: 70})
    assert prepared.answers["label"].tolist() == [1, 2, 4, 4]
    assert prepared.gold.to_dict() == {0: 1.25, 1: 70}


def test_ratings_keep_the_order_of_their_categories():
    scale = pd.CategoricalDtype(["low", "middle", "high"], ordered=True)
    answers = table(pd.Series(["low", "high", None], dtype=scale), kind="rating")
    assert prepare(answers).answers["label"].dtype == scale


def test_one_list_among_many_labels_makes_no_multi_select():
    prepared = prepare(table([["a", "b"], *"ab" * 10]))
    assert prepared.answers["label"].tolist() == list("ab" * 10)
    assert "Left out 1 answer with several labels" in told(prepared)
