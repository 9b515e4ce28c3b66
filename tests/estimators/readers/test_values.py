import numpy as np
import pandas as pd
import pytest

from crowdtell.estimators import analyze, read_answers
from crowdtell.schema import InputError
from crowdtell.simulator import simulate

SETS = [["a", "b"], ["b"], [], ["a", "c"], ["a"], ["b", "c"]]


@pytest.fixture
def column(read):
    """Read a table whose last columns hold these cells, for two workers a task."""

    def column(cells, header=("label",), **options):
        cells = [[cell] if isinstance(cell, str) else cell for cell in cells]
        lines = [[at // 2, at % 2, *cell] for at, cell in enumerate(cells)]
        return read([["task", "worker", *header], *lines], **options)

    return column


def test_labels_that_look_missing_or_numeric_are_verbatim(column):
    labels = ["NA", "None", "null", "0", "007", "nan", "N/A", "1.0", "-1", "TRUE"]
    assert column(labels)["label"].tolist() == labels


@pytest.mark.parametrize(
    "cells",
    [
        ["b|a", "b", "", "a|c", "a", "b|c"],
        ["a;b", "b", "", "a;c", "a;", "b;c"],
        ["a; b", "b", "", "a; c", "a", "c; b"],
        ["a, b", "b", "", "a, c", "a", "c, b"],
        ['["a","b"]', '["b"]', "[]", '["a", "c"]', '["a"]', '["b","c","b"]'],
        ["['a', 'b']", "['b']", "", "['a' 'c']", "['a']", "['b', 'c']"],
    ],
)
def test_every_spelling_of_a_multi_select_gives_the_same_sets(cells, column):
    assert column(cells)["label"].tolist() == SETS


@pytest.mark.parametrize("name", ["{}", "label_{}", "pets.{}", "pets [{}]", "pets___{}"])
@pytest.mark.parametrize("marks", [("0", "1"), ("FALSE", "TRUE"), ("", "x"), ("no", "yes")])
def test_a_checkbox_column_for_each_option_gives_the_same_sets(name, marks, column):
    cells = [[marks[option in chosen] for option in "abc"] for chosen in SETS]
    assert column(cells, [name.format(option) for option in "abc"])["label"].tolist() == SETS


@pytest.mark.parametrize(
    "labels",
    [
        ["Yes, clearly", "Yes, maybe", "Yes", "No"],
        ["Yes; clearly", "Yes; maybe", "No", "No"],
        ["Yes", "Maybe", "Yes, maybe", "No"],
        ["A|B testing", "other"] * 8,
        ["1,5", "1", "5", "2,5"],
        ["[unclear]", "clear", "R&amp;D", "clear"],
    ],
)
def test_punctuation_inside_a_single_label_does_not_split_it(labels, column):
    assert column(labels)["label"].tolist() == labels


@pytest.mark.parametrize("option", ["Arts, crafts", "Animals (Cats, Dogs)"])
def test_an_option_keeps_its_own_comma_in_a_set_joined_by_commas(option, column):
    answers = column([option, "News", f"{option}, News", "News, Sport", "Sport"])
    assert answers["label"].tolist()[:3] == [[option], ["News"], [option, "News"]]


def test_questions_answered_with_x_or_y_are_not_checkboxes(column):
    assert column([["x", "y"], ["y", "x"]], ["q1", "q2"])["label"].tolist() == list("xyyx")


def test_the_kind_can_be_named(column):
    assert column(["a|b", "c"], kind="single")["label"].tolist() == ["a|b", "c"]
    assert column(["a,b", ""], kind="multi")["label"].tolist() == [["a", "b"], []]
    with pytest.raises(InputError, match="--kind takes single, multi, rating"):
        column(["a"], kind="many")


def test_any_separator_can_be_named(column):
    assert column(["a + b", "c"], separator=" + ")["label"].tolist() == [["a", "b"], ["c"]]


@pytest.mark.parametrize("odd", ["cat, dog", "cat|dog", "cat;dog", '["cat", "dog"]'])
def test_one_cell_with_two_labels_makes_no_multi_select(odd, column, told):
    answers = column([odd, *["cat", "dog"] * 15])
    assert answers["label"].tolist() == ["cat", "dog"] * 15
    assert "Left out 1 answer with several labels" in told(answers)
    assert column([odd, *["cat", "dog"] * 15], kind="multi")["label"][0] == ["cat", "dog"]


def test_one_bar_does_not_undo_a_multi_select_joined_by_commas(column):
    answers = column(["a|b", *["a, b", "b, c", "a", "b", "c"] * 4])
    assert answers["label"][1] == ["a", "b"]


def test_one_odd_cell_does_not_undo_checkboxes_or_make_a_question(column, told):
    cells = [[n % 2, n % 3 % 2, f"group {n // 2 % 3}"] for n in range(60)]
    cells[0] = ["?", 1, "mistyped"]
    answers = column(cells, ["pet_cat", "pet_dog", "source"])
    assert answers["label"].tolist()[:2] == [["dog"], ["cat", "dog"]]
    assert "question" not in answers
    assert "Took '?' in the checkbox column 'pet_cat' for no tick" in told(answers)


def test_a_checkbox_may_be_named_zero(column):
    for zero, one in ([[1, 0], [0, 1]], [["0", ""], ["", "1"]]):
        assert column([zero, one], ["level.0", "level.1"])["label"].tolist() == ["0", "1"]


def test_whole_numbers_and_full_width_letters_take_their_plain_form(column):
    labels = ["1.0", "1.0", "1", "\uff43\uff41\uff54", "cat", "x²", "x2", "1.10", "1.1"]
    assert column(labels)["label"].tolist() == ["1", "1", "1", "cat", "cat", *labels[5:]]


def test_a_label_with_very_many_commas_is_read(column):
    assert len(column(["(" + "a," * 300_000, "b", "b"])) == 3


def test_an_empty_cell_is_no_answer_to_a_single_choice(column, told):
    answers = column(["a", "", " ", "b"])
    assert answers["label"].tolist() == ["a", "b"]
    assert "Skipped 2 empty cells" in told(answers)


def test_an_empty_cell_in_a_wide_multi_select_is_no_answer(read, rows):
    answers = read("task,ann,bob\n1,a|b,\n2,a,b|a\n")
    assert rows(answers) == [
        ("1", "ann", ["a", "b"]),
        ("2", "ann", ["a"]),
        ("2", "bob", ["a", "b"]),
    ]


def test_long_options_that_recur_are_not_free_text(column):
    options = ["The first one is better", "The second one is better"]
    assert set(column(options * 5)["kind"]) == {"single"}
    assert set(column([f"I think that it is {n}" for n in range(10)])["kind"]) == {"text"}


def test_a_guarded_formula_reads_back(column):
    assert column(["'=1+1", "'tis"])["label"].tolist() == ["=1+1", "'tis"]


def test_times_are_read_or_else_missing_and_counted(column, told):
    cells = ["1,5", "00:01:05", "2:03.5", "12 s", "1m 5s", "1.234,5", "", "-3", "slow", "inf"]
    answers = column([["a", cell] for cell in cells], ["label", "seconds"])
    np.testing.assert_array_equal(
        answers["seconds"], [1.5, 65, 123.5, 12, 65, 1234.5, *[np.nan] * 4]
    )
    assert "Treated 3 values of seconds as missing" in told(answers)


def test_a_comma_among_decimal_points_marks_thousands(column):
    answers = column([["a", "1,234"], ["a", "2.5"]], ["label", "seconds"])
    assert answers["seconds"].tolist() == [1234, 2.5]


def test_seconds_come_from_milliseconds_or_from_start_and_end(column):
    assert column([["a", "1500"]], ["label", "rt_ms"])["seconds"][0] == 1.5
    span = [["a", "2024-03-01 23:59:50", "2024-03-02 00:00:05"]]
    assert column(span, ["label", "Start time", "End time"])["seconds"][0] == 15


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-03-01T20:00:00Z", "2024-03-02T21:00:00+01:00"],
        ["3/1/2024 8:00 PM", "3/2/2024 8:00 PM"],
        ["01/03/2024 20:00", "02/03/2024 20:00"],
        ["01.03.2024 20:00", "02.03.2024 20:00"],
        ["Fri Mar 01 12:00:00 PST 2024", "2024-03-02 20:00:00 UTC"],
        ["1709323200", "1709409600"],
        ["1709323200000", "1709409600000"],
    ],
)
def test_every_spelling_of_a_date_gives_the_same_moment(cells, column):
    answers = column([["a", cell] for cell in cells], ["label", "timestamp"])
    assert answers["submitted_at"].tolist() == list(pd.date_range("2024-03-01 20:00Z", periods=2))


def test_dates_that_fit_both_orders_are_refused_only_if_that_changes_an_answer(read, save, told):
    header, first, second = "task,worker,label,date\n", "1,a,x,02/03/2024\n", "1,a,y,03/02/2024\n"
    for given in (
        [save(header + first + second)],
        [save(header + first, "monday.csv"), save(header + second, "tuesday.csv")],
    ):
        with pytest.raises(InputError, match="--date-order dmy or mdy"):
            read_answers(given)
        for order, label in {"mdy": "x", "dmy": "y"}.items():
            result = analyze(read_answers(given, date_order=order))
            assert result.answers["label"].tolist() == [label]
    with pytest.raises(InputError, match="--date-order dmy or mdy"):
        analyze(pd.read_csv(save(header + first + second)).rename(columns={"date": "submitted_at"}))
    assert "with the day first" in told(read(header + first + "1,a,y,01/03/2024\n"))


@pytest.mark.parametrize("end", ["02/03/2024 00:00:05", "01/04/2024 00:00:05"])
def test_work_past_midnight_takes_seconds_in_either_order(end, column):
    span = [["a", "01/03/2024 23:59:50", end]]
    assert column(span, ["label", "Start time", "End time"])["seconds"][0] == 15


def test_a_comma_is_part_of_a_label_where_the_file_declares_its_kinds(column):
    answers = column([[cell, "multi"] for cell in ("a, b", "a", "b")], ["label", "kind"])
    assert answers["label"].tolist() == [["a, b"], ["a"], ["b"]]


def test_scores_that_never_recur_are_ratings_beside_other_questions(column):
    cells = [[n // 2 + n % 2 / 3, "ab"[n % 3 % 2]] for n in range(40)]
    assert set(column(cells, ["size", "pet"], label=["size", "pet"])["kind"]) == {
        "rating",
        "single",
    }


def test_transcripts_that_often_match_exactly_are_text(read, told):
    answers = simulate("transcripts", tasks=40, workers=12, answers_per_task=6)
    truth, answers = answers.truth, answers.answers[["task", "worker", "label"]]
    exact = answers.groupby("task").cumcount() < 4
    answers = answers.assign(label=answers["label"].mask(exact, answers["task"].map(truth)))
    found = read(answers.to_csv(index=False))
    assert set(found["kind"]) == {"text"}
    assert "Read the answers as text" in told(found)


def test_each_tasks_own_options_stay_choices_with_a_note(read, told):
    lines = [
        [task, worker, f"The cat number {task} {'sat' if worker < 3 else 'sit'} on the mat"]
        for task in range(20)
        for worker in range(5)
    ]
    found = read([["task", "worker", "label"], *lines])
    assert set(found["kind"]) == {"single"}
    assert "Pass --kind text if workers typed them" in told(found)


def test_full_width_digits_are_numbers(column):
    assert column([["a", "\uff16.\uff15"]], ["label", "seconds"])["seconds"][0] == 6.5
