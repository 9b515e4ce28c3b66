"""The model against exact answers, and its verdicts under repeated looks."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from crowdtell.estimators import analyze
from crowdtell.estimators.job import Job
from crowdtell.estimators.kinds import Prior
from crowdtell.estimators.kinds.fitting import CAREFUL, CARELESS, MISTAKEN
from crowdtell.estimators.kinds.single.candidates import Candidates
from crowdtell.estimators.kinds.single.confusions import Confusions
from crowdtell.estimators.kinds.single.entries import Entries
from crowdtell.estimators.preparation import prepare

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

ACCURACIES = np.array([0.95, 0.9, 0.85, 0.8, 0.7, 0.6])


def question_of(answers):
    return Job(prepare(answers)).questions[0]


@pytest.mark.parametrize("labels", ["abc", [f"c{n:03}" for n in range(150)]], ids=["few", "many"])
def test_the_confusions_converge_to_the_posterior_under_the_true_rates(crowd, labels):
    answers, truth = crowd(ACCURACIES, tasks=4000, labels=labels)
    question = question_of(answers)
    candidates, prior = Candidates(question), Prior.flat(question)
    votes = candidates.tally(prior.weight)
    confusions = Confusions(Entries(candidates, prior.weight), votes, votes / 3)
    confusions.fit(prior)

    exact = np.zeros((4000, len(labels)))
    weights = np.log(ACCURACIES * (len(labels) - 1) / (1 - ACCURACIES))
    np.add.at(exact, (question.task, question.answer), weights[question.worker])
    right = softmax(exact, axis=1)[question.task, question.answer]
    assert np.abs(candidates.right(confusions.beliefs) - right).mean() < 0.02
    actual = (answers["label"] == answers["task"].map(truth)).groupby(answers["worker"]).mean()
    error = 0.03 if candidates.shortlisted else 0.015  # "another" only approximates the rest
    assert confusions.worker_accuracy == pytest.approx(actual.to_numpy(), abs=error)


@pytest.mark.parametrize(
    ("change", "state"),
    [
        (lambda label: label, CAREFUL),
        (lambda label: label.replace({"a": "b", "b": "a"}), MISTAKEN),
        (lambda label: label.replace({"a": "b"}), MISTAKEN),
        (lambda label: label.sample(frac=1, random_state=0).to_numpy(), CARELESS),
        (lambda label: "a", CARELESS),
        (lambda label: label.map(dict(zip("abcd", "bcda", strict=True))), CARELESS),
    ],
    ids=["as given", "a swap", "a merger", "shuffled", "one label", "never right"],
)
def test_the_likelihood_favors_the_state_that_made_the_answers(crowd, change, state):
    answers, _ = crowd([0.9] * 10, tasks=400, per_task=4, labels="abcd")
    own = answers["worker"] == "w0"
    answers.loc[own, "label"] = change(answers["label"][own])
    question = question_of(answers)
    likelihood = question.model().fit(Prior.flat(question)).log_likelihood
    assert softmax(likelihood[0])[state] > 0.9
    assert (likelihood[1:].argmax(axis=1) == CAREFUL).all()


def test_looking_again_and_again_sends_away_guessers_and_no_one_else(crowd):
    accuracies = np.tile([0.8, 0.85, 0.9, 0.95, 1 / 3], 30)
    answers, _ = crowd(accuracies, tasks=2000)
    sent = pd.Series(False, [f"w{n}" for n in range(150)])
    for tasks in range(200, 2001, 150):
        workers = analyze(answers[answers["task"] < tasks]).workers
        sent[workers.query("settled and verdict == 'exclude'").index] = True
    assert not sent[accuracies > 0.5].any()
    assert sent[accuracies < 0.5].mean() > 0.9


def test_careless_is_a_calibrated_probability(crowd):
    accuracies = np.tile([0.85] * 4 + [1 / 3], 200)
    workers = analyze(crowd(accuracies, tasks=2000, per_task=4)[0]).workers
    guesses = accuracies[workers.index.str[1:].astype(int)] < 0.5
    bands = pd.cut(workers["careless"], [0, 0.1, 0.5, 0.9, 1])
    assert (workers["careless"] - guesses).groupby(bands, observed=True).mean().abs().max() < 0.15
