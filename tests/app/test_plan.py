import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.stats import kendalltau

from crowdtell.cli import main
from crowdtell.estimators import analyze
from crowdtell.estimators.kinds import KINDS
from crowdtell.planning.kinds import PLANNERS
from crowdtell.planning.kinds.base import Simulating
from crowdtell.simulator import simulate


@pytest.fixture
def plan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Simulating, "simulated_tasks", 200)
    monkeypatch.setattr(PLANNERS["text"], "simulated_tasks", 100)

    def run(pilot, *options):
        if pilot is not None:
            pilot.to_csv("pilot.csv", index=False)
            options = ("pilot.csv", *options)
        return CliRunner().invoke(main, ["plan", *options]).output

    return run


def curves():
    return pd.read_csv("plan/plan.csv", index_col=0)


def test_every_kind_can_be_planned():
    assert set(PLANNERS) == set(KINDS)


def test_texts_are_planned_by_their_words(plan):
    assert "Share of words" in plan(None, "--kind=text", "--workers=3")
    fixed = curves()["crowdtell, fixed"]
    assert 0.6 < fixed[1] < fixed[3] < 1


def test_a_ranking_is_as_good_as_its_plan_says(plan):
    design = {"items": 100, "prompts": 0, "answers_per_task": 1}
    pilot = simulate("pairs", tasks=2000, workers=50, **design).answers
    output = plan(pilot[["worker", "left", "right", "label"]], "--tasks=2000", "--accuracy=0.9")
    assert "To reach 90%" in output
    job = simulate("pairs", tasks=8000, workers=200, **design)
    found = analyze(job.answers).ranking["score"][job.scores.index]
    in_order = (1 + kendalltau(found, job.scores).statistic) / 2
    assert curves().loc[8000, "crowdtell"] == pytest.approx(in_order, abs=0.025)


def test_a_pilot_of_equal_items_is_refused(plan):
    pilot = simulate("pairs", tasks=100, item_spread=0, items=40).answers
    assert "does not show how far its items differ" in plan(pilot)


def test_the_kind_of_a_pilot_can_be_named(plan):
    words = ["never", "rarely", "sometimes", "often", "always"]
    pilot = simulate("ratings", tasks=100, labels=words).answers[["task", "worker", "label"]]
    assert "set the goal with --accuracy" in plan(pilot, "--kind=single", "--width=1")
    assert "The kind is 'rating'" in plan(pilot, "--kind=rating", "--workers=2")
    assert 0.5 < curves().loc[2, "crowdtell, fixed"] < 3


def test_a_survey_is_refused(plan):
    assert "A survey cannot be planned" in plan(None, "--preset=survey")
