"""What has no use for machines does not take them for workers."""

import json

import pandas as pd
import pytest
from click.testing import CliRunner

from crowdtell import estimators
from crowdtell.cli import main
from crowdtell.experiments.crowds import read_crowd
from crowdtell.schema import InputError
from crowdtell.simulator import fit_scenario, simulate

OUTVOTED = pd.DataFrame(
    {"task": 1, "worker": ["ann", "m1", "m2"], "label": [*"xyy"], "machine": [None, True, True]}
)
JOB = simulate(tasks=60, workers=12, answers_per_task=6)
BOT = JOB.answers.drop_duplicates("task").assign(worker="gpt-4o")
BOTH = pd.concat([JOB.answers, BOT], ignore_index=True)
WORKERS = JOB.answers["worker"].nunique()


@pytest.mark.parametrize("name", ["MajorityVote", "DawidSkene", "ROVER"])
def test_aggregators_give_machines_no_vote(name):
    assert getattr(estimators, name)().fit_predict(OUTVOTED).tolist() == ["x"]


@pytest.mark.parametrize("name", ["BradleyTerry", "NoisyBradleyTerry"])
def test_rankers_give_machines_no_vote(name):
    scores = getattr(estimators, name)().fit_predict(OUTVOTED.assign(left="x", right="y"))
    assert scores.idxmax() == "x"


def test_an_aggregator_refuses_machines_alone():
    with pytest.raises(InputError, match="all of the answers are machines'"):
        estimators.MajorityVote().fit(OUTVOTED[1:])


def test_the_classifier_scores_only_people_and_may_trust_a_machine():
    classifier = estimators.BehaviorClassifier(alpha=40, min_tasks=5).fit(BOTH, trusted=["gpt-4o"])
    assert set(classifier.score_workers(BOTH).index) == set(JOB.answers["worker"])


def test_a_pilot_has_only_people():
    assert fit_scenario(BOTH.assign(machine=BOTH["worker"] == "gpt-4o")).workers == WORKERS


def test_methods_are_compared_on_people(tmp_path):
    BOTH.to_csv(tmp_path / "answers.csv", index=False)
    JOB.truth.to_csv(tmp_path / "truth.csv")
    crowd = read_crowd([tmp_path / "answers.csv"], tmp_path / "truth.csv")
    assert len(crowd.answers) == len(JOB.answers)
    assert "Left out the machines: 'gpt-4o'" in crowd.notes[0]


def test_a_dry_run_counts_machines_apart(tmp_path):
    BOTH.to_csv(path := tmp_path / "answers.csv", index=False)
    run = CliRunner().invoke(main, ["analyze", str(path), "--dry-run", "--json"])
    found = json.loads(run.stdout)
    assert (found["workers"], found["answers"], found["machines"]) == (WORKERS, len(JOB.answers), 1)
