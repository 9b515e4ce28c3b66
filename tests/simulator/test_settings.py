import sys

import pytest
from click.testing import CliRunner

from crowdtell.cli import main
from crowdtell.estimators import read_answers
from crowdtell.schema import InputError
from crowdtell.simulator import Deciding, Persona, fit_scenario, load_scenario, simulate
from crowdtell.simulator.browser import find_chromium

TOML = """
base = "demo"
tasks = 100
mix = { careful = 3, oracle = 1 }

[personas.oracle]
base = "expert"
reads.skips = 0
decides.accuracy = 1
"""


def test_a_persona_in_toml_changes_its_base(tmp_path):
    (tmp_path / "job.toml").write_text(TOML, encoding="utf-8-sig")
    crowd = simulate(tmp_path / "job.toml")
    assert crowd.workers["persona"].value_counts().to_dict() == {"careful": 30, "oracle": 10}
    assert set(crowd.workers.query("persona == 'oracle'")["accuracy"]) == {1}
    assert crowd.scenario.personas["oracle"].acts == load_scenario().personas["expert"].acts


def test_a_persona_can_be_written_in_python():
    contrary = Persona(decides=Deciding(accuracy=0))
    crowd = simulate(mix=["contrary"], personas={"contrary": contrary}, workers=5)
    assert crowd.workers["accuracy"].max() < 0.05


def test_a_scenario_can_be_simulated_again_with_changes():
    assert load_scenario(load_scenario("films"), tasks=50) == load_scenario("films", tasks=50)


def test_tasks_and_workers_follow_from_each_other_at_a_set_workload():
    assert load_scenario(answers_per_worker=10, workers=50).tasks == 100
    assert load_scenario(answers_per_worker=10, tasks=60).workers == 30


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"preset": "papre"}, "neither a file nor a preset"),
        ({"taks": 5}, "unknown field `taks`"),
        ({"tasks": 0}, "tasks"),
        ({"tasks": 10**7}, "over the limit"),
        ({"workers": 3}, "5 answers per task need as many workers"),
        ({"tasks": 2}, "too few for 40 workers"),
        ({"mix": ["spamer"]}, "no persona named 'spamer'"),
        ({"mix": "careful"}, "table of names"),
        ({"labels": ["only"]}, "two labels"),
        ({"labels": ["", "b"]}, "blank"),
        ({"personas": {"x": {"reads": {"skips": 2}}}}, "reads.skips"),
        ({"answers_per_worker": 5, "tasks": 50, "workers": 7}, "not both"),
        ({"seed": -1}, "negative"),
    ],
)
def test_a_bad_setting_is_named(changes, cause):
    with pytest.raises(InputError, match=cause):
        simulate(**changes)


def test_a_fitted_crowd_resembles_its_pilot():
    def accuracy(crowd):
        return (crowd.answers["label"] == crowd.answers["task"].map(crowd.truth)).mean()

    for difficulty in (-1.5, 1):
        pilot = simulate(difficulty=difficulty, pace=3, answers_per_worker=75)
        fitted = simulate(fit_scenario(pilot.answers), seed=1)
        assert fitted.answers.shape == pilot.answers.shape
        assert accuracy(fitted) == pytest.approx(accuracy(pilot), abs=0.07)
        seconds = pilot.answers["seconds"].median()
        assert fitted.answers["seconds"].median() == pytest.approx(seconds, rel=0.2)


def test_a_pilot_with_no_overlap_cannot_be_fitted():
    with pytest.raises(InputError, match="two workers or more"):
        fit_scenario(simulate(answers_per_task=1).answers)


def run(*words):
    return CliRunner().invoke(main, list(map(str, words)))


def test_the_command_writes_what_python_gives(tmp_path):
    changes = ["--tasks", 20, "--set", "variant=hold", "--set", "workload.tail=0.5"]
    assert (
        run("simulate", "--preset", "films", "--seed", 2, *changes, "--out", tmp_path).exit_code
        == 0
    )
    plan = simulate("films", 2, tasks=20, variant="hold", workload={"tail": 0.5}).answers
    read = read_answers(tmp_path / "answers.csv")
    assert read["label"].map(set).tolist() == plan["label"].map(set).tolist()
    assert read["view_seconds"].tolist() == plan["view_seconds"].tolist()
    assert (tmp_path / "truth.csv").read_text().startswith("task,label\n")
    assert (tmp_path / "workers.csv").read_text().startswith("worker,persona,accuracy,answers\n")


def test_the_command_overwrites_its_own_files_but_never_real_answers(tmp_path):
    assert [run("simulate", "--out", tmp_path / "crowd").exit_code for _ in range(2)] == [0, 0]
    (tmp_path / "answers.csv").write_text("real")
    assert "not from a simulation" in run("simulate", "--out", tmp_path).output
    assert (tmp_path / "answers.csv").read_text() == "real"


def test_written_events_can_be_imported(tmp_path):
    store = ["--project", "trial", "--db", tmp_path / "trial.db"]
    run("simulate", "--tasks", 20, "--set", "labels=cat, dog", "--events", "--out", tmp_path)
    run("import", tmp_path / "events.jsonl", *store)
    assert "100 answers" in run("export", "--out", tmp_path / "back.csv", *store).output


def test_a_named_browser_wins_and_a_wrong_name_is_refused(monkeypatch):
    monkeypatch.setenv("CROWDTELL_BROWSER", sys.executable)
    assert find_chromium() == sys.executable
    monkeypatch.setenv("CROWDTELL_BROWSER", "no-such-browser")
    with pytest.raises(InputError, match="no-such-browser"):
        find_chromium()


def test_comparisons_are_not_played_in_a_browser(tmp_path):
    command = ["simulate", "--preset=pairs", "--browser", f"--out={tmp_path}"]
    assert "cannot be played in a browser" in CliRunner().invoke(main, command).output


def test_a_pilot_of_comparisons_needs_no_task_column(tmp_path):
    pilot = simulate("pairs", tasks=60, prompts=0).answers[["worker", "left", "right", "label"]]
    pilot.to_csv(tmp_path / "pilot.csv", index=False)
    command = ["simulate", f"--like={tmp_path / 'pilot.csv'}", f"--out={tmp_path / 'like'}"]
    assert "Wrote" in CliRunner().invoke(main, command).output
