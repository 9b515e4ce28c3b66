import json

import pandas as pd
import pytest

from crowdtell.estimators import read_answers
from crowdtell.estimators.readers import Options, read_dataset, read_gold
from crowdtell.schema import InputError

ANSWERS = {("t1", "ann", "cat"), ("t1", "bob", "cat"), ("t2", "ann", "dog"), ("t3", "bob", "dog")}


@pytest.mark.parametrize(
    "content",
    [
        "task,ann,bob\nt1,cat,cat\nt2,dog,\nt3,,dog\n",
        "Pets\n,ann,bob\nt1,cat,cat\nt2,dog,\nt3,,dog\n",
        "id;text;ann;bob;gold\nt1;A purr;cat;cat;cat\nt2;A bark;dog;;dog\nt3;A wag;;dog;dog\n",
        "participant,trial,image,response\nann,1,t1,cat\nann,2,t2,dog\nbob,1,t3,dog\nbob,2,t1,cat",
        "worker,t1,t2,t3\nann,cat,dog,\nbob,cat,,dog\n",
        "question,worker,answer\nt1,ann,cat\nt1,bob,cat\nt2,ann,dog\nt3,bob,dog\n",
        "id,image,user,species\n1,t1,ann,cat\n2,t1,bob,cat\n3,t2,ann,dog\n4,t3,bob,dog\n",
        "task,worker1,label1,worker2,label2\nt1,ann,cat,bob,cat\nt2,ann,dog,,\nt3,bob,dog,,\n",
        "task,item,user,label\np,t1,ann,cat\np,t1,bob,cat\np,t2,ann,dog\np,t3,bob,dog\n",
        "Timestamp,Email Address,t1,t2,t3\n1/2/24,ann,cat,dog,\n1/3/24,bob,cat,,dog\n",
        "Review No.,Coder name,label\nt1,ann,cat\nt1,bob,cat\nt2,ann,dog\nt3,bob,dog\n",
        "Timestamp,What is your Prolific ID?,t1,t2,t3\n1/2/24,ann,cat,dog,\n1/3/24,bob,cat,,dog\n",
        '"task","worker","label"\n1,t1,ann,cat\n2,t1,bob,cat\n3,t2,ann,dog\n4,t3,bob,dog\n',
    ],
)
def test_long_and_wide_tables_hold_the_same_answers(content, read, rows):
    assert set(rows(read(content))) == ANSWERS


def test_a_worker_who_agrees_with_no_one_keeps_their_column(read):
    answers = read(
        "task,ann,bob,cy\n1,cat,cat,fish\n2,dog,dog,fish\n3,dog,cat,fish\n4,cat,cat,fish\n",
        wide=True,
    )
    assert set(answers["worker"]) == {"ann", "bob", "cy"}


def test_unusual_names_are_asked_for_and_then_used(read, rows):
    content = "pic,who,pet\nt1,ann,cat\nt1,bob,cat\nt2,ann,dog\nt3,bob,dog\n"
    with pytest.raises(
        InputError, match=r"among 'pic', 'who', 'pet'; name them with --task, --worker"
    ):
        read(content)
    assert set(rows(read(content, task="PIC", worker="who", label="pet"))) == ANSWERS
    with pytest.raises(InputError, match="no column named 'person'"):
        read(content, worker="person")


@pytest.mark.parametrize(
    "content", ["task,label\n1,a\n2,b\n", "task,label,prediction\n1,a,a\n2,b,b\n"]
)
def test_a_table_with_no_workers_is_not_taken_for_a_wide_one(content, read):
    with pytest.raises(InputError, match="no worker column"):
        read(content)


def test_files_of_different_shapes_are_read_together(save, rows):
    first = save([{"task": 1, "worker": "ann", "label": "cat", "seconds": 2}], "first.json")
    bob = save("item;answer\n1;dog\n2;cat\n", "bob.csv")
    assert rows(read_answers(first, bob)) == [
        ("1", "ann", "cat"),
        ("1", "bob", "dog"),
        ("2", "bob", "cat"),
    ]


def test_other_columns_stay_out_of_the_table(read, told):
    answers = read("task,worker,label,age,truth,behavior_scroll\n1,a,x,30,x,-2\n")
    assert list(answers) == ["task", "worker", "label", "kind", "behavior_scroll"]
    assert "--gold-column 'truth'" in told(answers)
    assert read("task,worker,label,truth\n1,a,x,y\n", gold_column="truth")["known_label"][0] == "y"


def test_each_tasks_own_wording_is_not_a_question_of_its_own(read):
    lines = [f"{task},Is {task} odd?,{worker},yes" for task in range(5) for worker in "ab"]
    assert "question" not in read("\n".join(["task,question,worker,label", *lines]))


def test_a_column_for_each_question_is_read_by_its_kind(read):
    answers = read(
        "task,worker,age,text,mood,topics,comment\n"
        "1,a,30,Hi,glad,x|y,It was hard to say\n1,b,41,Hi,sad,x,\n"
        "2,a,30,Yo,sad,,Not sure about this\n2,b,41,Yo,sad,y,Seems rather gloomy\n"
    )
    kinds = answers.groupby("question")["kind"].agg(["first", "size"])
    assert kinds.T.to_dict("list") == {
        "mood": ["single", 4],
        "topics": ["multi", 4],
        "comment": ["text", 3],
    }


def test_rows_with_no_task_or_worker_are_counted(read, told):
    assert "Skipped 2 rows with no task or no worker" in told(
        read("task,worker,label\n1,a,x\n,a,x\nTotal,,2\n")
    )


def test_gold_is_read_by_task_or_by_task_and_question(save):
    assert read_gold(save("ID;Truth\n007;NA\n")).to_dict() == {"007": "NA"}
    by_question = {("1", "mood"): "sad", ("1", "topics"): "x|y"}
    assert read_gold(save("task,mood,topics\n1,sad,x|y\n")).to_dict() == by_question
    assert (
        read_gold(save("task,question,label\n1,mood,sad\n1,topics,x|y\n")).to_dict() == by_question
    )


def test_an_audit_sheets_empty_cells_are_not_gold(save):
    gold = read_gold(save("task,your_label\n1,\n2,cat\n3,?\n"))
    assert gold.to_dict() == {"2": "cat"}
    assert "in 1 of 3 rows" in gold.attrs["notes"][0]


def test_the_crowds_own_labels_are_not_gold(save):
    with pytest.raises(InputError, match="set `gold` to True"):
        read_gold(save("task,label,confidence,needs_review,gold\n1,cat,0.9,False,False\n"))


def test_one_column_of_gold_is_for_one_question(read, rows):
    content = "task,worker,cat,big,truth\n1,a,p,q,p\n1,b,q,q,p\n2,a,q,p,q\n2,b,q,q,q\n"
    answers = read(content, label=["big", "cat"], gold_column="truth")
    assert set(answers.dropna()["question"]) == {"cat"}


def test_a_task_named_only_in_its_first_row_goes_on_below(read, rows):
    answers = read("task,worker,label\n1,a,x\n,b,y\n2,a,x\n,b,x\n")
    assert answers["task"].tolist() == list("1122")


def test_notes_and_how_sure_workers_are_is_no_label(read):
    lines = [f"{n // 3},{n % 3},{'ab'[n % 2]},{n % 5},{'hm?' * (n % 4 == 0)}" for n in range(60)]
    answers = read("\n".join(["task,worker,mood,How sure? (1-5),Notes", *lines]))
    assert set(answers["question"][answers["kind"] != "text"]) == {"mood"}


def test_a_column_on_which_no_one_ever_differs_is_suspect(read):
    lines = [f"{n // 3},{n % 3},{n // 3 % 5},{'ab'[n % 2]}" for n in range(90)]
    assert set(read("\n".join(["task,worker,rating,category", *lines]))["label"]) == {"a", "b"}
    with pytest.raises(InputError, match=r"(?s)ever differ in 'rating'.*--label mood$"):
        read("\n".join(["task,worker,rating,mood", *lines]))


@pytest.mark.parametrize(
    "content",
    [
        "task,Review text,worker,label\n1,Good,a,x\n1,Good,b,y\n2,Bad,a,y\n",
        "task,text,ann,bob\n1,Good,x,y\n2,Bad,y,x\n",
        "HITId,WorkerId,Title,Input.s,Input.gold,Answer.mood\n1,a,T,Good,x,x\n2,a,T,Bad,y,y\n",
    ],
)
def test_what_a_task_showed_is_kept_but_not_its_answer(content, save):
    assert read_dataset([save(content)], Options()).content.to_dict() == {"1": "Good", "2": "Bad"}


def test_a_wide_table_full_of_na_needs_a_word_on_what_that_means(read):
    content = "task,a,b,c\n" + "".join(f"{n},x,NA,x\n{n}b,NA,x,x\n" for n in range(5))
    with pytest.raises(InputError, match="--missing NA"):
        read(content)
    assert (len(read(content, missing="NA")), len(read(content, missing=""))) == (20, 30)


def test_whole_numbers_are_one_label_in_columns_with_and_without_gaps(read):
    assert read("task,a,b\n7,1,1.0\n8,0,\n")["label"].tolist() == ["1", "0", "1"]


def test_numbered_raters_are_the_workers_whatever_the_rows_are_called(read):
    answers = read("subject,label,rater1,rater2\n1,a,a,a\n2,b,b,a\n")
    assert set(answers["worker"]) == {"rater1", "rater2"}


def test_a_first_row_of_answers_is_not_taken_for_a_header(read):
    with pytest.raises(InputError, match="found no task or worker"):
        read("1,yes,no\n2,no,no\n3,yes,no\n4,yes,yes\n")


def test_a_row_for_each_tick_is_one_set_once_the_kind_is_named(read, rows):
    answers = read("task,worker,label\n1,a,y\n1,b,\n1,a,x\n", kind="multi")
    assert rows(answers) == [("1", "a", ["x", "y"]), ("1", "b", [])]


def test_an_index_a_batch_and_totals_are_no_part_of_a_wide_table(read, rows):
    answers = read(",item,ann,bob,batch\n0,a,1,1,1\n1,b,0,1,1\n2,Total,1,2,\n")
    assert rows(answers) == [
        ("a", "ann", "1"),
        ("b", "ann", "0"),
        ("a", "bob", "1"),
        ("b", "bob", "1"),
    ]


@pytest.mark.parametrize("key", ["id", "Timestamp"])
def test_numbered_questions_are_tasks_and_their_rows_are_workers(key, read):
    answers = read(f"{key},q1,q2,q3\n1,a,b,a\n2,a,b,b\n")
    assert (set(answers["task"]), set(answers["worker"])) == ({"q1", "q2", "q3"}, {"1", "2"})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("item,cat,dog\n1,3,0\n2,1,2\n3,0,3\n4,2,1\n", "counts of votes"),
        (",pet,pet\nworker,ann,bob\n1,cat,cat\n2,dog,dog\n", "the same name"),
    ],
)
def test_tables_that_only_look_wide_are_refused(content, cause, read):
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.parametrize("header", ["label,response", "category,mood", "truth,mood"])
def test_a_tasks_own_label_is_not_taken_for_the_answers(header, read):
    score = "correct" if "truth" in header else "is_correct"
    answers = read(
        f"task,worker,{header},{score},reward,confidence\n"
        "1,a,up,up,1,1,3\n1,b,up,down,0,2,4\n2,a,down,down,1,2,5\n2,b,down,up,0,1,1\n"
    )
    assert answers["label"].tolist() == ["up", "down", "down", "up"]


def test_gender_is_an_answer_only_where_it_was_asked_of_the_tasks(read):
    assert read("task,worker,gender\n1,a,f\n2,a,m\n")["label"].tolist() == ["f", "m"]
    assert read("task,worker,gender,pet\n1,a,f,cat\n1,b,m,cat\n")["label"].tolist() == ["cat"] * 2


def test_labels_that_sound_like_column_names_are_not_a_header(read):
    answers = read("id,ann,bob\n1,subject,object\n2,object,object\n3,subject,subject\n")
    assert (len(answers), set(answers["worker"])) == (6, {"ann", "bob"})


@pytest.mark.parametrize(
    "content",
    [
        "7,True\n8,False\n",
        ",pic,pet\n0,7,True\n1,8,False\n",
        "task,label,needs_review,gold\n7,True,False,True\n8,False,True,TRUE\n9,True,False,False\n",
        "task,label,gold\n7,False,True\n8,False,False\n",
    ],
)
def test_gold_is_found_with_no_header_after_an_index_and_in_our_own_labels(content, save):
    assert read_gold(save(content)).to_dict() == {"7": "True", "8": "False"}


@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "table", "list"])
def test_each_json_arrangement_of_a_data_frame_is_the_same_table(orient, read, rows):
    table = pd.DataFrame(sorted(ANSWERS), columns=["task", "worker", "label"])
    text = json.dumps(table.to_dict("list")) if orient == "list" else table.to_json(orient=orient)
    assert set(rows(read(text, "a.json"))) == ANSWERS


def test_two_columns_of_a_tasks_own_words_are_not_workers(read):
    answers = read("id,word1,word2,ann,bob\n1,cat,dog,3,3\n2,dog,car,1,1\n3,car,cat,1,3\n")
    assert set(answers["worker"]) == {"ann", "bob"}


@pytest.mark.parametrize("name", ["label", "rating_", "score "])
def test_numbered_columns_of_numbers_may_be_related_questions(name, read):
    header = ["id", *(f"{name}{n}" for n in range(1, 6))]
    lines = [[row, *(int((row % 2) != (row % 7 == n)) for n in range(5))] for row in range(60)]
    with pytest.raises(InputError, match="several questions, or several workers") as refusal:
        read([header, *lines])
    assert "--wide" in str(refusal.value)
    assert "--worker :file" in str(refusal.value)
    assert read([header, *lines], wide=True)["worker"].nunique() == 5
    pets = [[row, *(["cat", "dog"][cell] for cell in cells)] for row, *cells in lines]
    assert read([header, *pets])["worker"].nunique() == 5
