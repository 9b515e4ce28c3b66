import json
from itertools import permutations, product

import pytest

from crowdtell.estimators import analyze, read_answers
from crowdtell.schema import InputError


def mturk(fields, *assignments):
    header = ["HITId", "HITTypeId", "WorkerId", "SubmitTime", "WorkTimeInSeconds", "Input.url"]
    lines = [
        ["H1", "T", f"W{at}", "Fri Mar 01 12:00:00 PST 2024", "9", "x.png", *cells]
        for at, cells in enumerate(assignments)
    ]
    return [[*header, *(f"Answer.{field}" for field in fields), "Approve", "Reject"], *lines]


def test_mturk_rows_may_omit_approve_and_reject(read, rows):
    answers = read(mturk(["pet.label"], ["cat"], ["dog"]))
    assert rows(answers, "task", "worker", "label", "seconds") == [
        ("H1", "W0", "cat", 9),
        ("H1", "W1", "dog", 9),
    ]
    assert answers["submitted_at"][0].hour == 20


def test_mturk_fields_are_questions_that_can_be_chosen(read, rows):
    content = mturk(["q1", "q2", "other"], ["1", "0", "a"], ["0", "", "b"])
    assert read(content)["question"].value_counts().to_dict() == {"q1": 2, "q2": 1, "other": 2}
    assert set(read(content, label="Answer.q*")["question"]) == {"q1", "q2"}


@pytest.mark.parametrize(
    "fields", [["cat.on", "dog.on"], ["pet.cat", "pet.dog"], ["cat.cat", "dog.dog"]]
)
def test_mturk_crowd_forms_give_sets_or_radio_choices(fields, read):
    assert read(mturk(fields, ["true", "true"], ["false", "false"]))["label"].tolist() == [
        ["cat", "dog"],
        [],
    ]
    assert read(mturk(fields, ["true", "false"], ["false", "true"]))["label"].tolist() == [
        "cat",
        "dog",
    ]


def test_mturk_forms_packed_as_json_are_unpacked(read, rows):
    form = json.dumps([{"pet": {"cat": True, "dog": False}, "size": "big"}])
    assert set(rows(read(mturk(["taskAnswers"], [form])), "question", "label")) == {
        ("pet", "cat"),
        ("size", "big"),
    }


def test_a_forms_own_bookkeeping_is_not_a_question(read, rows):
    answers = read(
        "HITId,WorkerId,Answer.pet,Answer.age,Answer.timeSpent,Answer.comments\n"
        "1,a,cat,30,12,{}\n2,a,dog,30,19,fun\n"
    )
    assert rows(answers, "kind", "label") == [("single", "cat"), ("single", "dog"), ("text", "fun")]


def test_toloka_shares_a_pages_time_keeps_gold_and_skips_unfinished_work(read, rows, told):
    parts = ("assignment_id", "worker_id", "status", "started", "submitted")
    page = ["a1", "w1", "APPROVED", "2024-03-01T10:00:00.000", "2024-03-01T10:00:30.000"]
    answers = read(
        [
            ["INPUT:image", "OUTPUT:pet", "GOLDEN:pet", *(f"ASSIGNMENT:{part}" for part in parts)],
            ["1.png", "cat", "dog", *page],
            ["2.png", "dog", "", *page],
            ["1.png", "", "dog", "a2", "w2", "SKIPPED", page[3], ""],
        ]
    )
    assert rows(answers, "task", "label", "seconds") == [("1.png", "cat", 15), ("2.png", "dog", 15)]
    assert answers["known_label"].dropna().tolist() == ["dog"]
    assert "Skipped 1 row of skipped" in told(answers)


def test_crowdflower_tells_answers_from_inputs(read, rows):
    header = ["_unit_id", "_created_at", "_golden", "_started_at", "_worker_id"]
    times = ["3/1/2024 10:00:20", "true", "3/1/2024 10:00:00"]
    answers = read(
        [
            [*header, "pets", "confidence", "text", "pets_gold"],
            ["1", *times, "7", "cat\ndog", "high", "Two", "cat\ndog"],
            ["1", *times, "8", "cat", "low", "Two", "cat\ndog"],
            ["2", *times, "7", "", "low", "None", ""],
        ]
    )
    assert rows(answers, "label", "seconds") == [(["cat", "dog"], 20), (["cat"], 20), ([], 20)]
    assert json.loads(answers["known_label"][0]) == ["cat", "dog"]


def annotation(worker, *results, **more):
    return {"completed_by": worker, "lead_time": 4.5, "result": list(results)} | more


def choice(name, kind, **value):
    return {"from_name": name, "type": kind, "value": value}


def test_label_studio_reads_choices_and_skips_the_rest(read, rows, told):
    span = choice("names", "labels", start=0, end=3, labels=["Person"])
    cat, tree = choice("pet", "choices", choices=["cat"]), [["a", "b"], ["c"]]
    annotations = [
        annotation({"id": 1}, cat, span, choice("topic", "taxonomy", taxonomy=tree)),
        annotation(2, cat, choice("why", "textarea", text=["It purrs"])),
        annotation(3, was_cancelled=True),
    ]
    answers = read([{"id": 40, "data": {"id": "mine"}, "annotations": annotations}], "a.json")
    assert set(rows(answers, "task", "seconds")) == {("40", 4.5)}
    assert rows(answers, "worker", "question", "kind", "label") == [
        ("1", "pet", "single", "cat"),
        ("2", "pet", "single", "cat"),
        ("1", "topic", "multi", ["a > b", "c"]),
        ("2", "topic", "multi", []),
        ("2", "why", "text", "It purrs"),
    ]
    assert "1 row of skipped or canceled" in told(answers)
    assert "Skipped 1 marked region" in told(answers)
    with pytest.raises(InputError, match="only 1 marked region"):
        read([{"id": 1, "data": {}, "annotations": [annotation(1, span)]}], "a.json")


def starred(*tasks):
    """Each task maps annotators to their choice, with a star for ground truth."""

    def given(who, pet):
        chosen = choice("pet", "choices", choices=[pet.strip("*")])
        return annotation(who, chosen, ground_truth="*" in pet)

    return [
        {"id": at, "data": {}, "annotations": [given(*each) for each in task.items()]}
        for at, task in enumerate(tasks)
    ]


def test_whoever_wrote_the_ground_truth_is_not_scored_against_it(read, rows, told):
    answers = read(starred({9: "cat*", 1: "dog"}, {9: "dog*"}), "a.json")
    assert rows(answers) == [("0", "1", "dog"), ("1", "9", "dog")]
    assert answers["known_label"].fillna("").tolist() == ["cat", ""]
    assert "Took 1 answer as gold only" in told(answers)


def test_a_worker_keeps_the_answers_that_a_reviewer_picked(read):
    answers = read(starred({1: "cat*", 2: "dog"}, {1: "cat", 2: "dog*"}), "a.json")
    assert answers["known_label"].tolist() == ["cat", "cat", "dog", "dog"]


def test_label_studios_flat_export_is_read_too(read, rows):
    answers = read(
        [
            ["annotation_id", "annotator", "id", "lead_time", "pets", "text"],
            ["1", "1", "40", "2", '{"choices": ["cat", "dog"]}', "Two"],
            ["2", "2", "40", "3", "cat", "Two"],
        ]
    )
    assert rows(answers) == [("40", "1", ["cat", "dog"]), ("40", "2", ["cat"])]


def test_zooniverse_reads_questions_surveys_and_combos_but_not_drawings(read, rows, told):
    steps = [
        {"task": "T0", "value": [{"task": "T1", "task_label": "Day?", "value": "Yes"}]},
        {"task": "T2", "value": [{"choice": "ZEBRA", "answers": {}}]},
        {"task": "T3", "value": [{"x": 1, "y": 2, "tool": 0}]},
    ]
    times = {"started_at": "2024-03-01T10:00:00.0Z", "finished_at": "2024-03-01T10:00:07.5Z"}
    header = [
        "classification_id",
        "user_name",
        "gold_standard",
        "metadata",
        "annotations",
        "subject_ids",
    ]
    seen = [json.dumps(times), json.dumps(steps), "55"]
    answers = read([header, ["1", "ann", "", *seen], ["2", "expert", "true", *seen]])
    assert rows(answers, "task", "question", "label", "seconds") == [
        ("55", "T1: Day?", "Yes", 7.5),
        ("55", "T2", "ZEBRA", 7.5),
    ]
    assert answers["known_label"][0] == "Yes"
    assert "Skipped 2 drawings" in told(answers)
    with pytest.raises(InputError, match="'annotations' is cut off"):
        read([header, ["1", "ann", "", "{}", '[{"task"', "55"]])


def screens(*trials):
    return [{"trial_index": at, "time_elapsed": at, "rt": 500} | t for at, t in enumerate(trials)]


def test_jspsych_skips_screens_and_names_workers_by_file(save, rows, told):
    keys = {"trial_type": "html-keyboard-response"}
    data = screens(
        {"trial_type": "instructions"},
        keys | {"stimulus": "Welcome. Press any key.", "response": "k"},
        keys | {"stimulus": "+", "response": None},
        keys | {"stimulus": "BLUE", "response": "f", "task": "response", "correct_response": "j"},
        {"trial_type": "image-button-response", "stimulus": "a.png", "response": 0},
        {"trial_type": "survey-text", "response": {"age": "30"}},
    )
    answers = read_answers(save(data, "p1.json"), save(data, "p2.json"))
    assert rows(answers) == [
        (t, p, label) for p in ("p1", "p2") for t, label in [("BLUE", "f"), ("a.png", "0")]
    ]
    assert rows(answers, "seconds", "known_label")[0] == (0.5, "j")
    assert "Skipped 4 rows of instructions" in told(answers)


def test_jspsych_surveys_about_an_item_are_its_questions(read, rows):
    trial = {
        "trial_type": "survey-multi-select",
        "item": "i1",
        "subject": "s",
        "response": {"pets": ["a"], "n": 2},
    }
    assert rows(read(screens(trial), "a.json"), "task", "question", "label") == [
        ("i1", "pets", ["a"]),
        ("i1", "n", "2"),
    ]


@pytest.mark.parametrize(
    ("content", "lack"),
    [
        ("Submission id,Participant id,Status,Time taken\ns,p,APPROVED,9\n", "holds no answers"),
        ("_unit_id,_trusted_judgments,pet\n1,3,cat\n", "download the Full report"),
        ("INPUT:image,OUTPUT:pet,CONFIDENCE:pet\n1,cat,99%\n", "no ASSIGNMENT:worker_id"),
        ("HITId,WorkerId,Answer.surveycode\n1,w,5521\n", "only survey codes"),
        ("HITId,HITTypeId,WorkerId,Answer.pet\n1,T,w,\n", "no filled-in answers"),
        (
            "trial_type,trial_index,time_elapsed\ninstructions,0,9\n",
            "no answers.*1 row of instructions",
        ),
    ],
)
def test_an_export_without_answers_says_what_it_lacks(content, lack, read):
    with pytest.raises(InputError, match=lack):
        read(content)


def test_zooniverse_and_jspsych_keep_what_each_task_showed(read):
    header = ["classification_id", "user_name", "annotations", "subject_data", "subject_ids"]
    steps = json.dumps([{"task": "T0", "value": "Yes"}])
    subjects = [{n: {"retired": None, "#kind": f"cat {n}", "photo_name": f"{n}.jpg"}} for n in "12"]
    lines = [[1, "ann", steps, json.dumps(each), *each] for each in subjects]
    lines.append([1, "ann", steps, '{"3": {"photo_na', "3"])
    assert read([header, *lines])["content"].tolist() == ["1.jpg", "2.jpg", ""]
    stimulus = '<p>Cats &amp; dogs?</p><img class="big" src="a.png">'
    trial = {"trial_type": "html-keyboard-response", "item": "i1", "response": "f"}
    answers = read(screens(trial | {"stimulus": stimulus}), "a.json")
    assert answers["content"].tolist() == ["Cats & dogs? a.png"]


def shuffled_buttons(*saved):
    """Everyone is right, and every other participant has the buttons the other way round."""
    trials = []
    for person, item in product(range(6), range(8)):
        choices = ["cat", "dog"][:: (-1) ** person]
        position = choices.index(["cat", "dog"][item % 2])
        extra = {"choices": choices, "correct_response": position}
        trial = {"trial_type": "image-button-response", "stimulus": f"{item}.png"}
        trials.append(
            trial | {"subject": person, "response": position} | {x: extra[x] for x in saved}
        )
    return screens(*trials)


def test_jspsychs_shuffled_buttons_are_read_by_their_saved_labels(read):
    answers = read(shuffled_buttons("choices", "correct_response"), "a.json")
    assert answers["label"].tolist() == answers["known_label"].tolist() == ["cat", "dog"] * 24


@pytest.mark.parametrize("saved", [[], ["correct_response"]])
def test_jspsychs_shuffled_buttons_are_refused_where_their_order_is_lost(saved, read):
    with pytest.raises(InputError, match="may have been shuffled"):
        read(shuffled_buttons(*saved), "a.json")
    assert set(read(shuffled_buttons(*saved), "a.json", label="response")["label"]) == {"0", "1"}


@pytest.mark.parametrize(
    "header",
    [
        "HITId,WorkerId,Input.image_a,Input.image_b,Answer.better,Answer.sharp",
        "ASSIGNMENT:task_id,ASSIGNMENT:worker_id,INPUT:image_left,INPUT:image_right,OUTPUT:result,"
        "OUTPUT:sharp",
    ],
)
@pytest.mark.parametrize("sides", [("A", "B"), ("left", "right")])
def test_two_inputs_and_a_choice_between_them_are_comparisons(header, sides, read):
    lines = [
        [
            f"h{left}{right}",
            worker,
            f"{left}.png",
            f"{right}.png",
            sides[left < right],
            "yn"[left % 2],
        ]
        for left, right in permutations(range(4), 2)
        for worker in "uvw"
    ]
    content = [header.split(","), *lines]
    assert analyze(read(content)).ranking.index.tolist() == ["3.png", "2.png", "1.png", "0.png"]
    assert set(read(content, kind="single")["label"]) == {*sides, "y", "n"}


def test_tolokas_gold_for_a_comparison_names_the_item(read):
    header = "INPUT:left,INPUT:right,OUTPUT:result,GOLDEN:result,ASSIGNMENT:worker_id"
    content = f"{header}\ny,x,LEFT,RIGHT,w\ny,z,RIGHT,,w\nx,z,LEFT,,w\n"
    labels = analyze(read(content)).labels
    assert labels["label"][labels["gold"]].tolist() == ["x"]


def test_a_choice_between_items_that_never_recur_stays_a_choice(read):
    lines = "".join(f"{n},w,a{n},b{n},{'AB'[n % 2]}\n" for n in range(6))
    answers = read("HITId,WorkerId,Input.text_a,Input.text_b,Answer.better\n" + lines)
    assert set(answers["kind"]) == {"single"}
