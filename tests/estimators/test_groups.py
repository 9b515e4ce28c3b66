import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from crowdtell.cli import main
from crowdtell.estimators import analyze, read_answers
from crowdtell.outputs.results import write_results
from crowdtell.schema import InputError
from crowdtell.simulator import simulate

DIVIDING = 80  # the first tasks


def divided(sizes, kind="single", tasks=200, each=10):
    """Each camp has its own view of the first tasks."""
    rng = np.random.default_rng(0)
    camp = np.arange(len(sizes)).repeat(sizes)
    task = np.arange(tasks).repeat(each)
    worker = np.concatenate([rng.choice(len(camp), each, replace=False) for _ in range(tasks)])
    views = rng.normal(size=(len(sizes), tasks)) * 1.3
    views[:, DIVIDING:] = views[0, DIVIDING:]
    seen = views[camp[worker], task] + rng.normal(0, 0.3, len(task))
    labels = {
        "single": np.array(list("abc"))[np.digitize(seen, [-0.5, 0.5])],
        "rating": (seen + 3 + rng.normal(0, 0.4, len(camp))[worker]).round().clip(1, 5),
        "multi": [["low"] * int(x < 0.5) + ["high"] * int(x > -0.5) for x in seen],
    }
    columns = {"task": task, "worker": worker, "label": labels[kind], "kind": kind}
    return pd.DataFrame(columns | {"side": camp[worker]}), camp


@pytest.mark.parametrize("opinion", [False, True])
@pytest.mark.parametrize("kind", ["single", "rating", "multi"])
def test_camps_are_found_with_the_tasks_that_divide_them(kind, opinion):
    answers, camp = divided([18, 12], kind)
    (found,) = analyze(answers, opinion=opinion).camps
    assert found.members.to_dict() == {at: "AB"[number] for at, number in enumerate(camp)}
    assert (found.tasks.index[:20] < DIVIDING).all()
    assert (found.groups["alpha"] > found.groups["alpha_between"] + 0.1).all()


@pytest.mark.parametrize("sizes", [[12, 10, 8], [3, 3]])
def test_camps_may_be_several_or_small(sizes):
    (found,) = analyze(divided(sizes, "rating", each=min(sum(sizes), 15))[0]).camps
    assert found.groups["workers"].tolist() == sizes


@pytest.mark.parametrize(
    ("preset", "mix"),
    [
        ("demo", {"expert": 1, "hasty": 1}),
        ("demo", {"careful": 7, "spammer": 3}),
        ("demo", {"careful": 7, "colluding": 3}),
        ("ratings", {"expert": 1, "hasty": 1}),
        ("survey", {"careful": 7, "straightlining": 3}),
    ],
)
def test_skill_guessing_copying_and_traits_make_no_camps(preset, mix):
    assert analyze(simulate(preset, mix=mix).answers).camps == []


def test_the_report_shows_camps_only_where_there_are_some(tmp_path):
    page = write_results(analyze(divided([18, 12])[0]), tmp_path).read_text()
    assert "The crowd holds several views" in page
    assert "several views" not in write_results(analyze(divided([30])[0]), tmp_path).read_text()


@pytest.mark.parametrize("column", ["side", "behavior_side"])
def test_groups_never_reach_the_model(column):
    crowd = simulate("demo")
    poor = crowd.workers["accuracy"] < crowd.workers["accuracy"].median()
    answers = crowd.answers.assign(**{column: crowd.answers["worker"].map(poor) * 1})
    plain, grouped = analyze(crowd.answers), analyze(answers, group=column)
    pd.testing.assert_frame_equal(grouped.labels, plain.labels)
    pd.testing.assert_frame_equal(grouped.workers.drop(columns="group"), plain.workers)
    assert column not in grouped.answers


def test_groups_that_differ_are_told_from_groups_that_do_not():
    answers, camp = divided([18, 12])
    (real,) = analyze(answers, group="side").groups
    (random,) = analyze(answers, group={at: at % 2 for at in range(len(camp))}).groups
    assert real.p_value < 0.01 < 0.1 < random.p_value
    assert (real.tasks.index[:20] < DIVIDING).all()
    own = analyze(answers[answers["side"] == 1]).agreement["alpha"].item()
    assert real.groups.loc["1", "alpha"] == pytest.approx(own)


def test_alpha_between_two_workers_is_cohens_kappa():
    labels = list("aaaaaabbbb" + "aaaabbbbba")
    answers = pd.DataFrame(
        {"task": [*range(10)] * 2, "worker": np.repeat([1, 2], 10), "label": labels}
    )
    (found,) = analyze(answers, group={1: "x", 2: "y"}).groups
    assert found.groups["alpha_between"].tolist() == pytest.approx([0.4, 0.4])


def test_verdicts_that_fall_on_one_group_are_noted():
    crowd = simulate("demo", mix={"careful": 7, "spammer": 3})
    uneven = analyze(crowd.answers, group=crowd.workers["persona"])
    even = analyze(crowd.answers, group=crowd.workers.groupby("persona").cumcount() % 2)
    assert sum("fall unevenly on the group 'spammer'" in note for note in uneven.notes) == 1
    assert not any("unevenly" in note for note in even.notes)


@pytest.mark.parametrize(
    ("group", "cause"), [("nope", "no column"), ("task", "has several for"), ("kind", "1 group")]
)
def test_a_column_that_is_no_grouping_of_workers_is_refused(group, cause):
    with pytest.raises(InputError, match=cause):
        analyze(divided([6, 6], tasks=20)[0], group=group)


def test_the_command_takes_groups_from_a_file(tmp_path):
    answers = divided([18, 12])[0].drop(columns="kind")
    answers["Home Town"] = answers.pop("side").map({0: "<b>Oslo", 1: "Lima"})
    answers.loc[answers.duplicated("worker") & (answers["task"] % 2 == 0), "Home Town"] = ""
    answers.to_csv(tmp_path / "answers.csv", index=False)
    words = ["analyze", tmp_path / "answers.csv", "--group", "home_town", "--out", tmp_path / "out"]
    assert CliRunner().invoke(main, list(map(str, words))).exit_code == 0
    groups = pd.read_csv(tmp_path / "out/workers.csv")["group"]
    assert groups.value_counts().to_dict() == {"<b>Oslo": 18, "Lima": 12}
    page = (tmp_path / "out/report.html").read_text()
    assert "The groups answer differently" in page
    assert "<b>Oslo" not in page


def test_a_column_of_groups_is_no_item_of_a_wide_table():
    table = simulate("survey", workers=30).answers.pivot(
        index="worker", columns="task", values="label"
    )
    answers = read_answers(table.assign(q99=np.arange(30) % 3 + 1).reset_index(), group="q99")
    assert answers["task"].nunique() == 60
    assert answers.groupby("worker")["q99"].first().tolist() == list("123") * 10


@pytest.mark.parametrize("kind", ["single", "multi"])
def test_strict_and_lenient_workers_make_no_camps(kind):
    rng = np.random.default_rng(0)
    task, worker = np.divmod(np.arange(3200), 8)
    seen = rng.normal(0, 1.3, (400, 3))[task] + rng.normal(0, 0.4, (3200, 3))
    ticked = seen > np.where(worker % 2, 0.8, -0.8)[:, None]
    labels = ticked[:, 0] if kind == "single" else [np.flatnonzero(x).tolist() for x in ticked]
    answers = pd.DataFrame({"task": task, "worker": worker, "label": labels, "kind": kind})
    assert analyze(answers, opinion=True).camps == []


@pytest.mark.parametrize(
    ("kind", "opinion", "other_view"),
    [("rating", True, "unrelated"), ("single", False, "unrelated"), ("single", False, "opposed")],
)
def test_no_one_in_two_camps_of_about_one_size_is_accused(kind, opinion, other_view):
    rng = np.random.default_rng(0)
    task = np.arange(300).repeat(6)
    worker = np.concatenate([rng.choice(36, 6, replace=False) for _ in range(300)])
    views = rng.normal(0, 1.3, (2, 300))
    if other_view == "opposed":
        views[1] = views[0] * np.where(np.arange(300) < 210, -1, 1)
    seen = views[(worker < 16) * 1, task] + rng.normal(0, 0.5, len(task))
    labels = (seen + 3).round().clip(1, 5) if kind == "rating" else seen > 0
    answers = pd.DataFrame({"task": task, "worker": worker, "label": labels, "kind": kind})
    verdicts = analyze(answers, opinion=opinion).workers["verdict"]
    assert not verdicts.isin(["exclude", "retrain"]).any()
