"""Machines and content on the command line."""

import json

import pandas as pd
import pytest
from click.testing import CliRunner

from crowdtell.cli import main
from crowdtell.simulator import simulate

JOB = simulate(tasks=200, workers=5, answers_per_task=3, mix={"careful": 4, "assisted": 1})
PEOPLE = JOB.answers[["task", "worker", "label"]]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def analyze(answers, *options):
        answers.to_csv("answers.csv", index=False)
        result = CliRunner().invoke(main, ["analyze", "answers.csv", *options])
        assert result.exit_code == 0, (result.output, result.exception)
        return tmp_path / "results"

    return analyze


def test_a_machine_has_its_own_table_and_is_on_no_list(run):
    machine = JOB.chatbot[PEOPLE.columns].assign(worker="<b>bot")
    some = PEOPLE[PEOPLE["task"].isin(JOB.task_ids[:120])]
    out = run(pd.concat([some, machine]), "--machine", "<b>bot", "--epsilon", "0.5")
    table = pd.read_csv(out / "machines.csv")
    assert table[["machine", "can_replace"]].to_numpy().tolist() == [["<b>bot", True]]
    assert len(pd.read_csv(out / "labels.csv")) == 200
    assert len(pd.read_csv(out / "workers.csv")) == some["worker"].nunique()
    for name in ("prolific/approve.txt", "prolific/allowlist.txt", "report.html"):
        assert "<b>bot" not in (out / name).read_text("utf-8")
    assert "Yes: &lt;b&gt;bot" in (out / "report.html").read_text("utf-8")
    assert not (run(PEOPLE) / "machines.csv").exists()


def test_the_report_on_machines_alone_says_that_accuracy_is_unknown(run):
    assert "accuracy is unknown" in (run(JOB.chatbot) / "report.html").read_text("utf-8")


def test_items_and_predictions_are_read_from_files(run):
    known = pd.get_dummies(JOB.truth, dtype=float)
    known.add_prefix("Feature_").to_csv("items.csv", sep=";", decimal=",")
    (0.1 + 0.7 * known).to_csv("predictions.csv")
    out = run(PEOPLE, "--items", "items.csv", "--predictions", "predictions.csv")
    used = json.loads((out / "summary.json").read_bytes())["predicted_from"]
    assert used == ["the tasks' features", "your predictions"]
