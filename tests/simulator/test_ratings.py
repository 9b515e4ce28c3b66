import numpy as np
import pandas as pd
import pytest

from crowdtell.schema import InputError, answers_table, reduce_events
from crowdtell.simulator import fit_scenario, simulate
from crowdtell.simulator.loading import PERSONAS

WORDS = ["Disagree", "Neutral", "Agree"]


def scored(crowd):
    answers = crowd.answers.join(crowd.workers["persona"], on="worker")
    return answers.assign(score=answers["task"].map(crowd.truth))


@pytest.fixture(scope="module")
def everyone():
    crowd = simulate(
        "ratings", mix=list(PERSONAS), workers=180, answers_per_worker=200, answers_per_task=12
    )
    return dict(list(scored(crowd).groupby("persona")))


def correlations(answers):
    varied = answers.groupby("worker").filter(lambda own: own["label"].nunique() > 1)
    return varied.groupby("worker")[["label", "score"]].corr().xs("label", level=1)["score"]


def test_ratings_are_points_of_the_scale_and_true_scores_lie_between_them():
    crowd = simulate("ratings")
    assert set(crowd.answers["label"]) == {1, 2, 3, 4, 5}
    assert set(crowd.answers["kind"]) == {"rating"}
    assert crowd.truth.between(1, 5).all()
    assert crowd.truth.nunique() == len(crowd.truth)


def test_many_ratings_show_each_raters_bias_spread_and_noise():
    settings = {"score_spread": 0.08, "bias_spread": 0.05, "difficulty": -5, "difficulty_spread": 0}
    crowd = simulate(
        "ratings", bounds=[0, 100], mix=["careful"], workers=8, answers_per_worker=3000, **settings
    )
    for worker, own in scored(crowd).groupby("worker"):
        spread, middle = np.polyfit(own["score"] - 50, own["label"], 1)
        errors = own["label"] - middle - spread * (own["score"] - 50)
        noise = errors.abs().median() / 0.6745  # untouched by the rare guess
        true = crowd.workers.loc[worker]
        assert middle - 50 == pytest.approx(true["bias"], abs=0.5)
        assert (spread, noise) == pytest.approx((true["spread"], true["noise"]), rel=0.1)
    assert crowd.workers["bias"].std() > 2


def test_personas_follow_reverse_or_ignore_the_task(everyone):
    assert correlations(everyone["careful"]).min() > 0.5
    assert correlations(everyone["misunderstanding"]).median() < -0.5
    assert correlations(everyone["scripted"]).abs().max() < 0.25


def test_some_spammers_keep_to_one_value_and_others_rate_at_random(everyone):
    labels = everyone["spammer"].groupby("worker")["label"]
    commonest = labels.agg(lambda own: own.value_counts(normalize=True).max())
    assert commonest.min() < 0.3
    assert commonest.max() > 0.9


def test_colluders_share_their_ratings(everyone):
    pairs = everyone["colluding"].merge(everyone["colluding"], on="task")
    pairs = pairs.query("worker_x < worker_y")
    assert (pairs["label_x"] == pairs["label_y"]).mean() > 0.85


@pytest.mark.parametrize(
    ("scale", "sent"),
    [
        ({"labels": WORDS}, set(WORDS)),
        ({"labels": [1, 0, -1]}, {"-1", "0", "1"}),
        ({"bounds": [0, 0.35], "step": 0.1}, {"0", "0.1", "0.2", "0.3"}),
    ],
)
def test_events_carry_ratings_as_text(scale, sent):
    crowd = simulate(kind="rating", tasks=60, **scale)
    recorded = answers_table(reduce_events(crowd.batches()))
    assert set(recorded["label"]) == sent
    assert set(recorded["kind"]) == {"rating"}


@pytest.mark.parametrize("scale", [{"bounds": [5, 1]}, {"bounds": [0, 0.5]}])
def test_a_scale_with_one_value_is_refused(scale):
    with pytest.raises(InputError, match="from a lower to a higher"):
        simulate("ratings", **scale)


@pytest.mark.parametrize(
    "changes", [{"difficulty": 2, "score_mean": 0.7}, {"bounds": [0, 100], "bias_spread": 0.2}]
)
def test_a_fitted_crowd_errs_about_as_much_as_its_pilot(changes):
    def figures(crowd):
        means = crowd.answers.groupby("task")["label"].mean()
        return [(means - crowd.truth).std(), means.mean(), crowd.answers["label"].max()]

    pilot = simulate("ratings", answers_per_worker=60, **changes)
    as_read = pilot.answers.astype({"label": str})
    as_read.loc[:9, "label"] = "don't know"
    fitted = simulate(fit_scenario(as_read), seed=1)
    assert figures(fitted) == pytest.approx(figures(pilot), rel=0.2)


def test_a_pilot_in_words_needs_their_order():
    pilot = simulate("ratings", labels=WORDS, tasks=100).answers
    assert simulate(fit_scenario(pilot)).options == WORDS
    with pytest.raises(InputError, match="order of the pilot's scale"):
        fit_scenario(pilot.astype({"label": str}))
    with pytest.raises(InputError, match="only one label"):
        fit_scenario(pilot.assign(label=pd.Series(3, pilot.index)))
