import random

import pytest

from crowdtell.collector.pages.shortcuts import shortcuts
from crowdtell.estimators import analyze
from crowdtell.jobs.analysis import analyze_project
from crowdtell.jobs.definition import define_job
from crowdtell.schema import InputError, answers_table
from crowdtell.schema.kinds import Multi, Rating, Single, infer_question

from ..collector.helpers import answer, batch, only_sqlite, post
from .helpers import Worker, host_job, pool_of

FIVE = list("12345")
AGREE = ["Disagree", "Not sure", "Agree"]


@pytest.fixture
def define(tmp_path):
    def run(toml, gold="", told=None):
        (tmp_path / "items.csv").write_text(f'text,gold\nOne,\nTwo,"{gold}"\n', encoding="utf-8")
        (tmp_path / "job.toml").write_text(f'items = "items.csv"\n{toml}', encoding="utf-8")
        job, items = define_job(tmp_path / "job.toml", ([] if told is None else told).append)
        return job.questions[0], items[1].gold.get("label")

    return run


@pytest.mark.parametrize(
    ("toml", "scale", "dont_know"),
    [
        ("labels = [1, 2, 3, 4, 5]", FIVE, None),
        ("labels = [5, 4, 3, 2, 1]", FIVE, None),
        ("labels = [-1, 0, 1, 2]", ["-1", "0", "1", "2"], None),
        ('labels = [1, 2, 3, 4, 5, "N/A"]', FIVE, "N/A"),
        ("labels = [1, 2, 3, 4, 5]\ndont_know = true", FIVE, "Don't know"),
        (f'kind = "rating"\nlabels = {AGREE}\ndont_know = "Weiß nicht"', AGREE, "Weiß nicht"),
        (f'kind = "Rating"\nlabels = {[*AGREE, "Don’t know"]}', AGREE, "Don’t know"),
        ("range = [0, 100]", None, None),
    ],
)
def test_a_rating_is_a_scale_or_a_number(define, toml, scale, dont_know):
    question, _ = define(toml)
    assert (question.kind, question.scale, question.dont_know) == ("rating", scale, dont_know)


@pytest.mark.parametrize(
    "toml",
    [
        "labels = [1, 2, 3]",
        "labels = [1, 2, 4, 5]",
        "labels = [2, 1, 3, 4]",
        'labels = ["01", "02", "03", "04"]',
        'labels = [1, 2, 3, 4, 5]\nkind = "single"',
    ],
)
def test_other_numbers_stay_classes(define, toml):
    question, _ = define(toml)
    assert (question.kind, question.scale) == ("single", None)


def test_only_a_guess_at_the_kind_is_announced(define):
    guessed, declared = [], []
    define("labels = [1, 2, 3, 4]", told=guessed)
    define('labels = [1, 2, 3, 4]\nkind = "rating"', told=declared)
    assert "for a rating" in guessed[0]
    assert "--kind single" in guessed[0]
    assert guessed[1:] == declared


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ('kind = "rating"', "needs one of"),
        ("range = [0, 9]\nlabels = [1, 2]", "needs one of"),
        ("range = [100, 0]", "lowest number"),
        ("range = [0, inf]", "lowest number"),
        ("range = 100", "lowest number"),
        ("range = [0, 9]\ndont_know = true", "takes no `labels` or `dont_know`"),
        ('kind = "single"\nrange = [0, 9]', "takes no `range`"),
        ('kind = "rating"\nlabels = [1, 3, 2]', "in order"),
        ('labels = [1, 2, 3, 4, "N/A", "No opinion"]', "one choice that is no point"),
        ('kind = "stars"', "single, multi, rating"),
        ('labels = ["a", "b"]\ntarget_width = 1', "is for ratings"),
    ],
)
def test_bad_settings_are_named(define, toml, cause):
    with pytest.raises(InputError, match=cause):
        define(toml)


@pytest.mark.parametrize(("cell", "gold"), [("4", "4"), ("4.0", "4"), ("3,5", "3.5")])
def test_gold_is_read_as_a_spreadsheet_writes_it(define, cell, gold):
    assert define(f"labels = {FIVE}", cell)[1] == gold


@pytest.mark.parametrize("cell", ["6", "four", "Don't know", "1,000"])
def test_gold_off_the_scale_is_refused(define, cell):
    with pytest.raises(InputError, match="not a number from 1 to 5"):
        define(f"labels = {FIVE}\ndont_know = true", cell)


def test_a_near_miss_is_right():
    five, words = Rating(labels=FIVE, dont_know="?"), Rating(labels=AGREE)
    assert [label for label in five.options if five.is_right(label, "4")] == ["3", "4", "5"]
    assert [label for label in AGREE if words.is_right(label, "Agree")] == ["Agree"]
    number = Rating(range=(0, 100))
    assert [number.is_right(label, "50") for label in ("30", "70.5")] == [True, False]


def test_a_number_is_its_own_key_and_no_other_labels():
    scale = Rating(name="a", labels=["0", "1", "10"], dont_know="?")
    keys = shortcuts([Single(name="b", labels=["yes", "no"]), scale])
    assert keys == {"b": {"yes": "a", "no": "b"}, "a": {"0": "0", "1": "1", "10": "10", "?": "c"}}
    assert shortcuts([Multi(labels=["2 - fair", "1 - poor"])])["label"]["1 - poor"] == "1"
    assert shortcuts([Single(labels=["yes", "no"])]) == {"label": {"yes": "1", "no": "2"}}


def test_the_audit_of_ratings_from_elsewhere_offers_them_in_order():
    assert infer_question("rating", "q", ["10", "2", "N/A"]).options == ["2", "10"]
    assert infer_question("rating", "q", [str(n) for n in range(50)]).range == (0, 49)


def test_a_number_out_of_range_is_not_kept_or_paid(store, client):
    project = host_job(store, questions=[Rating(range=(0, 100))])
    ann = Worker(client, project, "ann")
    assert ann.post(ct_task=ann.task, label="101").status_code == 400
    ann.answer("72.5")
    assert [(row.kind, row.label) for row in store.answers(project)] == [("rating", "72.5")]
    assert pool_of(store, project).spent == 1


def test_the_snippets_report_is_stored_as_a_rating(store, client):
    project = host_job(store, questions=[Rating(labels=FIVE)])
    report = answer(Worker(client, project, "ann").task, "not displayed")
    post(client, batch(project, report, worker="ann"))
    assert [(row.kind, row.views) for row in store.answers(project)] == [("rating", 1)]


def test_the_target_width_is_offered_only_for_ratings(store, admin):
    rated, chosen = host_job(store, questions=[Rating(labels=FIVE)]), host_job(store, name="other")
    assert "Target width" in admin.get(f"/admin/{rated.key}/settings").text
    assert "Target width" not in admin.get(f"/admin/{chosen.key}/settings").text
    admin.post(f"/admin/{rated.key}/settings", data={"target_width": "0.8", "agreed": 30})
    assert pool_of(store, rated).job.adaptive


@only_sqlite
def test_a_narrower_target_width_buys_more_answers(store, client, refit):
    spent = {}
    for width in (3, 0.3):
        project = host_job(
            store,
            8,
            name=f"{width}",
            questions=[Rating(labels=FIVE)],
            target_width=width,
            max_answers=5,
        )
        rng, crowd = random.Random(0), [Worker(client, project, name) for name in "abcdef"]
        for _ in range(12):
            for worker in crowd * 2:
                worker.answer(lambda task, rng=rng: str(int(task[1:]) % 4 + rng.choice([1, 2])))
            refit(project)
            if (pool := pool_of(store, project)).complete:
                spent[width] = pool.spent
                break
    assert spent[3] < spent[0.3] == 8 * 5


@only_sqlite
def test_a_declared_single_choice_stays_classes_where_it_looks_like_a_scale(store, client):
    project = host_job(store, 20, questions=[Single(labels=FIVE)], max_answers=3)
    rng = random.Random(0)
    for worker in [Worker(client, project, name) for name in "abc"] * 20:
        worker.answer(lambda task: str(int(task[1:]) % 4 + rng.choice([1, 2])))
    answers = answers_table(store.answers(project))
    assert "score" in analyze(answers[["task", "worker", "label"]]).labels
    assert "score" not in analyze_project(store, project, answers).labels
