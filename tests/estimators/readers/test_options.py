import pandas as pd
import pyarrow as pa
import pytest

from crowdtell.estimators import analyze, read_answers
from crowdtell.schema import InputError

RECORDS = [{"task": t, "worker": w, "label": "ab"[t % 2]} for t in range(4) for w in "xy"]


class Stream:
    """What polars, DuckDB and others offer."""

    def __arrow_c_stream__(self, requested_schema=None):
        return pa.Table.from_pylist(RECORDS).__arrow_c_stream__(requested_schema)


@pytest.mark.parametrize("table", [RECORDS, pa.Table.from_pylist(RECORDS), Stream()], ids=type)
def test_other_libraries_tables_are_data_frames(table):
    pd.testing.assert_frame_equal(read_answers(table), read_answers(pd.DataFrame(RECORDS)))
    assert analyze(table).labels["label"].to_dict() == dict(enumerate("abab"))


def test_long_ids_beside_a_missing_one_keep_their_digits():
    records = [{"task": task, "worker": "w", "label": "a"} for task in (2**60 + 1, None)]
    for table in (records, pa.Table.from_pylist(records)):
        assert read_answers(table)["task"].tolist() == [2**60 + 1]


def test_something_that_is_no_table_is_named():
    with pytest.raises(InputError, match="cannot read answers from 'int'"):
        read_answers(3)


def test_a_frames_numbers_and_ordered_categories_stay_as_they_are():
    table = pd.DataFrame(RECORDS)
    assert read_answers(table.assign(label=0.1 + 0.2))["label"][0] == 0.1 + 0.2
    scale = pd.CategoricalDtype(["b", "a"], ordered=True)
    assert read_answers(table.astype({"label": scale}), kind="rating")["label"].dtype == scale
    wide = pd.DataFrame({"task": [7, 8], "ann": [1, 2], "bob": [1, None]})
    assert read_answers(wide)["label"].tolist() == [1, 2, 1]


def test_a_frames_refusal_gives_a_call():
    table = pd.DataFrame(RECORDS).set_axis(["pic", "who", "pet"], axis=1)
    table.loc[0, "pet"] = "b"
    with pytest.raises(InputError, match=r"\nread_answers\(table, task='pic', worker='who'\)"):
        read_answers(table)


def test_several_columns_are_one_id(read):
    answers = read("doc,line,worker,label\n1,1,a,x\n1,2,a,y\n", task=["doc", "line"])
    assert answers["task"].tolist() == ["1 / 1", "1 / 2"]


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ("Split=dev", "1"),
        (["split=dev", "split=test"], "13"),
        ("split!=dev", "23"),
        ({"task": 2}, "2"),
    ],
)
def test_rows_are_kept_by_a_columns_value(where, kept, read):
    content = "task,worker,label,split\n1,a,x,dev\n2,a,x,train\n3,a,x,test\n"
    assert read(content, where=where)["task"].tolist() == list(kept)


def test_a_condition_that_keeps_nothing_shows_the_values(read):
    with pytest.raises(InputError, match="keeps no rows: 'split' has 'dev'"):
        read("task,worker,label,split\n1,a,x,dev\n", where="split=test")


def test_lists_must_be_as_long_as_each_other(read):
    with pytest.raises(InputError, match="differ in length in row 2"):
        read("id,who,saw\n1,a|b,x|y\n2,a|b,x\n", unnest=["who", "saw"], worker="who")


def test_a_folder_is_its_tables(save, tmp_path):
    for name in ("ann.csv", "bob.csv", "notes.md"):
        save("task,label\n1,a\n", name)
    assert read_answers(tmp_path)["worker"].tolist() == ["ann", "bob"]


def test_files_that_share_no_task_are_not_taken_for_workers(save):
    parts = ("id,label\n" + "".join(f"{n}{k},{k % 2}\n" for k in range(5)) for n in "ab")
    files = list(map(save, parts, ["train.csv", "test.csv"]))
    with pytest.raises(InputError, match="no two files share a task"):
        read_answers(files)
    assert set(read_answers(files, worker=":file")["worker"]) == {"train", "test"}


def test_case_can_tell_labels_and_their_gold_apart(read):
    answers = read("task,worker,label\n1,x,a\n2,x,A\n", case_sensitive=True)
    assert analyze(answers, {"1": "A", "2": "a"}).labels["label"].tolist() == ["A", "a"]


def test_comparisons_and_machines_keep_their_columns(read):
    pairs = read("worker,left,right,label\nw,a,A,A\nw,a,A,a\n")
    assert pairs.to_dict("list") == {
        "worker": ["w", "w"],
        "label": ["A", "a"],
        "left": ["a", "a"],
        "right": ["A", "A"],
        "kind": ["pair", "pair"],
    }
    assert read_answers(pd.DataFrame(RECORDS).assign(machine=True))["machine"].dtype == bool


def test_numbered_raters_may_be_objects(read):
    def rater(label):
        return {"label": label, "time": 3}

    records = [{"id": n, "rater1": rater("a"), "rater2": rater("ab"[n % 2])} for n in range(4)]
    answers = read(records, "a.json")
    assert (len(answers), set(answers["worker"])) == (8, {"rater1", "rater2"})
    assert set(answers["label"]) == {"a", "b"}


def test_a_rows_number_is_no_list(read):
    with pytest.raises(InputError, match=":row holds no lists"):
        read("id,saw\n1,x|y\n", unnest=":row")
