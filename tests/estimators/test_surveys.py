import numpy as np
import pandas as pd
import pytest

from crowdtell.estimators import analyze
from crowdtell.estimators.kinds.survey.indices import even_odd, longstring, mahalanobis, synonyms
from crowdtell.outputs.results import write_results
from crowdtell.schema import InputError

AGREE = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


def sheet(people=300, traits=6, each=9, symptoms=False, seed=0):
    """Attentive answers from 1 to 5. Symptoms all run one way, and most people have few."""
    rng, items = np.random.default_rng(seed), traits * each
    trait = 0.85 * rng.normal(size=(people, traits)) + 0.5 * rng.normal(size=(people, 1))
    key = np.where(rng.random(items) < 0.3 * (not symptoms), -1, 1)
    level = rng.normal(-1.3, 0.3, items) if symptoms else rng.normal(0, 0.5, items)
    view = 0.75 * key * np.repeat(trait, each, axis=1) + level + rng.normal(0, 0.6, (people, items))
    points = np.digitize(view, [-1.3, -0.45, 0.45, 1.3]) + 1
    return pd.DataFrame(points, columns=[f"q{n}" for n in range(items)]), trait.mean(axis=1)


def long(table):
    return table.rename_axis(index="worker", columns="task").stack().reset_index(name="label")


@pytest.fixture(scope="module")
def planted():
    table, rng = sheet()[0], np.random.default_rng(1)
    items = table.shape[1]
    table.iloc[0] = rng.integers(1, 6, items)
    table.iloc[1] = 4
    table.iloc[2] = abs(np.arange(items) % 8 - 4) + 1
    table.iloc[3] = table.mode().iloc[0].astype(int)
    table.iloc[4, items // 2 :] = 2
    return table, analyze(long(table))


def test_each_careless_style_is_found_and_named(planted):
    workers = planted[1].workers
    assert planted[1].summary["survey"]
    assert workers.index[workers["verdict"] == "exclude"].tolist() == [0, 1, 2, 3, 4]
    named = ["random", "straight lines", "pattern", "commonest", "partway"]
    assert all(word in reason for word, reason in zip(named, workers["reason"], strict=False))
    assert (workers["verdict"][5:] == "keep").mean() > 0.95
    assert workers["accuracy"].isna().all()


@pytest.mark.parametrize("shape", [{}, {"traits": 1}, {"traits": 2, "each": 20}])
def test_neither_many_symptoms_nor_none_count_against_anyone(shape):
    table, _ = sheet(symptoms=True, **shape)
    table.iloc[:10] = 1
    result = analyze(long(table))
    assert result.summary["survey"]
    assert result.workers["verdict"].isin(["exclude", "retrain"]).mean() <= 0.005
    assert set(result.workers["collusion"]) == {""}


def test_speed_alone_excludes_no_one_but_finds_the_half_attentive():
    table, rng = sheet(people=400)[0], np.random.default_rng(2)
    pages = rng.lognormal(1.3, 0.3, (400, 1)) * rng.lognormal(0, 0.3, (400, 6))
    pages[:70] /= 2.5
    seconds = np.repeat(pages, 9, axis=1).ravel()
    assert analyze(long(table).assign(seconds=seconds)).summary["verdicts"]["exclude"] == 0
    table[:70] = table[:70].mask(rng.random((70, 54)) < 0.45, rng.binomial(4, 0.5, (70, 54)) + 1)
    untimed, timed = (
        analyze(answers).workers["verdict"] == "exclude"
        for answers in (long(table), long(table).assign(seconds=seconds))
    )
    assert timed[:70].mean() > untimed[:70].mean() + 0.3
    assert timed[70:].mean() < 0.02


def test_items_may_be_words_with_gaps_and_come_as_questions(planted):
    answers = long(planted[0]).sample(frac=0.97, random_state=0).sort_index()
    answers = answers.assign(
        label=np.array(AGREE)[answers["label"] - 1], question=answers["task"], task="survey"
    )
    verdicts = analyze(answers).workers["verdict"]
    assert set(verdicts[:4]) == {"exclude"}
    assert (verdicts[5:] == "exclude").sum() <= 1


def test_items_may_have_scales_of_different_lengths(planted):
    table = planted[0].copy()
    table.iloc[:, :9] = table.iloc[:, :9].clip(upper=3)
    workers = analyze(long(table).sample(frac=0.95, random_state=0).sort_index()).workers
    assert set(workers["verdict"][1:3]) == {"exclude"}
    assert (workers["verdict"][5:] == "keep").mean() > 0.95


def test_a_quiz_and_a_panel_of_raters_are_no_survey():
    rng = np.random.default_rng(0)
    key, guess = rng.integers(5, size=40), rng.integers(5, size=(300, 40))
    knows = rng.normal(0.5, 1, (300, 1)) + rng.normal(0, 1, (300, 40)) > 0
    panel = rng.normal(3, 0.8, 30) + rng.normal(0, 0.5, (60, 1)) + rng.normal(0, 0.6, (60, 30))
    for table in (np.where(knows, key, guess), panel.round().clip(1, 5)):
        assert not analyze(long(pd.DataFrame(table))).summary["survey"]


def test_the_user_decides_what_is_a_survey(planted):
    assert not analyze(long(planted[0]), survey=False).summary["survey"]
    table = (sheet()[0] > 3).map({True: "yes", False: "no"}.get)
    table.iloc[0] = ["yes", "no"] * 27
    workers = analyze(long(table), survey=True).workers
    assert workers.index[workers["verdict"] == "exclude"].tolist() == [0]
    assert set(analyze(long(table[:8]), survey=True).workers["verdict"]) == {"unsure"}


@pytest.fixture(scope="module")
def checked():
    table = sheet(people=80)[0].assign(check=[4, 5] * 40)
    table.loc[7, "check"] = 1
    return long(table)


@pytest.mark.parametrize(
    "options",
    [
        {"gold": {"check": "4|5"}},
        {"gold": pd.Series([4, 5], ["check", "check"]), "opinion": True, "survey": False},
        {"rules": {"checks": {"Check": [4, 5]}}},
    ],
)
def test_a_check_with_several_right_answers_counts_beside_opinions(checked, options):
    result = analyze(checked, **options)
    assert result.workers["failed_checks"].tolist() == [n == 7 for n in range(80)]
    assert result.workers.loc[7, "verdict"] == "exclude"
    assert result.workers.loc[7, "reason"] == "Failed 1 of 1 attention check."
    assert not any("Did not use" in note for note in result.notes)


def test_gold_that_many_disagree_with_is_no_check(checked):
    result = analyze(checked, gold={"q0": 1})
    assert "failed_checks" not in result.workers
    assert any("Did not use the gold for 'q0'" in note for note in result.notes)


def test_stated_rules_are_applied_exactly_and_counted(planted, tmp_path):
    (tmp_path / "rules.toml").write_text('[exclude]\nlongstring = ">= 9"\nvariability = ["> 1.5"]')
    result = analyze(long(planted[0]), rules=tmp_path / "rules.toml")
    workers = result.workers
    long_runs, varied = workers["longstring"] >= 9, workers["variability"] > 1.5
    assert (workers["verdict"] == np.where(long_runs | varied, "exclude", "keep")).all()
    spared = analyze(long(planted[0]), rules={"exclude": {"longstring": "> 50"}}).workers
    assert spared.loc[2, "verdict"] == "keep"
    assert "The model says exclude" in spared.loc[2, "reason"]
    assert workers.loc[1, "reason"].endswith("rules: longstring is 54, and you exclude 9 or more.")
    page = write_results(result, tmp_path).read_text()
    assert f"{long_runs.sum()} with longstring &gt;= 9;" in page
    left_out = pd.read_csv(tmp_path / "exclusions.csv")
    assert left_out["worker"].tolist() == workers.index[long_runs | varied].tolist()


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"exclude": {"longstrng": "> 5"}}, "'longstrng', but this job has .*'longstring'"),
        ({"exclude": {"longstring": 5}}, "must compare"),
        ({"longstring": "> 5"}, "the tables"),
        ({"checks": {"chek": 4}}, "no task or question is named 'chek'"),
        ({"checks": {"check": "Agree"}}, "no one gave the right answer"),
        ("missing.toml", "cannot be read"),
    ],
)
def test_a_faulty_rule_is_named(checked, rules, cause):
    with pytest.raises(InputError, match=cause):
        analyze(checked, rules=rules)


def test_the_report_of_a_survey_counts_who_was_left_out(planted, tmp_path):
    page = write_results(planted[1], tmp_path).read_text()
    assert "We excluded 5 of 300 respondents as careless, 5 for the pattern" in page
    assert "Even-odd consistency" in page
    assert len(pd.read_csv(tmp_path / "more_answers.csv")) == 0


def test_the_indices_follow_their_definitions():
    values = sheet(people=200, traits=4, each=4, symptoms=True)[0].to_numpy(float)
    standard = (values - values.mean(axis=0)) / values.std(axis=0)
    row = values[values.std(axis=1).argmax()]
    at = values.std(axis=1).argmax()
    assert longstring(np.array([[1, 2, 2, 2, np.nan, np.nan, 3, 3]])).tolist() == [3]
    offset = row - values.mean(axis=0)
    assert mahalanobis(standard)[at] == pytest.approx(
        offset @ np.linalg.solve(np.cov(values.T), offset)
    )
    halves = np.corrcoef(row.reshape(4, 2, 2).mean(axis=1).T)[0, 1]
    scales = np.repeat(np.eye(4), 4, axis=0)
    assert even_odd(values, scales)[at] == pytest.approx(max(2 * halves / (1 + halves), -1))
    twins = np.column_stack([values[:, :4], values[:, :4] + (values[:, 4:8] > 2)])
    first, second = np.nonzero(np.tril(np.corrcoef(twins.T), -1) > 0.6)
    found = synonyms(twins, (twins - twins.mean(axis=0)) / twins.std(axis=0))[at]
    assert found == pytest.approx(np.corrcoef(twins[at, first], twins[at, second])[0, 1])


@pytest.mark.parametrize("as_label", [lambda x: "abc"[x], lambda x: ["abc"[x], "z"][: 1 + x % 2]])
def test_on_an_opinion_only_ignoring_the_tasks_counts(as_label):
    rng = np.random.default_rng(0)
    usual, own = rng.integers(3, size=(2, 200))

    def holding(view, share=0.75):
        return np.where(rng.random(200) < share, view, rng.integers(3, size=200))

    views = {f"most{n}": holding(usual) for n in range(12)}
    views |= {f"camp{n}": holding(own) for n in range(4)}
    views |= {"contrary": holding((usual + 1) % 3), "loose": holding(usual, 0.35)}
    views |= {"random": holding(usual, 0), "lazy": usual * 0, "twin": views["most0"]}
    answers = long(pd.DataFrame(views).T)
    workers = analyze(answers.assign(label=answers["label"].map(as_label)), opinion=True).workers
    assert set(workers.index[workers["verdict"] != "keep"]) == {"random", "lazy"}
    assert set(workers.loc[["random", "lazy"], "verdict"]) == {"exclude"}
    assert set(workers.index[workers["collusion"] != ""]) == {"most0", "twin"}


def test_a_trait_is_not_taken_for_camps():
    result = analyze(long(sheet(people=80, traits=2, each=12)[0]))
    assert result.summary["survey"]
    assert not result.camps


@pytest.mark.parametrize("options", [{}, {"survey": True}, {"scale": [1, 2, 3, 4, 5]}])
def test_a_survey_of_guessers_says_so_first_and_keeps_no_one(options):
    table = pd.DataFrame(np.random.default_rng(0).integers(1, 6, (100, 15)))
    result = analyze(long(table), **options)
    assert "agree no more than chance" in result.notes[0]
    assert set(result.workers["verdict"]) == {"unsure"}


@pytest.mark.parametrize("kind", ["single", "rating"])
@pytest.mark.parametrize("seed", range(3))
def test_guessers_opinions_are_not_said_to_follow_the_tasks(kind, seed):
    table = pd.DataFrame(np.random.default_rng(seed).integers(1, 6, (20, 60)))
    workers = analyze(long(table).assign(kind=kind), opinion=True).workers
    assert set(workers["verdict"]) == {"unsure"}


@pytest.mark.parametrize("guessers", [30, 75])
def test_many_random_responders_do_not_hide_each_other_in_a_short_survey(guessers):
    table = sheet(traits=3, each=5)[0]
    table[:guessers] = np.random.default_rng(1).integers(1, 6, (guessers, 15))
    result = analyze(long(table), survey=True)
    verdicts = result.workers["verdict"]
    assert (verdicts[:guessers] == "keep").mean() < 0.25
    assert (verdicts[:guessers] == "exclude").mean() > 0.2
    assert (verdicts[guessers:] == "exclude").sum() <= 1
    assert not any("chance" in note for note in result.notes)
