import datetime as dt
import io
import json

import openpyxl
import pandas as pd
import pytest

from crowdtell.estimators import read_answers
from crowdtell.estimators.readers.formats import delimited
from crowdtell.schema import InputError

CLEAN = "task,worker,label,seconds\nt1,ann,café,1.5\nt1,bob,NA,2\n007,ann,0,3\n007,bob,None,4\n"
ROWS = [
    ("t1", "ann", "café", 1.5),
    ("t1", "bob", "NA", 2),
    ("007", "ann", "0", 3),
    ("007", "bob", "None", 4),
]
COLUMNS = ("task", "worker", "label", "seconds")
TABLE = pd.DataFrame(ROWS, columns=COLUMNS)
SEMICOLONS = CLEAN.replace(",", ";").replace("1.5", "1,5")

RESAVED = {
    "clean": CLEAN,
    "byte order mark": "\ufeff" + CLEAN,
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "semicolons": SEMICOLONS,
    "separator hint": "sep=;\n" + SEMICOLONS,
    "tabs": CLEAN.replace(",", "\t"),
    "title": "Pets, batch 3\nExported:,2024-01-01\n\n" + CLEAN,
    "title with commas above semicolons": "Pets, all, of, them, again\n" + SEMICOLONS,
    "padded title": "Pets,,,\n,,,\n" + CLEAN,
    "blank rows": CLEAN.replace("\n", "\n\n,,,\n"),
    "trailing commas": CLEAN.replace("\n", ",,\n"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "quoted": TABLE.to_csv(index=False, quoting=1),
    "row numbers": TABLE.to_csv(),
    "joined files": CLEAN.replace("007,ann", "task,worker,label,seconds\n007,ann"),
    "other names": CLEAN.replace("task,worker,label,seconds", "Item ID,ANNOTATOR,Answer ,Duration"),
    "json lines": TABLE.to_json(orient="records", lines=True),
    "json by columns": TABLE.to_json(),
    "json": TABLE.to_json(orient="records", indent=2),
}


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, lines in sheets.items():
        sheet = book.create_sheet(name)
        for line in lines:
            sheet.append(line)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize("how", RESAVED)
def test_a_resaved_file_reads_as_the_clean_one(how, read, rows):
    assert rows(read(RESAVED[how]), *COLUMNS) == ROWS


def test_parquet_reads_as_the_clean_file(read, rows):
    assert rows(read(TABLE.to_parquet(), "answers.parquet"), *COLUMNS) == ROWS


def test_the_sheet_with_answers_is_found_below_its_title(read, rows, told):
    content = workbook(About=[["Read me"]] * 9, Data=[["Pets"], [], COLUMNS, *ROWS])
    answers = read(content, "answers.xlsx")
    assert rows(answers, *COLUMNS) == ROWS
    assert "Read the sheet 'Data' and not 'About'" in told(answers)
    with pytest.raises(InputError, match="'Other' matches none of"):
        read(content, "answers.xlsx", sheet="Other")


def test_several_sheets_are_read_together_and_may_each_be_a_worker(read, rows):
    batches = workbook(One=[COLUMNS, *ROWS[:2]], Two=[COLUMNS, *ROWS[2:]])
    assert rows(read(batches, "a.xlsx", sheet=["one", "two"]), *COLUMNS) == ROWS
    coders = workbook(ann=[["task", "label"], [1, "a"]], bob=[["task", "label"], [1, "b"]])
    with pytest.raises(InputError, match=r"no worker column.*--sheet '\*'"):
        read(coders, "a.xlsx")
    assert rows(read(coders, "a.xlsx", sheet="*")) == [("1", "ann", "a"), ("1", "bob", "b")]


def test_files_and_frames_with_no_worker_column_are_never_one_worker(save, tmp_path):
    frame = pd.DataFrame({"task": [1], "label": ["a"]})
    assert read_answers(frame, frame)["worker"].is_unique
    (tmp_path / "bob").mkdir()
    files = [save("task,label\n1,a\n", name) for name in ("a.csv", "bob/a.csv")]
    assert read_answers(files)["worker"].is_unique
    days = workbook(One=[["task", "label"], [1, "a"]], Two=[["task", "label"], [2, "b"]])
    with pytest.raises(InputError, match="no worker column"):
        read_answers(save(days, "ann.xlsx"), save(days, "bob.xlsx"), sheet="*")


def test_a_data_frame_reads_as_its_file_would(rows):
    assert rows(read_answers(TABLE.set_index("task")), *COLUMNS) == ROWS
    frame = pd.DataFrame({"Item": [7, 7, 8], "Coder": list("aba"), "Tags": ["x; y", "y", None]})
    assert rows(read_answers(frame)) == [(7, "a", ["x", "y"]), (7, "b", ["y"]), (8, "a", [])]
    sets = frame.assign(Tags=[("x", "y"), {"y"}, []])
    assert rows(read_answers(sets)) == rows(read_answers(frame))


def test_a_workbooks_numbers_and_times_read_as_they_look(read, rows):
    content = workbook(Data=[COLUMNS, [17, 123456789012345, 1, dt.time(0, 1, 5)]])
    assert rows(read(content, "a.xlsx"), *COLUMNS) == [("17", "123456789012345", "1", 65)]


def test_a_cell_merged_down_a_column_fills_its_rows(read, rows):
    nested = TABLE.set_index(["task", "worker"])
    nested.to_excel(saved := io.BytesIO(), startrow=2, startcol=1)
    assert rows(read(saved.getvalue(), "a.xlsx"), *COLUMNS) == ROWS


@pytest.mark.parametrize(
    "labels",
    [
        ["2024-01-01", "2024-01-02"],
        [1, "a"],
        [1, 2**70],
        [1.5, 2],
        [None, 1],
        [True, 1],
        [["a"], ["a", "b"]],
        [[], [1, 2]],
    ],
    ids=str,
)
def test_json_lines_read_as_the_same_records_in_a_list(labels, read):
    records = [{"task": n, "worker": "w", "label": x, "seconds": n} for n, x in enumerate(labels)]
    lines = read("\n".join(map(json.dumps, records)), "a.jsonl")
    pd.testing.assert_frame_equal(lines, read(records, "a.json"))


def test_integers_of_a_typed_format_stay_integers(read, rows):
    record = {"task": 1234567890123456789, "worker": "7", "label": -1}
    for answers in (
        read([record], "a.json"),
        read(pd.DataFrame([record]).to_parquet(), "a.parquet"),
    ):
        assert rows(answers) == [(1234567890123456789, "7", -1)]


def test_cells_may_span_lines_and_rows_may_end_early(read, rows):
    answers = read('task,worker,label,note\n"a\nb",w,yes,hi\nc,w,no\nd,w,no')
    assert rows(answers) == [("a\nb", "w", "yes"), ("c", "w", "no"), ("d", "w", "no")]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_read_only_when_named(encoding, read, rows):
    with pytest.raises(InputError, match="--encoding"):
        read(CLEAN.encode(encoding))
    assert rows(read(CLEAN.encode(encoding), encoding=encoding), *COLUMNS) == ROWS


def test_a_stray_byte_deep_in_a_file_is_not_garbled(read):
    with pytest.raises(InputError, match="--encoding"):
        read(CLEAN.encode() + b"t,w,x,1\n" * 9000 + "t,w,é,1\n".encode("cp1252"))


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b"", "a.csv", "empty"),
        ("\ufeff\n \n", "a.csv", "empty"),
        ("task,worker,label\n", "a.csv", "no rows"),
        (bytes(range(256)), "a.csv", "binary"),
        (CLEAN + "t2,an", "a.csv", "cut off in line 6"),
        (CLEAN + 't2,ann,cat,"1', "a.csv", "quote in line 6"),
        (CLEAN + 't2,ann,cat,"1\nt2,bob,cat,2\n', "a.csv", "quote in line 6"),
        (CLEAN + "t2,ann,cat,dog,1\n", "a.csv", "line 6 has 5 cells"),
        (RESAVED["json lines"][:-9], "a.jsonl", "cut off or broken in line 4"),
        ("[" * 100_000, "a.json", "nested too deeply"),
        (RESAVED["json lines"] + "\nnull\n", "a.jsonl", "not a list of objects"),
        (RESAVED["json lines"].encode().replace(b"None", b"\xff"), "a.jsonl", "--encoding"),
        ("[1, 2]", "a.json", "not a list of objects"),
        (TABLE.to_parquet()[:-20], "a.parquet", "cut off"),
        (workbook(Data=ROWS)[:-99], "a.xlsx", "cut off"),
        (b"PK", "a.zip", "unpack"),
        ("task,worker,label\n1.23457E+18,w,a\n", "a.csv", "rounded long task ids"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)
def test_a_broken_file_is_refused_in_one_line_with_its_name(content, name, cause, read):
    with pytest.raises(InputError, match=f"{name}: .*{cause}") as refusal:
        read(content, name)
    assert "\n" not in str(refusal.value)


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_answers(tmp_path / "none.csv")
    with pytest.raises(InputError, match="is a folder"):
        read_answers(tmp_path)


def test_tsv_without_quoting_keeps_its_quotes(read):
    answers = read('task\tworker\tlabel\n"Hi" he said\ta\tx\n5" tall\ta\ty\n')
    assert answers["task"].tolist() == ['"Hi" he said', '5" tall']


def test_a_large_file_read_in_blocks_keeps_late_odd_rows_in_place(read, monkeypatch):
    monkeypatch.setattr(delimited, "ONE_BLOCK_BYTES", 0)
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 256)
    lines = [f'"t\n{n}",w,a,{n}.5' for n in range(100)]
    lines[70], lines[90] = "short,w,a", "clock,w,a,1:30"
    answers = read("\n".join(["task,worker,label,seconds", *lines, ""]))
    assert answers["task"][[69, 70, 71]].tolist() == ["t\n69", "short", "t\n71"]
    assert answers["seconds"][[0, 70, 90, 99]].fillna(0).tolist() == [0.5, 0, 90, 99.5]


def test_a_frame_from_a_file_can_be_changed(read):
    for answers in (read(CLEAN), read(TABLE.to_parquet(), "a.parquet")):
        answers.loc[0, "seconds"] = 9
        assert answers["seconds"][0] == 9


def test_half_of_an_emoji_in_json_is_replaced(read, rows):
    record = '[{"task": "Hi \\ud83d", "worker": "w", "label": "a", "more": ["\\ud83d"]}]'
    assert rows(read(record, "a.json")) == [("Hi ?", "w", "a")]
