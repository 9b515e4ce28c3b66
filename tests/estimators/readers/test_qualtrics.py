import json

import pytest


def qualtrics(columns, *responses):
    ids = [
        {"ImportId": name}
        for name in ("startDate", "endDate", "status", "duration", "_recordId", "PROLIFIC_PID")
    ]
    header = [
        "StartDate",
        "EndDate",
        "Status",
        "Duration (in seconds)",
        "ResponseId",
        "PROLIFIC_PID",
    ]
    wording = ["Start Date", "End Date", "Response Type", *header[3:]]
    start = ["2024-03-01 10:00:00", "2024-03-01 10:01:00"]
    lines = [
        [*start, "IP Address", "60", f"R_{at}", f"p{at}", *cells]
        for at, cells in enumerate(responses)
    ]
    return [
        [*header, *columns],
        [*wording, *(f"Which? - {name[-1]}" for name in columns)],
        [
            json.dumps(each)
            for each in ids + [{"ImportId": "QID1"} | more for more in columns.values()]
        ],
        [*start, "Survey Preview", "5", "R_x", "", *responses[0]],
        *lines,
    ]


def test_questions_are_tasks_without_demographics_or_previews(read, rows, told):
    columns = {"Q1": {}, "Q2": {}, "Age": {}, "Q4": {"ImportId": "QID4_TEXT"}}
    answers = read(qualtrics(columns, ["Yes, sure", "No", "30", "Hi"], ["No", "", "41", ""]))
    assert rows(answers, "task", "worker", "label", "seconds") == [
        ("Q1", "p0", "Yes, sure", 30),
        ("Q1", "p1", "No", 60),
        ("Q2", "p0", "No", 30),
    ]
    assert "Skipped 1 row of previews" in told(answers)
    assert "Left out 'Age', 'Q4'" in told(answers)


def test_loops_are_tasks_with_their_own_times(read, rows):
    columns = {
        name: {} for name in ("Consent", "1_Q1", "1_T_Page Submit", "2_Q1", "2_T_Page Submit")
    }
    answers = read(qualtrics(columns, ["Yes", "cat,dog, small", "3.5", "cat", "2"]))
    assert rows(answers, "task", "label", "seconds") == [
        ("1", ["cat", "dog, small"], 3.5),
        ("2", ["cat"], 2),
    ]


def test_split_columns_are_one_set(read, rows):
    columns = {f"Q{q}_{c}": {"choiceId": c} for q in (1, 2) for c in "ab"}
    answers = read(qualtrics(columns, ["1", "1", "", "1"]))
    assert rows(answers, "task", "label") == [("Q1", ["a", "b"]), ("Q2", ["b"])]


def test_legacy_headers_are_read(read, rows):
    names = "ResponseID,ResponseSet,Name,ExternalDataReference,EmailAddress,IPAddress,Status"
    content = (
        f"{','.join(f'V{n}' for n in range(1, 11))},Q1,Q2,\n"
        f"{names},StartDate,EndDate,Finished,First pet?,Second pet?,\n"
        "R_1,Default,Anonymous,,,,0,2016-03-01 10:00:00,2016-03-01 10:01:00,1,1,2,\n"
    )
    assert rows(read(content)) == [("Q1", "R_1", "1"), ("Q2", "R_1", "2")]


def test_respondents_with_a_placeholder_for_an_id_stay_apart(read):
    lines = qualtrics({"Q1": {}}, ["a"], ["b"], ["a"])
    lines[4][5] = lines[5][5] = "{{%PROLIFIC_PID%}}"
    assert read(lines)["worker"].tolist() == ["R_0", "R_1", "p2"]


@pytest.mark.parametrize("deleted", [1, 4, 6])
def test_an_export_is_known_without_its_first_columns(deleted, read, rows):
    lines = qualtrics({"Q1": {}, "Q2": {}}, ["a", "b"])
    del lines[3]
    answers = read([line[deleted:] for line in lines])
    assert rows(answers, "task", "label") == [("Q1", "a"), ("Q2", "b")]


def test_questions_about_the_respondent_are_known_by_their_wording(read):
    lines = qualtrics({f"Q{n}": {} for n in range(5)}, list("11111"))
    lines[1][6:] = ["Consent form", "Gender", "Your political views?", "Is it a cat?", "A dog?"]
    assert read(lines)["task"].tolist() == ["Q3", "Q4"]


def test_each_row_of_a_matrix_is_a_task(read):
    answers = read(qualtrics({f"Q3_{n}": {} for n in (1, 2, 3)}, list("123"), list("132")))
    assert answers["task"].unique().tolist() == ["Q3_1", "Q3_2", "Q3_3"]


def test_previews_are_known_in_any_language(read):
    lines = qualtrics({"DistributionChannel": {}, "Q1": {}}, ["anonymous", "a"])
    lines[3][2], lines[3][6] = "Umfragevorschau", "preview"
    assert read(lines)["worker"].tolist() == ["p0"]


def test_loops_without_import_ids_keep_sets_text_and_confidence_apart(read, rows):
    names = [f"{task}_{name}" for task in "12" for name in ("Q1_1", "Q1_2", "Q2", "Q3")]
    lines = qualtrics(
        {name: {} for name in names},
        ["cat", "dog", "5", "Both were easy to see", "", "dog", "4", "Only saw a tail"],
        ["cat", "", "3", "It was rather dark", "", "dog", "4", "Heard it bark too"],
    )
    lines[1][6:] = ["Pets? - cat", "Pets? - dog", "How sure are you?", "Say why"] * 2
    del lines[2]
    answers = read(lines)
    assert set(rows(answers, "question", "kind")) == {("Q1", "multi"), ("Q3", "text")}
    sets = answers["label"][answers["question"] == "Q1"].tolist()
    assert sets == [["cat", "dog"], ["cat"], ["dog"], ["dog"]]
