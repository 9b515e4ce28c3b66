import tracemalloc
from collections import Counter
from itertools import chain, combinations

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from crowdtell.estimators import (
    GLAD,
    BinaryRelevance,
    DawidSkene,
    LabelPowerset,
    MajorityVote,
    RAkEL,
)
from crowdtell.estimators.aggregators.methods import AGGREGATORS, make_aggregator
from crowdtell.schema import InputError

WRAPPERS = [BinaryRelevance, LabelPowerset, RAkEL]


@pytest.fixture(params=AGGREGATORS)
def base(request):
    return make_aggregator(request.param)


def one_task(*labels):
    return pd.DataFrame({"task": 0, "worker": range(len(labels)), "label": list(labels)})


def marginals(base, answers, subset):
    """By the definition: fit the projected answers as text, and add up the classes."""
    projected = ["".join(label for label in subset if label in given) for given in answers["label"]]
    probas = base.fit_predict_proba(answers.assign(label=projected))
    return pd.DataFrame({label: probas.filter(like=label).sum(axis=1) for label in subset})


def test_rakel_at_k_1_has_the_probabilities_of_binary_relevance(base, sets):
    answers, _ = sets()
    expected = BinaryRelevance(base).fit_predict_proba(answers)
    assert_frame_equal(RAkEL(base, k=1).fit_predict_proba(answers), expected)
    for label in "abcd":
        np.testing.assert_allclose(expected[[label]], marginals(base, answers, label), atol=1e-7)


@pytest.mark.parametrize("labels", ["abcd", "abcdef"])  # 64 sets need a shortlist
def test_rakel_on_all_labels_has_the_probabilities_of_label_powerset(base, labels, sets):
    answers, _ = sets(labels)
    expected = LabelPowerset(base).fit_predict_proba(answers)
    assert_frame_equal(RAkEL(base, k=len(labels)).fit_predict_proba(answers), expected)
    np.testing.assert_allclose(expected, marginals(base, answers, labels), atol=1e-7)


def test_rakel_averages_each_labels_marginals_over_its_subsets(base, sets):
    answers, _ = sets()
    each = [marginals(base, answers, subset) for subset in combinations("abcd", 2)]
    expected = pd.concat(each).groupby("task").mean()
    np.testing.assert_allclose(RAkEL(base).fit_predict_proba(answers), expected, atol=1e-7)


@pytest.mark.parametrize(("k", "n_subsets"), [(2, 4), (2, 20), (3, 3), (3, 12), (6, 2)])
def test_drawn_subsets_are_distinct_and_cover_every_label(k, n_subsets):
    draws = [RAkEL(k=k, n_subsets=n_subsets, random_state=s).label_subsets(7) for s in range(20)]
    for subsets in draws:
        assert len({frozenset(subset) for subset in subsets}) == len(subsets) == n_subsets
        assert {len(set(subset)) for subset in subsets} == {k}
        assert set(chain(*subsets)) == set(range(7))
    assert len(set(map(str, draws))) > 1


def test_no_subset_is_favored():
    draws = (RAkEL(n_subsets=4, random_state=seed).label_subsets(5) for seed in range(1000))
    counts = Counter(map(tuple, chain(*draws)))
    np.testing.assert_allclose(list(counts.values()), [400] * 10, rtol=0.15)


def test_by_default_rakel_takes_all_pairs_until_they_are_too_many():
    assert len(RAkEL().label_subsets(19)) == 171
    assert len(RAkEL().label_subsets(1000)) == 2000


def test_disjoint_subsets_partition_the_labels(sets):
    model = RAkEL(DawidSkene(), k=2, disjoint=True)
    parts = ["".join("abcde"[label] for label in part) for part in model.label_subsets(5)]
    assert sorted("".join(parts)) == list("abcde")
    answers, _ = sets("abcde")
    expected = pd.concat([marginals(DawidSkene(), answers, part) for part in parts], axis=1)
    np.testing.assert_allclose(model.fit_predict_proba(answers), expected[list("abcde")], atol=1e-7)


def test_a_label_must_be_above_the_threshold():
    answers = one_task(["a", "b"], ["a", "b"], ["a", "c"], [])
    model = RAkEL(MajorityVote(), threshold=0.2).fit(answers)
    assert model.labels_[0] == ["a", "b", "c"]
    assert [model.labels_above(at)[0] for at in (0.25, 0.5, 0.75)] == [["a", "b"], ["a"], []]


def test_the_vote_on_whole_sets_differs_from_the_vote_on_each_label():
    answers = one_task(["c"], ["c"], ["a", "b"], ["a", "d"], ["a"])
    assert LabelPowerset(MajorityVote()).fit_predict(answers)[0] == ["c"]
    assert BinaryRelevance().fit_predict(answers)[0] == ["a"]


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_none_apply_is_an_answer(wrapper):
    assert wrapper().fit_predict(one_task([], [], ["a"]))[0] == []
    model = wrapper().fit(one_task([], []))
    assert (model.labels_[0], model.probas_.shape, model.skills_.tolist()) == ([], (1, 0), [1, 1])


def test_a_set_is_the_same_in_any_order_and_container():
    answers = one_task(["b", "a", "a"], ("a", "b"), {"a", "b"}, np.array(["b", "a"]), *[["c"]] * 3)
    assert LabelPowerset(MajorityVote()).fit_predict(answers)[0] == ["a", "b"]


def test_skill_is_the_share_of_right_decisions():
    model = BinaryRelevance().fit(one_task(["a", "b"], ["a"], ["c", "d"]), {0: ["a", "b"]})
    assert model.skills_.tolist() == [1, 0.75, 0]


def test_binary_relevance_shows_each_labels_aggregator(sets):
    answers, truth = sets()
    model = BinaryRelevance(DawidSkene()).fit(answers, truth[:9])
    assert list(model.aggregators_) == list("abcd")
    for label, fitted in model.aggregators_.items():
        np.testing.assert_allclose(fitted.probas_[1], model.probas_[label])
    assert not hasattr(model.base_aggregator, "labels_")


@pytest.mark.parametrize("model", [BinaryRelevance(), LabelPowerset(), RAkEL(MajorityVote(), k=3)])
def test_a_thousand_labels_take_little_memory(model):
    rng = np.random.default_rng(0)
    labels = rng.integers(1000, size=(2000, 3)).tolist()
    answers = pd.DataFrame({"task": np.arange(2000) // 5, "worker": np.arange(2000) % 200})
    tracemalloc.start()
    model.fit(answers.assign(label=labels))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10e6


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (RAkEL(k=0), "k must be"),
        (RAkEL(n_subsets=1), "n_subsets must be 2 or more"),
        (RAkEL(threshold=50), "threshold must be from 0 to 1"),
        (LabelPowerset(GLAD), "such as GLAD"),
        (BinaryRelevance(RAkEL()), "single-choice"),
    ],
)
def test_bad_settings_are_named(model, message, sets):
    with pytest.raises(InputError, match=message):
        model.fit(sets()[0])


@pytest.mark.parametrize("label", ["a|b", None])
def test_a_label_that_is_not_a_list_is_refused(label):
    with pytest.raises(InputError, match="must be a list"):
        RAkEL().fit(one_task(["a"], label))
