import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, f1_score, hamming_loss
from sklearn.preprocessing import MultiLabelBinarizer

from crowdtell.estimators.metrics import krippendorff_alpha, score_labels
from crowdtell.schema import InputError


def disagreements(answers):
    """Observed and expected, from every pair of answers."""
    paired = answers[answers.duplicated("task", keep=False)]
    task, label = paired["task"].to_numpy(), paired["label"].to_numpy()
    differ, together = label[:, None] != label, task[:, None] == task
    observed = ((differ & together).sum(axis=1) / (together.sum(axis=1) - 1)).mean()
    return np.array([observed, differ.sum() / len(task) / (len(task) - 1)])


def test_alpha_follows_its_definition_with_uneven_tasks(choices):
    answers = choices()[0].sample(frac=0.45, random_state=0)
    observed, expected = disagreements(answers)
    assert krippendorff_alpha(answers) == pytest.approx(1 - observed / expected)


def test_alpha_of_a_multi_select_pools_its_labels(sets):
    answers = sets()[0].sample(frac=0.45, random_state=0)
    ticks = (
        answers.assign(label=[label in given for given in answers["label"]]) for label in "abcd"
    )
    observed, expected = sum(map(disagreements, ticks))
    assert krippendorff_alpha(answers) == pytest.approx(1 - observed / expected)


@pytest.mark.parametrize(
    ("tasks", "labels", "alpha"),
    [
        ("1122", "aabb", 1),
        ("1122", "abab", -0.5),
        ("1234", "abab", np.nan),
        ("1122", "aaaa", np.nan),
    ],
)
def test_alpha_at_its_ends(tasks, labels, alpha):
    answers = pd.DataFrame({"task": list(tasks), "worker": 0, "label": list(labels)})
    assert krippendorff_alpha(answers) == pytest.approx(alpha, nan_ok=True)


def test_single_choice_scores_match_scikit_learn(choices):
    answers, truth = choices(classes=5)
    found = answers.groupby("task")["label"].first()
    assert score_labels(found[::-1], truth) == pytest.approx(
        {
            "accuracy": accuracy_score(truth, found),
            "micro_f1": f1_score(truth, found, average="micro"),
            "macro_f1": f1_score(truth, found, average="macro"),
        }
    )


def test_multi_select_scores_match_scikit_learn(sets):
    answers, truth = sets()
    found = answers.groupby("task")["label"].first()
    true, given = map(MultiLabelBinarizer(classes=list("abcd")).fit_transform, (truth, found))
    assert score_labels(found, truth) == pytest.approx(
        {
            "accuracy": 1 - hamming_loss(true, given),
            "micro_f1": f1_score(true, given, average="micro"),
            "macro_f1": f1_score(true, given, average="macro"),
            "exact": accuracy_score(true, given),
        }
    )


def test_micro_accuracy_counts_labels_that_were_offered_and_never_chosen():
    found, truth = pd.Series([["a"], []]), pd.Series([["b"], []])
    assert score_labels(found, truth)["accuracy"] == 0.5
    assert score_labels(found, truth, options=10)["accuracy"] == 0.9
    assert set(score_labels(found[1:], truth).values()) == {1}


def test_only_tasks_with_both_labels_are_scored():
    found = pd.Series({1: "a", 2: "b", 3: "b"})
    assert score_labels(found, pd.Series({1: "a", 2: None, 9: "c"}))["accuracy"] == 1
    with pytest.raises(InputError, match="none of the tasks"):
        score_labels(found, pd.Series({"1": "a"}))
