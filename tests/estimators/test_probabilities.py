import numpy as np
import pandas as pd
import pytest

from crowdtell.estimators import analyze
from crowdtell.outputs.results import write_results
from crowdtell.simulator import simulate


@pytest.mark.parametrize("method", [None, "majority", "dawid-skene"])
@pytest.mark.parametrize("preset", ["demo", "ratings"])
def test_a_labels_probability_is_its_confidence(preset, method):
    result = analyze(simulate(preset, tasks=100).answers, method=method)
    table, labels = result.probabilities, result.labels
    own = table.to_numpy()[np.arange(100), table.columns.get_indexer(labels["label"])]
    assert table.index.equals(labels.index)
    assert own == pytest.approx(labels["confidence"], abs=1e-6)
    assert table.sum(axis=1).to_numpy() == pytest.approx(1, abs=1e-6)


def test_where_a_crowd_guesses_soft_labels_are_no_surer_than_its_labels():
    result = analyze(simulate("demo", mix=["scripted"], tasks=200).answers)
    assert result.probabilities.max(axis=None) <= result.labels["confidence"].max() + 1e-9 < 0.9
    assert result.probabilities.sum(axis=1).to_numpy() == pytest.approx(1)


@pytest.mark.parametrize("method", [None, "majority"])
def test_a_multi_select_has_a_probability_for_each_option(method):
    result = analyze(simulate("emotions", tasks=50, answers_per_task=7).answers, method=method)
    chosen = result.labels["label"].str.join("|").str.get_dummies().astype(bool)
    table = result.probabilities[chosen.columns].to_numpy()
    assert table[chosen].min() > 0.3
    assert table[~chosen].max() <= 0.5


@pytest.mark.parametrize("preset", ["demo", "ratings"])
def test_opinions_give_the_shares_of_views(preset):
    answers = simulate(preset, tasks=50).answers
    shares = pd.crosstab(answers["task"], answers["label"], normalize="index")
    table = analyze(answers, opinion=True).probabilities
    assert table[shares.columns].to_numpy() == pytest.approx(shares.to_numpy())


def test_only_questions_with_labels_have_rows(tmp_path):
    choices = simulate("demo", tasks=30, labels=["task", "=1"]).answers.assign(question="what")
    numbers = simulate("ratings", tasks=30, bounds=[0, 100]).answers.assign(question="how much")
    write_results(analyze(pd.concat([choices, numbers])), tmp_path)
    header, *rows = (tmp_path / "probabilities.csv").read_text().splitlines()
    assert (header, len(rows)) == ("task,question,'=1,task", 30)

    write_results(analyze(numbers), tmp_path)
    assert not list(tmp_path.glob("probabilities*"))


@pytest.mark.parametrize("method", [None, "majority"])
def test_thousands_of_labels_take_room_only_where_they_were_given(tmp_path, method):
    task = np.arange(2000).repeat(3)
    worker = np.arange(6000) % 30
    label = np.where(worker == 0, (task + 1) % 2000, task).astype(str)
    answers = pd.DataFrame({"task": task, "worker": worker, "label": label, "kind": "single"})
    result = analyze(answers, method=method)
    assert result.probabilities.shape == (2000, 2000)
    assert result.probabilities.memory_usage().sum() < 100 * len(answers)

    write_results(result, tmp_path)
    rows = pd.read_csv(tmp_path / "probabilities.csv")
    best = rows.sort_values("probability").groupby("task")["label"].last()
    assert (best == best.index).all()
    assert len(rows) < 2 * len(answers)
