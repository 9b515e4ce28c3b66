import json
import shlex
import threading

import openpyxl
import pandas as pd
import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from crowdtell.cli import main
from crowdtell.collector import Store
from crowdtell.estimators import read_answers
from crowdtell.outputs import progress, results
from crowdtell.outputs.tables import write_csv, write_table
from crowdtell.simulator import simulate

SMALL = "task,worker,label\n" + "".join(
    f"{t},{w},{'ab'[t % 2]}\n" for t in range(12) for w in "xyz"
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def analyze(folder):
    def analyze(content, *options, fails=False):
        if content is not None:
            (folder / "in.csv").write_text(content, "utf-8")
        run = CliRunner().invoke(
            main, ["analyze", "in.csv", "--out", "out", *options], catch_exceptions=False
        )
        assert run.exit_code == fails, run.output
        return run.output

    return analyze


@pytest.fixture(scope="module")
def crowd():
    return simulate(preset="demo", seed=0)


def table(name):
    rows = pd.read_csv(f"out/{name}.csv", dtype=str, keep_default_na=False)
    return rows.set_index(rows.columns[0])


def snapshot(folder):
    return {path: path.read_bytes() for path in (folder / "out").rglob("*") if path.is_file()}


def listed(folder, name):
    return (folder / "out" / "prolific" / f"{name}.txt").read_text().split()


def test_a_crowds_file_gives_good_labels_and_lists_that_pay_everyone(analyze, crowd, folder):
    write_table(crowd.answers, "in.csv")
    output = analyze(None)
    assert "400 tasks, 40 workers, 2,000 answers" in output
    assert (table("labels")["label"] == crowd.truth).mean() > 0.85
    verdicts = table("workers")["verdict"]
    assert listed(folder, "blocklist") == sorted(verdicts.index[verdicts == "exclude"]) != []
    assert listed(folder, "allowlist") == sorted(verdicts.index[verdicts == "keep"])
    assert listed(folder, "approve") == sorted(crowd.workers.index)
    summary = json.loads((folder / "out" / "summary.json").read_text())
    assert (summary["format"], summary["answers"]) == (1, 2000)
    assert f"Worth another answer: {len(table('more_answers'))} tasks" in output


def test_a_project_in_the_store_gives_what_its_export_gives(analyze, crowd):
    def run():
        return CliRunner().invoke(
            main, ["analyze", "--project", "pets", "--db", "a.db", "--out", "out"]
        )

    with Store("a.db", create=True) as store:
        project = store.projects.create("pets")
        assert "no answers yet" in run().output
        store.add(project, list(crowd.batches(project.key)))
    assert "2,000 answers" in run().output
    stored = table("labels")["label"]
    write_table(crowd.answers, "in.csv")
    analyze(None)
    assert table("labels")["label"].equals(stored)


def test_a_written_table_reads_back(crowd):
    write_table(crowd.answers, "in.csv")
    answers = read_answers("in.csv")
    pd.testing.assert_frame_equal(
        answers, crowd.answers[answers.columns], check_dtype=False, check_categorical=False
    )


def test_a_filled_in_audit_measures_accuracy_and_is_never_overwritten(analyze, crowd, folder):
    write_table(crowd.answers, "in.csv")
    analyze(None)
    write_table(
        crowd.truth[table("audit").index].rename("your_label").rename_axis("task"), "out/audit.csv"
    )
    filled = (folder / "out" / "audit.csv").read_bytes()
    assert "audit tasks" in analyze(None, "--gold", "out/audit.csv")
    assert (folder / "out" / "audit.csv").read_bytes() == filled


def test_the_audit_sheet_shows_the_task_and_goes_on_where_a_begun_one_ends(analyze, folder):
    def job(tasks):
        rows = (f"{t},Text {t},{w},{'ab'[t % 2]}\n" for t in range(tasks) for w in "xyz")
        return "task,text,worker,label\n" + "".join(rows)

    analyze(job(2))
    assert table("audit").loc["1"].tolist() == ["Text 1", "one of 'a', 'b'", ""]
    (folder / "out/audit.csv").write_text("task,your_label\n0,a\n1,\n")
    (folder / "gold.csv").write_text("task,label\n2,a\n")
    output = analyze(job(4), "--gold", "out/audit.csv", "--gold", "gold.csv")
    assert "gold labels of 2 tasks" in output
    assert "audit-2.csv" in output
    assert table("audit-2").index.tolist() == ["3"]


def test_a_sheet_with_only_notes_is_begun_and_each_question_counts_apart(analyze, folder):
    rows = (f"{t},{q},{w},{'ab'[t % 2]}\n" for t in range(2) for q in "pq" for w in "xyz")
    (folder / "out").mkdir()
    begun = "task,question,your_label,notes\n0,p,,hard\n1,p,?,\n1,q,,\n"
    (folder / "out/audit.csv").write_text(begun)
    analyze("task,question,worker,label\n" + "".join(rows))
    assert (folder / "out/audit.csv").read_text() == begun
    assert table("audit-2")["question"].to_dict() == {"0": "q"}


def test_a_table_that_was_edited_is_kept_and_a_stale_workbook_is_not(analyze, folder):
    analyze(SMALL, "--xlsx")
    (folder / "out/labels.csv").write_text("my corrections")
    assert "Kept your own labels.csv" in analyze(SMALL)
    assert "Kept" not in analyze(SMALL)
    assert [path.read_text() for path in folder.glob("out/*kept*")] == ["my corrections"]
    assert not list(folder.glob("out/*.xlsx"))


def test_workers_with_no_id_are_pointed_out_and_stay_off_the_lists(analyze, folder):
    assert "1 worker came with no id" in analyze(SMALL.replace(",z,", ",anonymous-1,"))
    assert listed(folder, "approve") == ["x", "y"]


def test_previews_are_analyzed_only_on_request(crowd):
    with Store("crowdtell.db") as store:
        trials = [replace(b, page=replace(b.page, preview=True)) for b in crowd.batches()]
        store.add(store.projects.create("pets"), trials)
    command = ["analyze", "--project", "pets", "--db", "crowdtell.db"]
    assert "only previews" in CliRunner().invoke(main, command).output
    assert "2,000 answers" in CliRunner().invoke(main, [*command, "--previews"]).output


def test_an_earlier_batch_counts_as_history(analyze, folder):
    (folder / "old.csv").write_text("worker,accuracy,accuracy_low,accuracy_high\nx,.5,.45,.55\n")
    analyze(SMALL, "--history", "old.csv")
    accuracy = table("workers")["accuracy"].astype(float)
    assert accuracy["x"] < accuracy["y"]


def test_a_named_method_and_opinion_questions_reach_the_model(analyze, folder):
    analyze(SMALL, "--method", "MajorityVote")
    assert "majority-vote" in (folder / "out" / "report.html").read_text("utf-8")
    assert "Labels:  opinions" in analyze(SMALL, "--opinion", "all")


def test_no_cell_runs_as_a_formula_and_long_ids_stay_whole(analyze, folder):
    long_id = "1234567890123456789"
    analyze(f"task,worker,label\n{long_id},@w,=1+1\n007,@w,-1\n8,@w,é\n9,@w,<r>x</r>\n", "--xlsx")
    assert table("labels")["label"].to_dict() == {
        long_id: "'=1+1",
        "007": "-1",
        "8": "é",
        "9": "<r>x</r>",
    }
    assert table("workers").index.tolist() == ["'@w"]
    assert (folder / "out" / "labels.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    rows = list(
        openpyxl.load_workbook("out/results.xlsx")["Labels"].iter_rows(min_row=2, max_col=2)
    )
    assert {cell.data_type for row in rows for cell in row} == {"s"}
    assert {task.value: label.value for task, label in rows} == {
        long_id: "=1+1",
        "007": "-1",
        "8": "é",
        "9": "<r>x</r>",
    }


def test_a_tie_gets_the_same_doubtful_label_in_any_order(analyze):
    lines, seen = ["1,x,a", "1,y,b"], []
    for order in (lines, lines[::-1]):
        analyze("\n".join(["task,worker,label", *order]))
        seen.append(table("labels").loc["1"])
    assert seen[0]["label"] == seen[1]["label"]
    assert float(seen[0]["confidence"]) < 0.6


@pytest.mark.parametrize(
    "rows",
    ["1,x,a", "1,x,a 2,x,b 3,x,a", "1,x,a 2,y,b 3,z,a", "1,x,a|b 2,x,", "1,x,a 1,y,a 2,x,a 2,y,a"],
    ids=["one answer", "one worker", "no overlap", "one worker's sets", "one class"],
)
def test_a_job_that_says_nothing_of_its_workers_gives_labels_and_unsure(rows, analyze):
    analyze("\n".join(["task,worker,label", *rows.split()]))
    assert table("labels").loc["1", "label"].startswith("a")
    assert set(table("workers")["verdict"]) == {"unsure"}


def test_when_everyone_agrees_no_one_is_accused(analyze):
    analyze(SMALL)
    assert table("labels")["label"].tolist() == list("ab" * 6)
    assert set(table("workers")["verdict"]) <= {"keep", "unsure"}


def test_prolifics_export_joins_workers_and_keeps_demographics_out(analyze, folder):
    (folder / "prolific.csv").write_text(
        "Submission id,Participant id,Status,Time taken,Age\n"
        "s1,X,AWAITING REVIEW,9,77\ny,p2,APPROVED,9,77\n"
        "s3,p3,AWAITING REVIEW,9,77\ns4,p4,RETURNED,,77\n"
    )
    output = analyze(SMALL, "prolific.csv")
    assert table("workers")["prolific_submission"].to_dict() == {"x": "s1", "y": "y", "z": ""}
    assert listed(folder, "approve") == ["s1", "s3"]
    assert "no submission for 1 worker" in output
    assert "Age" not in table("workers")


def test_a_bad_file_is_one_line_and_leaves_earlier_outputs(analyze, folder):
    analyze(SMALL)
    before = snapshot(folder)
    assert analyze(SMALL + "12,x", fails=True).count("\n") == 1
    assert snapshot(folder) == before


def test_a_failure_while_writing_changes_no_output(analyze, folder, monkeypatch):
    written = []

    def fill_the_disk(table, file, rounded):
        if len(written) == 2:
            raise OSError("No space left on device")
        written.append(write_csv(table, file, rounded))

    analyze(SMALL)
    before = snapshot(folder)
    monkeypatch.setattr(results, "write_csv", fill_the_disk)
    assert "No space" in analyze(SMALL.replace("a\n", "c\n"), fails=True)
    assert snapshot(folder) == before


def test_an_input_is_never_overwritten(analyze):
    analyze(SMALL)
    assert "would overwrite" in analyze(SMALL, "--gold", "out/labels.csv", fails=True)


def test_a_long_step_says_what_it_is_doing(monkeypatch):
    said = threading.Event()
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(
        progress.click, "echo", lambda text, **_: "[1/2] Reading" in text and said.set()
    )
    with progress.Progress(2).step("Reading"):
        assert said.wait(60)


@pytest.mark.parametrize("method", ["dawid-skene", None])
def test_gold_that_the_whole_crowd_missed_stands_and_counts_as_a_miss(method, analyze, folder):
    (folder / "gold.csv").write_text("task,label\n0,a\n1,fish\n")
    output = analyze(SMALL, "--gold", "gold.csv", *(["--method", method] if method else []))
    assert table("labels").loc["1", "label"] == "fish"
    assert "50% right on 2 gold tasks" in output


def test_a_dry_run_shows_the_reading_and_writes_nothing(analyze, folder):
    output = analyze(SMALL, "--dry-run")
    assert "12 tasks, 3 workers, 36 answers\nLabels (single): 'a', 'b'" in output
    assert not (folder / "out").exists()


def test_a_refusals_command_keeps_the_other_options_and_runs(analyze, folder):
    content = SMALL.replace("task,worker,label\n0,x,a", "the pic,who's there,pet\n0,x,b")
    command = analyze(content, "--title", "My $pets", "--xlsx", fails=True).splitlines()[-1]
    assert CliRunner().invoke(main, shlex.split(command)[1:]).exit_code == 0
    assert table("labels")["label"].tolist() == list("ab" * 6)
    assert "My $pets" in (folder / "out/report.html").read_text("utf-8")


def test_a_pipeline_gets_json_and_an_exit_status(folder):
    def run(*options):
        return CliRunner().invoke(main, ["analyze", "in.csv", "--json", "--fail-under", *options])

    (folder / "in.csv").write_text(SMALL)
    (folder / "gold.csv").write_text("task,label\n0,a\n1,a\n")
    assert (run("0.6").exit_code, json.loads(run("0.6").stdout)["answers"]) == (0, 36)
    assert run("1").exit_code == run("0.6", "--opinion", "all").exit_code == 3
    missed = run("0.6", "--gold", "gold.csv")
    assert (missed.exit_code, json.loads(missed.stdout)["tasks"]) == (3, 12)
    assert "Measured accuracy is 0.5000" in missed.stderr


def test_a_scale_makes_ratings_in_its_order(analyze):
    sizes = ["wee", "fair, or so", "vast"]
    rows = (f'{t},{w},"{sizes[t % 3]}",{"ab"[t % 2]}\n' for t in range(30) for w in "xyz")
    analyze(
        "task,worker,size,pet\n" + "".join(rows),
        "--label",
        "size",
        "--scale",
        'wee,"fair, or so",vast',
    )
    assert table("labels")["score"][:3].astype(float).round().tolist() == [1, 2, 3]
    both = ["--label", "size", "--label", "pet"]
    for options in (
        ['size=vast,"fair, or so",wee'],
        ['vast,"fair, or so",wee', "--kind", "pet=single"],
    ):
        analyze(None, *both, "--scale", *options)
        first = table("labels").loc["0"].set_index("question")
        assert (round(float(first["score"]["size"])), first["score"]["pet"]) == (3, "")
