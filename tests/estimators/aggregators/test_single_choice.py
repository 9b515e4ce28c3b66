import tracemalloc
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import approx_fprime
from scipy.special import expit
from scipy.stats import norm

from crowdtell.estimators import GLAD, MACE, DawidSkene, MajorityVote, OneCoinDawidSkene
from crowdtell.estimators.aggregators.single.glad import Parameters
from crowdtell.estimators.aggregators.votes import Votes
from crowdtell.estimators.encoding import encode
from crowdtell.schema import InputError

EM = [DawidSkene, OneCoinDawidSkene, GLAD, MACE]
ALL = [MajorityVote, *EM]


@pytest.fixture
def shortlists(monkeypatch):
    """Lay out small jobs as large ones are, with at most three candidates a task."""

    def switch_on():
        monkeypatch.setattr(Votes, "most_candidates", 3)
        monkeypatch.setattr(Votes, "small_job", 0)
        for model in ALL:
            monkeypatch.setattr(model, "most_cells", 0)

    return switch_on


def point_at(answers, parameters):
    coded = encode(answers)
    votes = Votes(coded.task, coded.worker, coded.label, len(coded.labels))
    return Parameters(votes, *np.split(parameters, [votes.workers]))


@pytest.mark.parametrize("model", [*EM, lambda **limits: DawidSkene(smoothing=0, **limits)])
@pytest.mark.parametrize(("gold", "shortlisted"), list(product([False, True], repeat=2)))
def test_em_never_lowers_its_objective(model, gold, shortlisted, choices, shortlists):
    if shortlisted:
        shortlists()
    for seed, classes in enumerate([2, 3, 5, 8]):
        answers, truth = choices(classes=classes, each=2 + seed, seed=seed)
        fitted = model(n_iter=40, tol=0).fit(answers, truth[::7] if gold else None)
        gains = np.diff(fitted.loss_history_)
        assert gains.min() > -1e-9
        assert gains.sum() > 1e-5


@pytest.mark.parametrize("classes", [2, 4])
def test_glad_gradient_matches_finite_differences(classes, choices):
    answers, _ = choices(tasks=20, workers=6, classes=classes)
    at = np.random.default_rng(0).normal(0.5, 1, 26)
    numeric = approx_fprime(at, lambda parameters: point_at(answers, parameters).objective)
    np.testing.assert_allclose(np.concatenate(point_at(answers, at).gradient()), numeric, atol=1e-4)


def test_glad_objective_is_the_papers_log_posterior(choices):
    answers, _ = choices(tasks=20, workers=6, classes=4)

    def by_definition(parameters):
        right = expit(parameters[answers["worker"]] * np.exp(parameters[6 + answers["task"]]))
        given = {c: np.where(answers["label"] == c, right, (1 - right) / 3) for c in range(4)}
        likelihood = pd.DataFrame(given).groupby(answers["task"]).prod().mean(axis=1)
        return np.log(likelihood).sum() + norm.logpdf(parameters, 1).sum()

    a, b = np.random.default_rng(0).normal(0.5, 0.7, (2, 26))
    gain = point_at(answers, a).objective - point_at(answers, b).objective
    assert gain == pytest.approx(by_definition(a) - by_definition(b))


def test_glad_ends_where_the_gradient_vanishes(choices):
    answers, _ = choices()
    model = GLAD(n_iter=1000, tol=1e-13).fit(answers)
    gradient = point_at(answers, np.concatenate([model.alphas_, model.betas_])).gradient()
    assert abs(np.concatenate(gradient)).max() < 1e-3


@pytest.mark.parametrize("smoothing", [0, 0.25])
@pytest.mark.parametrize("classes", [2, 6])
def test_dawid_skene_follows_the_textbook_steps(smoothing, classes, choices):
    answers, _ = choices(tasks=200, workers=5, classes=classes)
    given = np.zeros((200, 5, classes))
    np.add.at(given, tuple(answers.to_numpy().T), 1)
    beliefs = given.sum(axis=1) / 5
    for _ in range(4):
        errors = np.einsum("tc,twl->wcl", beliefs, given) + smoothing * np.eye(classes)
        errors /= errors.sum(axis=2, keepdims=True)
        beliefs = beliefs.mean(axis=0) * (errors ** given[:, :, None]).prod(axis=(1, 3))
        beliefs /= beliefs.sum(axis=1, keepdims=True)
    model = DawidSkene(n_iter=4, tol=0, smoothing=smoothing).fit(answers)
    np.testing.assert_allclose(model.probas_, beliefs, atol=1e-6)
    assert (model.n_iter_, model.converged_) == (4, False)


def test_errors_have_a_row_for_each_given_label_and_a_column_for_each_true_one(choices):
    answers, truth = choices(tasks=300)
    swapper = pd.DataFrame({"task": truth.index, "worker": 99, "label": (truth + 1) % 3})
    errors = DawidSkene().fit(pd.concat([answers, swapper])).errors_
    assert errors.index.names == ["worker", "label"]
    np.testing.assert_allclose(errors.loc[99], np.roll(np.eye(3), 1, axis=0), atol=0.05)
    np.testing.assert_allclose(errors.groupby("worker").sum(), 1)


def test_mace_finds_a_spammer_and_their_habit(choices):
    answers, truth = choices(tasks=300)
    spammer = pd.DataFrame({"task": truth.index, "worker": 99, "label": 2})
    model = MACE().fit(pd.concat([answers, spammer]))
    assert model.spamming_.loc[99, "spams"] > 0.95
    assert model.spamming_["spams"].min() < 0.15
    assert model.thetas_.loc[99, 2] > 0.9


@pytest.mark.parametrize("model", EM)
def test_weighing_workers_beats_counting_them(model, choices):
    answers, truth = choices(tasks=1500)
    counted = (MajorityVote().fit_predict(answers) == truth).mean()
    fitted = model().fit(answers)
    assert (fitted.labels_ == truth).mean() > counted + 0.01
    accuracy = (answers["label"] == answers["task"].map(truth)).groupby(answers["worker"]).mean()
    np.testing.assert_allclose(fitted.skills_, accuracy, atol=0.07)


@pytest.mark.parametrize("steady", ["a", "b"])
def test_a_tied_vote_goes_to_the_worker_who_agrees_more_elsewhere(steady):
    rows = [(0, "a", "x"), (0, "b", "y")]
    rows += [(1, worker, "x" if worker in (steady, "c") else "y") for worker in "abc"]
    model = MajorityVote().fit(pd.DataFrame(rows, columns=["task", "worker", "label"]))
    assert model.labels_[0] == model.probas_.loc[0].idxmax() == {"a": "x", "b": "y"}[steady]
    np.testing.assert_allclose(model.probas_, [[1 / 2, 1 / 2], [2 / 3, 1 / 3]])
    assert model.skills_[steady] == 1


@pytest.mark.parametrize("model", ALL)
def test_a_task_with_thousands_of_answers_does_not_underflow(model, choices):
    answers, truth = choices(tasks=4, workers=3000, each=3000)
    assert model().fit_predict(answers).tolist() == truth.tolist()


@pytest.mark.parametrize("model", ALL)
def test_shortlists_give_nearly_the_same_labels(model, choices, shortlists):
    answers, truth = choices(tasks=400, classes=6)
    gold = (truth[:5] + 1) % 6
    full = model().fit(answers, gold)
    shortlists()
    short = model().fit(answers, gold)
    assert (short.probas_ > 0).sum(axis=1).max() == 3
    assert (short.labels_ == full.labels_).mean() > 0.9
    assert short.labels_[:5].tolist() == gold.tolist()
    np.testing.assert_allclose(short.probas_.sum(axis=1), 1)
    np.testing.assert_allclose(short.skills_, full.skills_, atol=0.06)


@pytest.mark.parametrize("model", ALL)
def test_memory_does_not_grow_with_workers_times_classes_squared(model, choices):
    answers, _ = choices(tasks=5000, workers=10_000, classes=100)  # dense rates would take 800 MB
    tracemalloc.start()
    model().fit(answers)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40e6


@pytest.mark.parametrize(
    ("model", "message"),
    [(GLAD(n_iter=0), "n_iter"), (DawidSkene(smoothing=-1), "smoothing"), (MACE(alpha=0), "alpha")],
)
def test_bad_settings_are_named(model, message, choices):
    with pytest.raises(InputError, match=message):
        model.fit(choices()[0])


def test_integer_labels_stay_integers_beside_gold_with_gaps(choices):
    labels = MajorityVote().fit_predict(choices()[0], pd.Series([7, np.nan]))
    assert (labels.dtype, labels[0]) == (np.int64, 7)


def test_lists_are_sent_to_the_multi_select_aggregators(sets):
    with pytest.raises(InputError, match="need BinaryRelevance"):
        DawidSkene().fit(sets()[0])


@pytest.mark.parametrize("classes", [2, 5, 9])
def test_a_large_job_loses_nothing_to_single_precision(classes):
    rng = np.random.default_rng(0)
    task, truth = np.arange(120_000) // 6, rng.integers(classes, size=20_000)
    knows, guess = rng.random(len(task)) < 0.6, rng.integers(classes, size=len(task))
    answers = pd.DataFrame({"task": task, "worker": rng.integers(200, size=len(task))})
    answers["label"] = np.where(knows, truth[task], guess)
    gold = pd.Series((truth[:50] + 1) % classes)
    quick = DawidSkene(n_iter=5, tol=0).fit(answers, gold)
    exact = DawidSkene(n_iter=5, tol=1e-300).fit(answers, gold)
    assert 0 < abs(quick.probas_ - exact.probas_).max(axis=None) < 1e-4
    np.testing.assert_allclose(quick.loss_history_, exact.loss_history_, atol=1e-5)
    np.testing.assert_allclose(quick.probas_.sum(axis=1), 1, atol=1e-12)
    assert (quick.probas_[:50].to_numpy() == np.eye(classes)[gold]).all()
    assert quick.probas_.equals(DawidSkene(n_iter=5, tol=0).fit(answers[::-1], gold).probas_)
