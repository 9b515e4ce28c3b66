"""What must hold for every kind of question, from a simulated job to the files that are written."""

import json
from functools import cache

import numpy as np
import pandas as pd
import pytest

from crowdtell.estimators import analyze, read_answers, read_gold
from crowdtell.estimators.kinds import KINDS
from crowdtell.estimators.spending import worth_another_answer
from crowdtell.outputs.results import write_results
from crowdtell.outputs.tables import write_table
from crowdtell.report.kinds import REPORTS
from crowdtell.report.pages import render_report
from crowdtell.report.view import describe
from crowdtell.schema import InputError
from crowdtell.simulator import simulate

PRESETS = {
    "single": "demo",
    "multi": "emotions",
    "rating": "ratings",
    "pair": "pairs",
    "text": "transcripts",
}
CORE = ["task", "worker", "label", "kind", "left", "right", "prompt"]
SIZE = {"tasks": 400, "workers": 20, "answers_per_task": 5, "answers_per_worker": 100}
GUESSER = {"spammer": {"decides": {"habit": 0}, "reads": {"skips": 1}, "variety": 0}}

pytestmark = pytest.mark.parametrize("kind", KINDS)


@cache
def crowd(kind):
    mix = {"careful": 0.7, "expert": 0.15, "spammer": 0.15}
    return simulate(PRESETS[kind], mix=mix, personas=GUESSER, **SIZE)


def answers(kind):
    return crowd(kind).answers.filter(CORE)


@cache
def result(kind):
    return analyze(answers(kind))


def tiny_jobs(kind):
    table = answers(kind)
    one_task = table[table["task"] == table["task"].iloc[0]]
    same = one_task.iloc[[0] * 6].assign(worker=list("abcabc"), task=list("xxxyyy"))
    return {
        "one answer": table.iloc[:1],
        "one task": one_task,
        "one worker": table[table["worker"] == table["worker"].iloc[0]],
        "no overlap": table.drop_duplicates("task").iloc[:60],
        "each worker once": table.iloc[:40].assign(worker=range(40)),
        "all the same": same,
    }


def test_it_has_a_preset_and_a_part_of_the_report(kind):
    assert set(answers(kind)["kind"]) == {kind}
    assert kind in REPORTS
    assert [each.question.kind for each in result(kind).questions] == [kind]


def test_every_task_and_worker_has_a_row(kind):
    labels, workers = result(kind).labels, result(kind).workers
    assert list(labels.index) == list(crowd(kind).task_ids)
    assert labels["answers"].sum() == workers["answers"].sum() == len(answers(kind))
    assert labels["label"].notna().all()
    assert labels["confidence"].between(0, 1).all()
    assert (workers["accuracy_low"] <= workers["accuracy"]).all()
    assert (workers["accuracy"] <= workers["accuracy_high"]).all()
    assert workers["reason"].str.fullmatch(r"[A-Z].*\.").all()


def test_row_order_does_not_matter(kind):
    shuffled = analyze(answers(kind).sample(frac=1, random_state=1))
    for table in ("labels", "workers", "ranking", "agreement", "probabilities"):
        pd.testing.assert_frame_equal(
            getattr(shuffled, table), getattr(result(kind), table), atol=1e-4, rtol=1e-3
        )


def test_the_answers_are_left_as_they_were(kind):
    table = answers(kind)
    analyze(table)
    pd.testing.assert_frame_equal(table, answers(kind))


def test_guessers_are_excluded_and_careful_workers_are_not(kind):
    verdicts = result(kind).workers["verdict"]
    guessers = crowd(kind).workers["persona"] == "spammer"
    assert "keep" not in set(verdicts[guessers])
    assert (verdicts[guessers] == "exclude").mean() > 0.6
    assert "exclude" not in set(verdicts[~guessers])
    assert (verdicts[~guessers] == "keep").mean() > 0.8
    assert (result(kind).workers["collusion"][~guessers] == "").all()


def test_a_crowd_of_guessers_gets_no_confident_labels_and_no_keep(kind):
    noise = simulate(PRESETS[kind], mix={"spammer": 1}, personas=GUESSER, **SIZE)
    if kind == "text":  # such texts are taken for comments
        with pytest.raises(InputError, match="do not resemble each other"):
            analyze(noise.answers.filter(CORE))
        return
    found = analyze(noise.answers.filter(CORE))
    assert "keep" not in set(found.workers["verdict"])
    assert found.labels["confidence"].mean() < 0.75


def test_gold_holds_against_the_crowd(kind):
    given = result(kind).answers
    dissent = given[given["label"].map(str) != given["consensus"].map(str)]
    gold = dissent.drop_duplicates("task").set_index("task")["label"].iloc[:10]
    found = analyze(answers(kind), gold)
    labels = found.labels.loc[gold.index]
    assert list(labels["label"]) == list(gold)
    assert labels["gold"].all()
    assert not labels["needs_review"].any()
    assert labels["confidence"].tolist() == pytest.approx([1] * 10)
    assert worth_another_answer(found).index.intersection(gold.index).empty


def test_more_answers_go_to_the_doubtful_tasks(kind):
    found = analyze(answers(kind).groupby("task").head(2))
    wanted = worth_another_answer(found)
    assert 0 < len(wanted) < len(found.labels)
    assert wanted["priority"].is_monotonic_decreasing
    assert np.isfinite(wanted["priority"]).all()
    assert worth_another_answer(found, max_answers=2).empty
    if "score" not in found.labels:
        assert wanted["confidence"].mean() < found.labels["confidence"].mean()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", tiny_jobs("single"))
def test_tiny_jobs_get_a_report_and_accuse_no_one(kind, name):
    found = analyze(tiny_jobs(kind)[name])
    assert found.labels["label"].notna().all()
    assert found.labels["confidence"].between(0, 1).all()
    assert set(found.workers["verdict"]) <= {"keep", "unsure"}
    assert ">nan" not in render_report(describe(found), "tiny").lower()
    json.dumps(found.summary, allow_nan=False)


def test_as_an_opinion_it_judges_no_one(kind):
    found = analyze(answers(kind), opinion=True)
    assert found.labels["label"].notna().all()
    assert "retrain" not in set(found.workers["verdict"])
    assert "</html>" in render_report(describe(found), "opinion")


def test_a_classic_method_gives_the_labels(kind):
    found = analyze(answers(kind), method="majority-vote")
    same = found.labels["label"].map(str) == result(kind).labels["label"].map(str)
    assert same.mean() > 0.4


def test_answers_given_unseen_exclude_their_worker(kind):
    table = answers(kind)
    blind = crowd(kind).workers.query("persona == 'careful'").index[0]
    found = analyze(table.assign(views=(table["worker"] != blind) * 1))
    assert found.workers.loc[blind, "verdict"] == "exclude"
    assert "</html>" in render_report(describe(found), "unseen")


def test_it_can_be_one_question_of_several(kind):
    other = simulate("demo", seed=1, **SIZE).answers.filter(CORE)
    both = pd.concat([answers(kind).assign(question="own"), other.assign(question="other")])
    found = analyze(both)
    own = found.labels.xs("own", level="question")["label"]
    assert (own.map(str) == result(kind).labels["label"].map(str)).mean() > 0.8
    assert "</html>" in render_report(describe(found), "several")


def test_a_machine_is_measured_and_is_no_worker(kind):
    table = answers(kind)
    machine = crowd(kind).workers.query("persona == 'expert'").index[0]
    found = analyze(table, machines=[machine])
    assert list(found.machines.index.get_level_values(0)) == [machine]
    assert machine not in found.workers.index
    assert found.labels["label"].notna().all()
    assert "</html>" in render_report(describe(found), "machine")
    alone = analyze(table.assign(machine=True))
    assert alone.labels["label"].notna().all()
    assert alone.ranking.shape == result(kind).ranking.shape
    assert "</html>" in render_report(describe(alone), "machines")


def test_groups_content_and_a_survey_can_be_asked_of_it(kind):
    table = answers(kind)
    groups = pd.Series(["x", "y"] * 10, crowd(kind).worker_ids)
    for options in ({"group": groups}, {"items": crowd(kind).tasks[["text"]]}, {"survey": True}):
        found = analyze(table, **options)
        assert found.labels["label"].notna().all()
        assert "</html>" in render_report(describe(found), "options")


def test_its_files_read_back_and_its_audit_is_gold(kind, tmp_path):
    write_table(answers(kind), tmp_path / "answers.csv")
    table = read_answers(tmp_path / "answers.csv")
    found = analyze(table)
    assert found.workers["verdict"].tolist() == result(kind).workers["verdict"].tolist()
    write_results(found, tmp_path, xlsx=True)
    audit, labels = (
        pd.read_csv(tmp_path / name, index_col="task", dtype=str, keep_default_na=False)
        for name in ("audit.csv", "labels.csv")
    )
    audit[audit.columns[-1]] = labels["label"].replace("", "[]")
    audit.to_csv(tmp_path / "audit.csv")
    assert analyze(table, read_gold(tmp_path / "audit.csv")).labels["gold"].sum() == len(audit)
