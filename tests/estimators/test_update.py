"""A large job's results, updated from the part that new answers touch."""

from functools import cache

import pytest

from crowdtell.estimators import analyze
from crowdtell.estimators.update import WholeFit
from crowdtell.simulator import simulate

CORE = ["task", "worker", "label"]


@cache
def job(preset):
    crowd = simulate(preset, tasks=20_000, workers=1000, answers_per_task=3)
    return crowd.answers[CORE], crowd.workers["persona"]


def test_an_update_gives_the_verdicts_and_labels_of_a_whole_fit():
    answers, persona = job("demo")
    busy = persona[answers["worker"].value_counts().reindex(persona.index) >= 30]
    active = answers["worker"].isin(busy.groupby(busy).head(3).index)
    turn = answers.groupby("worker").cumcount()
    before, after = (answers[~active | (turn < answered)] for answered in (3, 30))
    earlier, whole = analyze(before), analyze(after)
    changed = after[active[after.index]]

    update = WholeFit(before, earlier).update(changed, analyze)
    workers, tasks = update.workers, update.answers.index
    assert set(workers) == set(changed["worker"])
    assert set(tasks) == set(after.drop(before.index)["task"])
    assert set(earlier.workers["verdict"][workers]) == {"unsure"}
    assert {"keep", "exclude"} <= set(whole.workers["verdict"][workers])
    ours, theirs = (x.workers.loc[workers] for x in (update.result, whole))
    assert ours[["answers", "verdict"]].equals(theirs[["answers", "verdict"]])
    assert ours["settled"].any()
    assert theirs["settled"][ours["settled"]].all()
    ours, theirs = (x.labels.loc[tasks] for x in (update.result, whole))
    assert (ours["label"] == theirs["label"]).mean() > 0.97
    assert (ours["confidence"] - theirs["confidence"]).abs().mean() < 0.03


def test_a_change_to_much_of_the_job_needs_a_whole_fit():
    answers, persona = job("demo")
    fit, workers = WholeFit(answers, analyze(answers)), persona.index
    assert fit.can_update(workers[:5])
    assert not fit.can_update(workers[:300])
    assert fit.update(answers[answers["worker"].isin(workers[:80])], analyze) is None


@pytest.mark.parametrize(("preset", "options"), [("ratings", {}), ("demo", {"opinion": True})])
def test_labels_that_need_more_than_workers_accuracies_are_fitted_whole(preset, options):
    answers, persona = job(preset)
    assert not WholeFit(answers, analyze(answers, **options)).can_update(persona.index[:1])
