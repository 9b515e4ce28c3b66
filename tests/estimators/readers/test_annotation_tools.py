import json

import pytest

from crowdtell.estimators import analyze, read_answers
from crowdtell.schema import InputError


def prodigy(item, who, answer="accept", **more):
    return {"_input_hash": item, "_task_hash": -item, "_annotator_id": who, "answer": answer} | more


def test_prodigy_reads_accepted_choices(read, rows):
    options = {"options": [{"id": "a"}, {"id": "b"}]}
    lines = [
        prodigy(1, "ann", accept=["a"], **options),
        prodigy(1, "bob", "ignore", accept=["b"], **options),
        prodigy(2, "bob", "reject", accept=["b"], **options),
    ]
    assert rows(read(lines, "a.json")) == [("1", "ann", "a")]
    several = [line | {"config": {"choice_style": "multiple"}} for line in lines]
    assert rows(read(several, "a.json")) == [("1", "ann", ["a"])]


def test_prodigys_button_answers_each_suggested_label(read, rows):
    lines = [prodigy(1, "ann", label="CAT"), prodigy(1, "ann", "reject", label="DOG")]
    assert rows(read(lines, "a.json"), "question", "label") == [
        ("CAT", "accept"),
        ("DOG", "reject"),
    ]
    with pytest.raises(InputError, match="only marked spans"):
        read([prodigy(1, "ann", _view_id="ner_manual")], "a.json")


def test_argilla_reads_submitted_responses_in_both_layouts_and_suggestions_as_a_machines(
    read, rows
):
    given = {"pet": ["cat", "dog"], "stars": [4, 5], "order": [["a", "b"], ["b", "a"]]}
    responses = {
        name: [{"value": value, "user_id": who} for value, who in zip(values, "uv", strict=True)]
        for name, values in given.items()
    }
    nested = {
        "id": "r",
        "fields": {},
        "responses": responses,
        "suggestions": {"pet": {"value": "x"}},
    }
    flat = {"id": "r", "pet.suggestion": "x"}
    for name, values in given.items():
        flat[f"{name}.responses"] = [*values, values[0]]
        flat[f"{name}.responses.users"] = list("uvw")
        flat[f"{name}.responses.status"] = ["submitted", "submitted", "draft"]
    for record in (nested, flat):
        answers = read([record], "a.json")
        assert answers["machine"].notna().tolist() == [False, False, True, False, False]
        assert answers["suggested"].tolist() == [True, True, False, False, False]
        assert rows(answers, "worker", "kind", "label") == [
            ("u", "single", "cat"),
            ("v", "single", "dog"),
            ("suggestions", "single", "x"),
            ("u", "rating", "4"),
            ("v", "rating", "5"),
        ]


def test_doccano_names_members_by_file_and_skips_what_they_left(save, rows):
    ann = save("id,text,label,Comments\n1,Hi,a#b,\n2,Yo,,\n", "ann.csv")
    bob = save("id,text,label,Comments\n1,Hi,a,\n2,Yo,b,\n", "bob.csv")
    assert rows(read_answers(ann, bob)) == [
        ("1", "ann", ["a", "b"]),
        ("1", "bob", ["a"]),
        ("2", "bob", ["b"]),
    ]


def test_potato_reads_buttons_scales_and_sliders_in_each_layout(read, rows):
    forms = [
        {"pet": {"cat": "1"}, "size": {"scale_2": "2"}, "age of pet": {"slider": "7"}},
        {"pet": {"dog": "2"}, "size": {"scale_5": "5"}, "age of pet": {"slider": "9"}},
        {"agree": {"Yes": "true"}},
    ]
    ids = [{"instance_id": name, "user_id": "u"} for name in ("a", "b", "consent.html")]
    layouts = [[key | {"labels": form} for key, form in zip(ids, forms, strict=True)]]
    for mark in (".", ":::"):
        flat = [{s + mark + x: v for s in form for x, v in form[s].items()} for form in forms]
        layouts.append([key | form for key, form in zip(ids, flat, strict=True)])
    for records in layouts:
        answers = read(records, "a.json")
        assert answers["label"].tolist() == ["cat", "dog", "2", "5", "7", "9"]
        assert rows(answers, "question", "kind")[2] == ("size", "rating")


@pytest.mark.parametrize(
    ("header", "shown", "answered"),
    [
        ("Zone Type,Response,display,ANSWER,word", "content_text", "response_keyboard"),
        (
            "Response Type,Response,Display,Spreadsheet: answer,Spreadsheet: word",
            "info",
            "response",
        ),
    ],
)
def test_gorilla_reads_responses_by_their_stimulus(header, shown, answered, read, rows):
    content = (
        f"Participant Private ID,Trial Number,Reaction Time,{header}\n"
        f"7,1,20,{shown},BEGIN,trial,yes,cat\n7,1,1500,{answered},yes,trial,yes,cat\n"
        f"8,1,500,{answered},yes,trial,no,tac\n8,2,900,{answered},no,trial,yes,cat\nEND OF FILE"
    )
    assert rows(read(content), "task", "worker", "label", "seconds", "known_label") == [
        ("cat", "7", "yes", 1.5, "yes"),
        ("tac", "8", "yes", 0.5, "no"),
        ("cat", "8", "no", 0.9, "yes"),
    ]


def studio(number, shown, who, *results, at="10:00"):
    annotation = {"completed_by": who, "result": results, "created_at": f"2024-03-01 {at}"}
    return {"id": number, "data": shown, "annotations": [annotation], "predictions": []}


def choice(label, **more):
    return {"from_name": "pet", "type": "choices", "value": {"choices": [label]}} | more


def test_label_studios_predictions_are_a_machines_answers(read):
    predicted = {"predictions": [{"result": [choice("fox")], "model_version": "1"}]}
    tasks = [
        studio(1, {}, 1, choice("cat", origin="manual")) | predicted,
        studio(2, {}, 1, choice("fox", origin="prediction")) | predicted,
        studio(3, {}, 1, choice("dog")) | {"predictions": [17]},
        studio(4, {}, 1) | predicted | {"annotations": []},
    ]
    result = analyze(read(tasks, "a.json"))
    assert result.labels["label"].tolist() == ["cat", "fox", "dog", "fox"]
    assert result.workers["answers"].to_dict() == {"1": 3}
    record = result.machines.loc["model 1", ["answers", "checked", "accuracy"]]
    assert record.tolist() == [3, 1, 0]


def test_each_image_of_a_label_studio_task_is_a_task(read, rows):
    stars = {"from_name": "stars", "type": "rating", "value": {"rating": 4}}
    task = studio(7, {}, 1, choice("cat", item_index=0), choice("dog", item_index=1), stars)
    assert rows(read([task], "a.json"), "task", "kind", "label") == [
        ("7#0", "single", "cat"),
        ("7#1", "single", "dog"),
        ("7", "rating", "4"),
    ]


@pytest.mark.parametrize("second", [(1, 2), (2, 1), (8, 9)], ids=str)
def test_label_studio_projects_of_one_annotator_each_are_matched_by_data(second, save, rows):
    def project(name, ids, upload, at):
        tasks = [
            studio(n, {"image": f"/data/upload/{upload}-{pet}.png"}, 1, choice(pet), at=at)
            for n, pet in zip(ids, ["cat", "dog"], strict=True)
        ]
        return save(tasks, name)

    ann = project("ann.json", (1, 2), "1/0123abcd", "10:00")
    answers = read_answers(ann, project("bob.json", second, "2/4567abcd", "11:00"))
    assert set(rows(answers)) == {
        (task, who, pet) for task, pet in [("1", "cat"), ("2", "dog")] for who in ("ann", "bob")
    }
    again = project("again.json", (1, 2), "1/0123abcd", "10:00")
    assert set(read_answers(ann, again)["worker"]) == {"1"}


def test_a_data_field_named_id_does_not_merge_label_studios_tasks(read):
    lines = [[n, n % 2, "same", 1, f"Text {n // 2}", "ab"[n % 3 % 2]] for n in range(6)]
    answers = read([["annotation_id", "annotator", "id", "lead_time", "text", "pet"], *lines])
    assert (answers["task"].nunique(), set(answers["label"])) == (3, {"a", "b"})


def test_zooniverses_newer_dropdown_is_a_choice(read):
    values = [{"select_label": "Pet", "option": True, "value": 2, "label": "cat"}, {"selection": 0}]
    lines = [[n, "ann", json.dumps([{"task": "T0", "value": x}]), n] for n, x in enumerate(values)]
    answers = read([["classification_id", "user_name", "annotations", "subject_ids"], *lines])
    assert answers["label"].tolist() == ["cat", "0"]


def test_mturks_hidden_fields_are_no_questions(read, told):
    header = ["HITId", "WorkerId", "Input.term", "Answer.pet", "Answer.copy", "Answer.own"]
    lines = [[n // 3, n % 3, n // 9, "ab"[n % 2], n // 9, f"x{n // 3}"] for n in range(18)]
    answers = read([header, *lines])
    assert (len(answers), set(answers["label"])) == (18, {"a", "b"})
    assert "Left out 'copy', 'own'" in told(answers)
