"""People and models under the names that researchers give them, and the tasks' own ids."""

import pandas as pd
import pytest
from click.testing import CliRunner

from crowdtell.cli import main
from crowdtell.estimators import read_answers
from crowdtell.schema import InputError

TASKS = range(24)
PETS = ["cat", "dog", "fox"]
SYSTEMS = ["ours", "base", "old", "big"]


def pet(task, who=0):
    """Each worker is wrong on different tasks."""
    return PETS[(task + (task % 8 == who)) % 3]


def wide(**columns):
    people = {f"annotator_{n}": [pet(t, n) if t < 12 else "" for t in TASKS] for n in (1, 2, 3)}
    return pd.DataFrame({"id": TASKS, **people, **columns})


def long(worker="worker", **columns):
    rows = [(t, f"p{n}", pet(t, n)) for t in TASKS for n in (1, 2, 3)]
    table = pd.DataFrame(rows, columns=["task", worker, "label"])
    return table.assign(**{name: table["task"].map(own) for name, own in columns.items()})


def pairs(**columns):
    sides = {"model_a": [SYSTEMS[t % 4] for t in TASKS], "model_b": [*SYSTEMS[1:], "ours"] * 6}
    return pd.DataFrame({"prompt_id": TASKS, **sides, **columns})


def judged(worker):
    return pd.concat(pairs(**{worker: who, "winner": ["A", "B", "A"] * 8}) for who in "xyz")


def by_machines(answers):
    if "machine" not in answers:
        return {}
    return answers["worker"][answers["machine"].notna()].value_counts().to_dict()


MODEL = [pet(t) for t in TASKS]


@pytest.mark.parametrize("name", ["gpt-4o", "gpt4o_label", "llama3_pred", "LLM label"])
def test_a_column_named_for_a_model_is_its_answers(name):
    for table in (wide(**{name: MODEL}), long(**{name: pet})):
        answers = read_answers(table)
        assert by_machines(answers) == {name: 24}
        assert answers["task"].nunique() == 24
        assert answers["worker"].nunique() == 4
        assert by_machines(read_answers(table, machine=":none")) == {}


def test_any_column_can_be_named_as_a_machine(tmp_path):
    for table in (wide(Bert=MODEL, gpt4=MODEL), long(Bert=pet, gpt4=pet)):
        table.to_csv(path := tmp_path / "a.csv", index=False)
        arguments = ["analyze", str(path), "--machine", "bert", "--out", str(tmp_path / "out")]
        assert CliRunner().invoke(main, arguments).exit_code == 0
        machines = pd.read_csv(tmp_path / "out/machines.csv", index_col="machine")
        assert machines["answers"].to_dict() == {"bert": 24, "gpt4": 24}


def test_tasks_with_no_answer_are_counted(told):
    assert "Left out 12 tasks with no answer. --machine" in told(read_answers(wide(bert=MODEL)))


def test_a_named_machine_must_give_the_labels():
    with pytest.raises(InputError, match="none of people's labels"):
        read_answers(wide(bert=["LABEL_0", "LABEL_1"] * 12), machine="bert")


def test_what_else_a_model_wrote_is_no_answer():
    table = long(gpt4_output=lambda t: f"Reply {t}", gpt4_correct=pet)
    assert by_machines(read_answers(table)) == {}


def test_ratings_of_a_model_are_peoples():
    table = long().rename(columns={"label": "gpt-4o"})
    answers = read_answers(table.assign(**{"llama-3": table["gpt-4o"].to_numpy()[::-1]}))
    assert set(answers["question"]) == {"gpt-4o", "llama-3"}
    assert by_machines(answers) == {}


def test_a_models_column_names_its_question():
    table = long(gpt4_pet=pet, gpt4_prey=lambda t: pet(23 - t)).rename(columns={"label": "pet"})
    answers = read_answers(table.assign(prey=table["pet"].to_numpy()[::-1]))
    own = answers[answers["worker"] == "gpt4"]
    assert own["label"][own["question"] == "pet"].tolist() == MODEL
    assert own["label"][own["question"] == "prey"].tolist() == MODEL[::-1]


def test_a_label_beside_only_models_is_not_dropped():
    table = pd.DataFrame({"id": TASKS, "label": MODEL, "gpt-4o": MODEL, "llama-3": MODEL})
    with pytest.raises(InputError, match=r"(?s)worker=':file'.*gold_column='label'"):
        read_answers(table)


@pytest.mark.parametrize(
    "name", ["Evaluator", "Listener", "transcriber_id", "Coder initials", "Rated by", "Grader name"]
)
def test_usual_words_name_the_worker(name):
    assert set(read_answers(long(name))["worker"]) == {"p1", "p2", "p3"}
    assert set(read_answers(judged(name))["worker"]) == {"x", "y", "z"}


def test_comparisons_stop_at_a_column_that_may_name_workers():
    with pytest.raises(InputError, match="worker='Initials'"):
        read_answers(judged("Initials"))
    alone = pairs(winner=["A", "B"] * 12, category=["math", "code"] * 12)
    assert read_answers(alone)["worker"].nunique() == 1


def test_comparisons_with_a_column_for_each_worker():
    choices = ["A", "B", "A"] * 8
    answers = read_answers(pairs(rater1=choices, rater2=choices, gpt4=choices))
    assert answers["worker"].value_counts().to_dict() == {"rater1": 24, "rater2": 24, "gpt4": 24}
    assert "question" not in answers
    named = pairs(Ann=choices, Bob=choices)
    with pytest.raises(InputError, match="wide=True"):
        read_answers(named)
    assert set(read_answers(named, wide=True)["worker"]) == {"Ann", "Bob"}


def test_a_model_chooses_once_for_each_pair():
    answers = read_answers(judged("judge").assign(gpt4_choice="A"))
    assert by_machines(answers) == {"gpt4_choice": 24}
    assert len(answers) == 96


def test_the_outputs_of_different_systems_are_not_one_task():
    table = long("evaluator").assign(system=SYSTEMS * 18)
    with pytest.raises(InputError, match=r"task=\['task', 'system'\]"):
        read_answers(table)


def test_a_participant_beside_coders_is_no_worker():
    coders = {f"Coder {x}": [pet(t, n) for t in TASKS] for n, x in enumerate("AB")}
    table = pd.DataFrame({"#": TASKS, "Participant": list("pqr") * 8, **coders})
    assert set(read_answers(table)["worker"]) == set(coders)


@pytest.mark.parametrize("name", ["No.", "ID", "#", "Nr"])
@pytest.mark.parametrize("shape", [wide, long])
def test_labels_keep_the_users_ids(name, shape, tmp_path):
    table = shape().rename(columns={"id": name, "task": name})
    table["Sentence"] = "This is sentence " + table[name].astype(str)
    table.to_csv(path := tmp_path / "a.csv", index=False)
    CliRunner().invoke(main, ["analyze", str(path), "--out", str(tmp_path / "out")])
    labels = pd.read_csv(tmp_path / "out/labels.csv", dtype=str)
    assert labels["task"].tolist() == ("This is sentence " + labels[name]).tolist()
