import numpy as np
import pandas as pd
import pytest

from crowdtell.schema import InputError, answers_table, reduce_events
from crowdtell.simulator import simulate


@pytest.fixture(scope="module")
def crowd():
    return simulate("survey", workers=600)


def matrix(crowd, column="label"):
    return crowd.answers.pivot(index="worker", columns="task", values=column)


def test_everyone_answers_the_items_in_one_order(crowd):
    orders = crowd.answers.groupby("worker")["task"].agg(tuple)
    assert set(orders) == {tuple(crowd.tasks.index)}
    assert len(orders) == 600


def test_items_of_a_trait_go_together_or_against_each_other_by_their_key(crowd):
    people, items = crowd.workers, crowd.tasks.dropna()
    given = matrix(crowd)[~people["careless"]]
    for item, row in items.iterrows():
        correlation = given[item].corr(people[f"trait_{row['trait']}"])
        assert correlation * (-1 if row["reversed"] else 1) > 0.3
    assert 0.3 < items["reversed"].mean() < 0.5


def test_each_way_of_not_attending_shows(crowd):
    given, persona = matrix(crowd), crowd.workers["persona"]
    repeats = (given.diff(axis=1) == 0).mean(axis=1).groupby(persona).mean()
    modal = (given == given[persona == "careful"].mode().iloc[0]).mean(axis=1)
    assert repeats["straightlining"] > 0.85
    assert repeats["patterned"] < 0.05
    assert repeats["random"] == pytest.approx(0.2, abs=0.03)
    assert modal[persona == "modal"].min() > 0.75 > modal[persona == "careful"].max()
    assert crowd.workers["careless"].mean() == pytest.approx(0.2, abs=0.01)


def test_checks_catch_the_inattentive(crowd):
    passed = (matrix(crowd)[crowd.truth.index] == crowd.truth).mean(axis=1)
    assert passed[crowd.workers["attention"] == 1].mean() > 0.97
    assert passed[crowd.workers["attention"] == 0].mean() < 0.35


def test_a_page_shares_its_time_and_goes_faster_once_attention_ends(crowd):
    pages = matrix(crowd, "seconds").T.groupby(crowd.tasks["page"])
    assert (pages.nunique() == 1).all(axis=None)
    fading = pages.first().T[crowd.workers["persona"] == "fading"]
    assert np.median(fading[6] / fading[1]) < 0.8


def test_a_scale_may_be_words_and_lean_to_one_end():
    words = ["never", "sometimes", "often", "always"]
    crowd = simulate(
        "survey", labels=words, survey={"trait_mean": -1.5, "reversed": 0, "checks": 0}
    )
    assert crowd.answers["label"].value_counts().index[0] == "never"
    assert crowd.truth.empty


def test_events_reduce_to_the_plan():
    crowd = simulate("survey", workers=5, tasks=12)
    reduced = answers_table(reduce_events(crowd.batches()))
    both = pd.merge(crowd.answers, reduced, on=["worker", "task"])
    assert len(both) == 60
    assert both["seconds_x"].to_numpy() == pytest.approx(both["seconds_y"])


@pytest.mark.parametrize("changes", [{"kind": "single"}, {"tasks": 2}, {"answers_per_task": 5}])
def test_settings_that_do_not_suit_a_survey_are_refused(changes):
    with pytest.raises(InputError, match="survey"):
        simulate("survey", **changes)
