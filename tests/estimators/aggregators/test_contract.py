"""What every aggregator promises, run over each one in the registry."""

import pickle

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from crowdtell.estimators.aggregators.methods import AGGREGATORS, WRAPPERS, make_aggregator
from crowdtell.estimators.metrics import score_labels
from crowdtell.schema import InputError

MULTI = [f"{wrapper}-{base}" for wrapper in WRAPPERS for base in AGGREGATORS]


@pytest.fixture(params=[*AGGREGATORS, *MULTI])
def method(request):
    return request.param


@pytest.fixture
def model(method):
    return make_aggregator(method, multi=method in MULTI)


@pytest.fixture
def crowd(method, choices, sets):
    return sets("abc") if method in MULTI else choices()


@pytest.fixture
def answers(crowd):
    return crowd[0]


@pytest.fixture
def given(method):
    """A label as this kind of question spells it."""
    return (lambda label: [label]) if method in MULTI else (lambda label: label)


def table(*rows):
    return pd.DataFrame(rows, columns=["task", "worker", "label"])


def test_beats_the_average_worker(model, crowd):
    answers, truth = crowd
    alone = score_labels(answers["label"], answers["task"].map(truth))["accuracy"]
    assert score_labels(model.fit_predict(answers), truth)["accuracy"] > alone + 0.08


def test_results_are_tables_by_task_worker_and_label(model, answers):
    model.fit(answers)
    assert model.labels_.index.tolist() == model.probas_.index.tolist() == list(range(60))
    assert (model.labels_.index.name, model.probas_.columns.name) == ("task", "label")
    assert model.skills_.index.tolist() == list(range(12))
    assert model.priors_.index.equals(model.probas_.columns)
    for shares in (model.probas_, model.skills_, model.priors_):
        assert ((shares >= 0) & (shares <= 1)).to_numpy().all()
    assert model.converged_ is True
    assert 1 <= model.n_iter_ < 100


def test_row_order_changes_nothing(model, answers):
    answers = answers.groupby("task").head(2)  # many ties
    shuffled = clone(model).fit(answers.sample(frac=1, random_state=0))
    assert_series_equal(model.fit_predict(answers), shuffled.labels_)
    assert_frame_equal(model.probas_, shuffled.probas_, atol=1e-9)


def test_renamed_tasks_and_workers_change_nothing(model, answers):
    renamed = answers.assign(
        task="t" + (99 - answers["task"]).astype(str), worker=-answers["worker"]
    )
    other = clone(model).fit(renamed)
    assert model.fit_predict(answers).tolist() == other.labels_.tolist()[::-1]
    np.testing.assert_allclose(model.probas_, other.probas_[::-1], atol=1e-9)
    np.testing.assert_allclose(model.skills_, other.skills_[::-1], atol=1e-9)


def test_renamed_labels_keep_their_probabilities(model, answers):
    names = {0: "z", 1: "y", 2: "x", "a": 30, "b": 20, "c": 10}
    labels = [[names[x] for x in v] if isinstance(v, list) else names[v] for v in answers["label"]]
    other = clone(model).fit_predict_proba(answers.assign(label=labels))
    np.testing.assert_allclose(model.fit_predict_proba(answers), other.iloc[:, ::-1], atol=1e-7)


def test_a_single_class(model, answers, given):
    model.fit(answers.assign(label=[given("only")] * len(answers)))
    assert model.labels_.tolist() == [given("only")] * 60
    np.testing.assert_allclose(model.probas_, np.ones((60, 1)))


def test_a_single_worker_is_believed(model, answers):
    own = answers.drop_duplicates("task").assign(worker="me")
    assert model.fit_predict(own).tolist() == own["label"].tolist()


def test_a_lone_answer_stands_even_if_its_label_is_rare(model, given):
    labels = [given(label) for label in "aaaaaaaaab"]
    for workers in ([0] * 10, range(10)):
        answers = pd.DataFrame({"task": range(10), "worker": workers, "label": labels})
        assert model.fit_predict(answers).tolist() == labels


def test_a_single_answer(model, given):
    assert model.fit_predict(table(("t", "w", given(7)))).to_dict() == {"t": given(7)}


def test_repeated_answers_all_count(model, given):
    agreed = [(task, worker, given("xy"[task % 2])) for task in range(1, 9) for worker in "ab"]
    for often, once in ("xy", "yx"):
        split = [(0, "a", given(often))] * 3 + [(0, "b", given(once))]
        assert model.fit_predict(table(*agreed, *split))[0] == given(often)


def test_a_refit_forgets_the_first_fit(model, answers):
    fresh = clone(model).fit(answers[:40])
    model.fit(answers, answers.groupby("task")["label"].last())
    assert len(model.probas_) == 60
    assert len(model.skills_) == 12
    model.fit(answers[:40])
    assert_frame_equal(model.probas_, fresh.probas_)
    assert_series_equal(model.skills_, fresh.skills_)


def test_a_clone_is_unfitted_and_a_pickle_is_whole(model, answers):
    model.fit(answers)
    copy = clone(model)
    assert repr(copy) == repr(model)
    with pytest.raises(NotFittedError):
        _ = copy.probas_
    assert_frame_equal(pickle.loads(pickle.dumps(model)).probas_, copy.fit_predict_proba(answers))


def test_the_input_is_left_alone_and_other_columns_are_ignored(model, answers):
    wider = answers.assign(weight=range(len(answers))).set_axis([0] * len(answers))
    before = wider.copy()
    assert_frame_equal(model.fit_predict_proba(wider), clone(model).fit_predict_proba(answers))
    assert_frame_equal(wider, before)


@pytest.mark.parametrize("dtype", ["category", "Int64", "object", "int16"])
def test_ids_of_any_dtype_come_back_as_given(model, answers, dtype):
    typed = answers.astype({"task": dtype, "worker": dtype})[5:]
    found = model.fit_predict(typed)
    assert found.to_dict() == clone(model).fit_predict(answers[5:]).to_dict()


def test_gold_fixes_its_tasks_even_to_a_label_that_no_one_chose(model, given):
    answers = table(*[(task, worker, given(task % 2)) for task in range(6) for worker in "abc"])
    gold = pd.Series({0: given(1), 1: given(5), 2: None, 99: given(6)}, dtype=object)
    model.fit(answers, true_labels=gold)
    assert model.labels_[:2].tolist() == [given(1), given(5)]
    assert model.probas_.columns.tolist() == [0, 1, 5]
    np.testing.assert_allclose(model.probas_[:2], [[0, 1, 0], [0, 0, 1]])
    assert len(model.labels_) == 6


def test_gold_exposes_a_wrong_majority(model, method, given):
    truth = pd.Series([given("xy"[task % 2]) for task in range(60)])
    rows = [
        (task, worker, given("xy"[(task + (worker != "honest")) % 2]))
        for task in range(60)
        for worker in ("honest", "liar", "fibber")
    ]
    model.fit(table(*rows), truth[:50])
    assert model.skills_.idxmax() == "honest"
    if "majority" not in method:
        assert model.labels_.tolist() == truth.tolist()


def test_skills_in_the_place_of_gold_are_refused(model, answers):
    with pytest.raises(InputError, match="skills by worker"):
        model.fit(answers, pd.Series(0.9, answers["worker"].unique()))


def test_bad_input_is_named(model, answers, given):
    first = answers["label"][0]
    for data, gold, message in [
        (answers.drop(columns="worker"), None, "no column named worker"),
        (answers[:0], None, "no answers"),
        (answers.assign(task=answers["task"].where(answers.index > 1)), None, "2 answers have no"),
        (answers, {"0": first}, "task '0' is text in one"),
        (table((0, 0, given(1))), {0: given("1")}, "label '1' is text in one"),
        (answers, pd.Series([first, given("new")], [3, 3]), "task 3 two different labels"),
        (answers, pd.Series([0.9], pd.Index([0], name="worker")), "indexed by task"),
        (answers, answers, "not a table"),
    ]:
        with pytest.raises(InputError, match=message):
            model.fit(data, gold)
