import pandas as pd
import pytest

from crowdtell.estimators import analyze, read_answers
from crowdtell.schema import InputError

PAIR = ("left", "right", "label")
EXPECTED = [("x", "y", "x"), ("y", "z", "z"), ("z", "x", "tie")]


@pytest.mark.parametrize(
    ("header", "labels"),
    [
        ("performer,left,right,label", "x,z,tie"),
        ("worker,left,right,label", "x,right,tie"),
        ("worker,Left,Right,Choice", "Left,RIGHT,Tie"),
        ("annotator,response_a,response_b,preference", "A,B,both good"),
        ("judge,model_a,model_b,winner", "model_a,model_b,tie (bothbad)"),
        ("rater,image1,image2,winner", "1,2,tie"),
        ("rater,designA,designB,Which is nicer?", "designA,designB,same"),
        ("worker,left_url,right_url,result", "x,z,draw"),
    ],
)
def test_a_choice_beside_two_items(read, rows, header, labels):
    lines = [
        f"w,{x},{y},{label}" for (x, y, _), label in zip(EXPECTED, labels.split(","), strict=True)
    ]
    answers = read("\n".join([header, *lines]))
    assert rows(answers, *PAIR) == EXPECTED
    assert "task" not in answers
    assert len(analyze(answers).ranking) == 3


def test_arenas_battles(read, rows):
    battles = [
        {
            "question_id": f"q{n}",
            "model_a": left,
            "model_b": right,
            "winner": winner,
            "judge": "arena_user_1",
            "conversation_a": [{"role": "user", "content": "Hello"}],
            "conversation_b": [{"role": "user", "content": "Hello"}],
            "turn": 1 + n,
            "anony": True,
            "tstamp": 1.7e9,
            "moderation": {"flagged": False},
        }
        for n, ((left, right, _), winner) in enumerate(
            zip(EXPECTED, ["model_a", "model_b", "tie"], strict=True)
        )
    ]
    answers = read(battles, "battles.json")
    assert rows(answers, *PAIR) == EXPECTED
    assert list(analyze(answers).labels.index) == ["q0", "q1", "q2"]


def test_mt_benchs_turns_and_pairs_are_tasks_on_one_prompt(read):
    answers = read(
        "question_id,model_a,model_b,winner,judge,turn\n"
        "81,x,y,model_a,j,1\n81,x,y,model_b,j,2\n81,y,z,tie,j,1\n81,y,x,model_b,k,1\n"
    )
    result = analyze(answers)
    assert result.labels["answers"].to_dict() == {
        "81 / 1: x vs y": 2,
        "81 / 1: y vs z": 1,
        "81 / 2: x vs y": 1,
    }
    assert set(result.answers["prompt"]) == {"81"}


def test_a_column_for_each_outcome_and_no_workers(read, rows):
    answers = read(
        "id,model_a,model_b,prompt,winner_model_a,winner_model_b,winner_tie\n"
        "1,x,y,Hi,1,0,0\n2,y,z,Ho,0,1,0\n3,z,x,Hi,0,0,1\n"
    )
    assert rows(answers, *PAIR) == EXPECTED
    assert "Hi: x vs y" in analyze(answers).labels.index


def test_winners_are_not_taken_to_stand_on_the_left(read):
    lines = [f"w{n % 3},{pair}" for n in range(30) for pair in ("x,y", "y,z")]
    result = analyze(read("\n".join(["worker,winner,loser", *lines])))
    assert list(result.ranking.index) == ["x", "y", "z"]
    assert result.summary["answers"] == 60
    assert set(result.workers["verdict"]) == {"keep"}
    assert result.workers["side_bias"].abs().max() < 0.1


def test_systems_are_ranked_where_the_choice_names_their_output(read, rows):
    answers = read("worker,text_a,text_b,system_a,system_b,label\nw,Hi,Ho,x,y,Hi\nw,Ha,He,y,z,He\n")
    assert rows(answers, *PAIR) == EXPECTED[:2]


def test_each_criterion_has_a_ranking(read):
    table = "worker,a,b,clear,short\nu,x,y,A,B\nv,y,x,B,A\n"
    ranking = analyze(read(table)).ranking
    assert list(ranking.query("rank == 1").index) == [("clear", "x"), ("short", "y")]
    assert analyze(read(table, label="short")).ranking.index[0] == "y"


def test_where_and_a_data_frame():
    table = pd.DataFrame({"winner": [1, 2, 3], "loser": [2, 3, 1], "language": ["en", "en", "de"]})
    assert read_answers(table, where="language=en")["label"].tolist() == ["1", "2"]


@pytest.mark.parametrize(
    "table",
    [
        "task,worker,sentence1,sentence2,label\n1,u,p,q,1\n1,v,p,q,2\n2,u,r,s,1\n",
        "task,worker,text_a,text_b,label\n1,u,p,q,same\n1,v,p,q,same\n2,u,r,s,different\n",
        "task,worker,answer1,answer2,label\n1,u,p,p,p\n1,v,p,q,q\n2,u,r,r,r\n",
        "task,worker,option_a,option_b,option_c,label\n1,u,p,q,r,A\n1,v,p,q,r,B\n",
    ],
)
def test_other_questions_about_two_things_are_not_comparisons(read, table):
    assert analyze(read(table)).ranking.empty


def test_a_label_that_chooses_neither_is_named(read):
    with pytest.raises(InputError, match="'skip'"):
        analyze(read("judge,model_a,model_b,winner\nj,x,y,model_a\nj,x,y,model_b\nj,x,y,skip\n"))


def test_models_with_no_winner_are_not_graded_as_questions(read):
    with pytest.raises(InputError, match="no column says which won"):
        read("question_id,model_a,model_b,judge,turn\n1,x,y,j,1\n")


def test_items_that_differ_only_in_case_are_pointed_out(read):
    notes = analyze(read("winner,loser\ngpt,llama\nGPT,llama\n")).notes
    assert any("only in case or form: 'GPT', 'gpt'" in note for note in notes)
