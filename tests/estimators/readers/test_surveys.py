import csv
import io
import json

import pandas as pd
import pytest
from click.testing import CliRunner

from crowdtell.cli import main
from crowdtell.estimators import analyze, read_answers
from crowdtell.schema import InputError
from crowdtell.simulator import simulate

WORDS = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]
CROWD = simulate("survey", workers=80, tasks=30, survey={"traits": 3})
LABELS, SECONDS = (
    CROWD.answers.pivot(index="worker", columns="task", values=name)
    for name in ("label", "seconds")
)
PAGES = [list(own.index) for _, own in CROWD.tasks.groupby("page")]


def run(*words):
    result = CliRunner().invoke(main, ["analyze", *map(str, words)])
    assert result.exit_code == 0, result.output
    return result.output


def kept(out):
    workers = pd.read_csv(out / "workers.csv", dtype={"worker": str})
    assert 3 < (workers["verdict"] == "exclude").sum() < 25
    return set(workers["worker"][workers["verdict"] != "exclude"])


def qualtrics(timers="last", **more):
    """Its rows, with a matrix on each page."""
    columns = {
        "StartDate": ("Start Date", "startDate", "2025-01-06 09:00:00"),
        "EndDate": ("End Date", "endDate", "2025-01-06 09:10:00"),
        "Status": ("Response Type", "status", "IP Address"),
        "Duration (in seconds)": ("Duration (in seconds)", "duration", 600),
        "ResponseId": ("Response ID", "_recordId", LABELS.index),
        "consent": ("Do you consent?", "QID90", "Yes"),
    }
    for page, items in enumerate(PAGES, 1):
        time = ("Timing - Page Submit", f"QID5{page}_PAGE_SUBMIT", SECONDS[items].sum(axis=1))
        columns |= {f"a{page}_Page Submit": time} if timers in ("first", "both") else {}
        for row, item in enumerate(items, 1):
            words = LABELS[item].map(lambda point: WORDS[point - 1])
            columns[f"Q{page}_{row}"] = (f"I am someone who\n - {item}", f"QID{page}_{row}", words)
        columns |= {f"z{page}_Page Submit": time} if timers in ("last", "both") else {}
    columns["Q9"] = ("Any comments?", "QID9_TEXT", 'Fine,\r\n"thanks"; é')
    columns |= {name: (name, name, cells) for name, cells in more.items()}
    body = pd.DataFrame({name: cells for name, (*_, cells) in columns.items()}, LABELS.index)
    wording, ids, _ = zip(*columns.values(), strict=True)
    ids = [json.dumps({"ImportId": each}) for each in ids]
    return [list(columns), list(wording), ids, *body.astype(str).to_numpy().tolist()]


def as_bytes(rows, encoding="utf-8", **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue().encode(encoding)


def saved(path, rows, **how):
    path.write_bytes(as_bytes(rows, **how))
    return path


def jspsych(worker, plugin="survey-likert", named=True):
    trials = [{"trial_type": "html-button-response", "stimulus": "Take part?", "response": 0}]
    for items in PAGES:
        points = LABELS.loc[worker, items].tolist()
        values = [x - 1 if plugin != "survey-multi-choice" else WORDS[x - 1] for x in points]
        response = dict(zip(items if named else [f"Q{n}" for n in range(10)], values, strict=True))
        response = {"m" if named else "question1": response} if plugin == "survey" else response
        time = 1000 * SECONDS.loc[worker, items].sum()
        trials.append({"trial_type": plugin, "response": response, "rt": time})
    trials.append({"trial_type": "survey-multi-choice", "response": {"gender": "Other"}})
    trials.append({"trial_type": "survey-text", "response": {"Q0": "Thanks"}})
    trials[0]["subject"] = worker
    return [x | {"trial_index": at, "time_elapsed": 900 * at} for at, x in enumerate(trials)]


def as_table(trials):
    table = pd.DataFrame(trials)
    return table.assign(response=table["response"].map(json.dumps))


def assert_like_the_crowd(answers, first_point=1):
    for worker in LABELS.index[:5]:
        own = answers[answers["worker"] == worker]
        points = [
            WORDS.index(x) + 1 if x in WORDS else int(x) + 1 - first_point for x in own["label"]
        ]
        assert points == LABELS.loc[worker].tolist()
        assert own["seconds"].tolist() == pytest.approx(SECONDS.loc[worker].tolist())
    assert answers["task"].nunique() == 30
    assert analyze(answers).summary["survey"]


@pytest.mark.parametrize("timers", ["first", "last"])
def test_qualtrics_matrices_are_items_with_a_share_of_their_page(tmp_path, timers):
    assert_like_the_crowd(read_answers(saved(tmp_path / "q.csv", qualtrics(timers))))


def test_timers_are_found_after_another_program_has_renamed_them(tmp_path):
    names, *rows = qualtrics()
    names = [name.replace("Page Submit", "page.submit") for name in names]
    assert_like_the_crowd(read_answers(saved(tmp_path / "q.csv", [names, *rows])))


def test_timers_that_could_belong_to_either_page_are_not_used(tmp_path):
    answers = read_answers(saved(tmp_path / "q.csv", qualtrics("both")))
    assert set(answers["seconds"]) == {20}
    assert any("Did not use the timing questions" in note for note in answers.attrs["notes"])


def test_an_attention_check_with_options_of_its_own_is_an_item(tmp_path):
    rows = qualtrics()
    for row, cell in zip(
        rows, ["attention1", "Pick blue", '{"ImportId":"QID7"}', *["Blue"] * 80], strict=True
    ):
        row.insert(8, cell)
    answers = read_answers(saved(tmp_path / "q.csv", rows))
    assert "attention1" in set(answers["task"])
    result = analyze(answers, rules={"checks": {"attention1": "Blue"}})
    assert result.summary["survey"]


def test_qualtrics_fraud_scores_raise_a_flag_and_change_no_verdict(tmp_path):
    scores = {
        "Q_RecaptchaScore": [0.4, 0.5, "", *[0.9] * 77],
        "Q_RelevantIDFraudScore": [0, 29, "", 30, *[0] * 76],
        "Q_RelevantIDDuplicateScore": [0, 74, "", 0, 75, *[0] * 75],
        "Q_DuplicateRespondent": ["", "false", "", "", "", "true", *[""] * 74],
        "Q_BallotBoxStuffing": [*[""] * 6, 1, *[""] * 73],
    }
    plain, scored = (
        analyze(read_answers(saved(tmp_path / "q.csv", qualtrics(**more)))).workers
        for more in ({}, scores)
    )
    flagged = scored["automation"][scored["automation"] != plain["automation"]]
    assert flagged.index.tolist() == ["w01", "w04", "w05", "w06", "w07"]
    assert flagged["w01"] == "Qualtrics suspects a bot: Q_RecaptchaScore is 0.4."
    assert scored["verdict"].equals(plain["verdict"])


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("plugin", ["survey-likert", "survey-multi-choice", "survey"])
def test_jspsych_questionnaires_are_items_in_the_order_asked(tmp_path, plugin, named):
    trials = [trial for worker in LABELS.index for trial in jspsych(worker, plugin, named)]
    as_table(trials).to_csv(tmp_path / "all.csv", index=False)
    assert_like_the_crowd(read_answers(tmp_path / "all.csv"), first_point=0)


def test_shuffled_choices_come_in_the_order_shown(tmp_path):
    trials = jspsych("w01", "survey-multi-choice")
    trials[1]["question_order"] = list(range(10))[::-1]
    (tmp_path / "one.json").write_text(json.dumps(trials))
    assert read_answers(tmp_path / "one.json")["task"][:10].tolist() == PAGES[0][::-1]


def test_unnamed_questions_on_pages_that_differ_are_refused(tmp_path):
    first, second = (jspsych(worker, named=False) for worker in ("w01", "w02"))
    del second[1]["response"]["Q9"]
    as_table(first + second).to_csv(tmp_path / "all.csv", index=False)
    with pytest.raises(InputError, match="different pages"):
        read_answers(tmp_path / "all.csv")


@pytest.mark.parametrize(
    "how",
    [{"encoding": "utf-8-sig"}, {"delimiter": ";"}, {"encoding": "utf-16", "delimiter": "\t"}],
)
def test_cleaned_data_is_the_export_less_the_excluded_and_the_previews(tmp_path, how):
    rows = qualtrics()
    preview = [*rows[3][:2], "Survey Preview", *rows[3][3:]]
    path = saved(tmp_path / "q.csv", [*rows[:9], preview, [], *rows[9:]], **how)
    run(path, "--out", tmp_path / "out", "--encoding", how.get("encoding", "utf-8"))
    expected = rows[:3] + [row for row in rows if row[4] in kept(tmp_path / "out")]
    assert (tmp_path / "out/cleaned/q.csv").read_bytes() == as_bytes(expected, **how)


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize("layout", ["long", "wide"])
def test_a_plain_table_is_cleaned_in_its_own_layout(tmp_path, layout, suffix):
    wide = LABELS.assign(comment="=1+1", age=range(20, 100)).reset_index()
    table = wide if layout == "wide" else CROWD.answers[["task", "worker", "label", "seconds"]]
    path, out = tmp_path / f"data.{suffix}", tmp_path / "out"
    if suffix == "csv":
        table.to_csv(path, index=False)
    else:
        table.to_excel(
            path,
            index=False,
            engine="xlsxwriter",
            engine_kwargs={"options": {"strings_to_formulas": False}},
        )
    run(path, "--out", out)
    cleaned = out / "cleaned" / path.name
    found = pd.read_csv(cleaned) if suffix == "csv" else pd.read_excel(cleaned, engine="openpyxl")
    assert found.to_dict("list") == table[table["worker"].isin(kept(out))].to_dict("list")


def test_of_one_file_each_the_kept_files_are_copied_and_stale_ones_go(tmp_path):
    data, out, rules = tmp_path / "data", tmp_path / "out", tmp_path / "rules.toml"
    data.mkdir()
    for worker in LABELS.index:
        (data / f"{worker}.json").write_text(json.dumps(jspsych(worker)))
    rules.write_text('[exclude]\nlongstring = "> 99"')
    run(data, "--out", out, "--rules", rules)
    assert len(list((out / "cleaned").iterdir())) == 80
    run(data, "--out", out)
    assert {path.stem for path in (out / "cleaned").iterdir()} == kept(out)
    assert all(x.read_bytes() == (data / x.name).read_bytes() for x in (out / "cleaned").iterdir())


def test_rows_that_cannot_be_matched_give_no_cleaned_data(tmp_path):
    LABELS.T.reset_index().to_csv(tmp_path / "turned.csv", index=False)
    assert "Wrote no cleaned data" in run(
        tmp_path / "turned.csv", "--wide", "--out", tmp_path / "out"
    )
    assert not (tmp_path / "out/cleaned").exists()


@pytest.mark.parametrize("use", ["edited", "analyzed"])
def test_cleaned_data_that_the_user_has_taken_up_is_never_overwritten(tmp_path, use):
    path, out = saved(tmp_path / "q.csv", qualtrics()), tmp_path / "out"
    run(path, "--out", out)
    cleaned = out / "cleaned/q.csv"
    if use == "edited":
        cleaned.write_text("mine")
    before = cleaned.read_bytes()
    assert "Wrote no cleaned data" in run(path if use == "edited" else cleaned, "--out", out)
    assert cleaned.read_bytes() == before
