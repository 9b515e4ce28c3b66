import numpy as np
import pandas as pd
import pytest

from crowdtell.estimators import analyze
from crowdtell.estimators.spending import worth_another_answer

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture
def answers(crowd):
    """No overlap and no gold, and w0 never looks."""
    table, _ = crowd([0.9] * 6, per_task=1)
    return table.assign(views=np.where(table["worker"] == "w0", 0, 1), lost_events=0)


def test_never_looking_is_enough_to_exclude(answers):
    result, given = analyze(answers), (answers["worker"] == "w0").sum()
    assert result.workers["verdict"].tolist() == ["exclude"] + ["unsure"] * 5
    row = result.workers.loc["w0"]
    assert row["reason"] == f"Gave {given} of {given} answers without revealing the content."
    assert row["settled"]
    assert row["careless"] > 0.99
    assert result.answers["unseen"].equals(result.answers["worker"] == "w0")


def test_a_task_that_no_one_saw_is_a_guess_and_is_asked_again_first(answers):
    result, unseen = analyze(answers), answers["task"][answers["worker"] == "w0"]
    assert result.labels["confidence"][unseen].max() < 0.45
    assert set(worth_another_answer(result).index[: len(unseen)]) == set(unseen)
    assert worth_another_answer(result, max_answers=1).empty


@pytest.mark.parametrize("wrap", [str, list], ids=["single", "multi"])
def test_unseen_answers_do_not_outvote_a_seen_one(crowd, table, wrap):
    answers, _ = crowd([0.9] * 6)
    extra = table([(-1, "w0", "a"), (-1, "w1", "b"), (-1, "w2", "b")]).assign(views=[1, 0, 0])
    answers = pd.concat([answers.assign(views=1), extra])
    result = analyze(answers.assign(label=answers["label"].map(wrap)))
    assert result.labels["label"][-1] == wrap("a")
    assert set(result.workers["verdict"]) == {"keep"}


@pytest.mark.parametrize(
    "excuse",
    [{"views": np.nan}, {"lost_events": 2}, {"variant": "none"}, {"label": "not displayed"}],
    ids=["no record", "lost events", "nothing concealed", "content did not load"],
)
def test_what_may_not_be_the_workers_fault_never_counts(answers, excuse):
    answers = answers.assign(variant="hold").astype({"views": float})
    answers.loc[answers["worker"] == "w0", list(excuse)] = list(excuse.values())
    result = analyze(answers)
    assert not result.answers["unseen"].any()
    assert result.workers["verdict"]["w0"] == "unsure"


def test_a_question_that_almost_no_one_looks_at_needs_no_look(crowd):
    answers, _ = crowd([0.9] * 12)
    result = analyze(answers.assign(views=(answers["worker"] == "w0") * 1))
    assert not result.answers["unseen"].any()
    assert set(result.workers["verdict"]) == {"keep"}


@pytest.mark.parametrize("labels", ["ab", "abc"])
def test_without_overlap_a_task_nobody_looked_at_has_the_usual_shares(labels):
    given = np.random.default_rng(0).choice(list(labels), 500)
    tasks = np.arange(500)
    answers = pd.DataFrame({"task": tasks, "worker": tasks // 50, "label": given})
    result = analyze(answers.assign(views=np.sign(answers["worker"])))
    usual = answers["label"][50:].value_counts(normalize=True).sort_index()
    assert result.probabilities.iloc[0].tolist() == pytest.approx(usual.tolist(), abs=0.01)
