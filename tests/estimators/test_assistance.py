"""Workers who pass a chatbot's answers off as their own, and programs that read the page."""

import numpy as np
import pandas as pd
import pytest

from crowdtell.estimators import analyze
from crowdtell.simulator import simulate

CORE = ["task", "worker", "label"]
ESSAY = "As a language model I would say that this review is mostly positive in tone. " * 2


def crowd(seed=0, **mix):
    evenly = {"acts": {"stamina": 1}, "variety": 0.3}
    personas = dict.fromkeys(mix, evenly)
    return simulate(
        seed=seed, workers=20, tasks=400, answers_per_task=5, mix=mix, personas=personas
    )


def flagged(result, job, flag="assisted"):
    return job.workers["persona"][result.workers[flag] != ""].value_counts().to_dict()


@pytest.mark.parametrize("seed", range(3))
def test_sharing_a_machines_mistakes_is_flagged_and_being_right_with_it_is_not(seed):
    job = crowd(seed, careful=9, expert=3, hasty=3, spammer=2, assisted=3)
    result = analyze(pd.concat([job.answers[CORE], job.chatbot]))
    assert set(flagged(result, job)) == {"assisted"}
    busy = job.workers.query("persona == 'assisted' and answers >= 100")
    assert result.workers["assisted"][busy.index].all()
    perfect = job.truth.reset_index().assign(worker="gpt-4o")
    assert flagged(analyze(pd.concat([job.answers[CORE], perfect])), job) == {}


def test_copying_and_leaving_is_flagged_with_no_machine_to_compare():
    job = crowd(careful=12, distracted=5, assisted=3)
    result = analyze(job.answers)
    assert flagged(result, job) == {"assisted": 3}
    assert set(result.workers["verdict"][result.workers["assisted"] != ""]) <= {"keep", "unsure"}


def test_flagged_workers_count_once():
    rng = np.random.default_rng(0)
    truth = rng.integers(0, 2, 300)
    chatbot = truth ^ (rng.random(300) < 0.25)

    def worker(name, answers, slips, asks):
        label = answers ^ (rng.random(300) < slips)
        counts = {"pastes": asks, "away_seconds": 9.0 * asks}
        return pd.DataFrame({"task": range(300), "worker": name, "label": label, **counts})

    honest = [worker(f"w{n}", truth, 0.1, 0) for n in range(3)]
    result = analyze(pd.concat(honest + [worker(f"x{n}", chatbot, 0.05, 1) for n in range(4)]))
    assert (result.workers["assisted"] != "").tolist() == [False] * 3 + [True] * 4
    assert (result.labels["label"] == truth).mean() > 0.92
    assert set(result.workers["accuracy"].nlargest(3).index) == {"w0", "w1", "w2"}


def test_no_one_is_flagged_for_what_the_job_has_everyone_do():
    result = analyze(crowd(careful=1).answers.assign(copies=1, away_seconds=10.0))
    assert not result.workers["assisted"].any()
    assert any("may call for" in note for note in result.notes)


def test_pasted_free_text_is_flagged_and_typed_dictated_or_quoted_text_is_not():
    columns = ["worker", "keys", "pastes", "copies"]
    ways = [("pasted", 2, 1, 0), ("typed", 170, 1, 0), ("dictated", 0, 0, 0), ("quoted", 4, 1, 1)]
    choices = pd.DataFrame(ways, columns=columns).assign(task=1, question="tone", label="good")
    texts = choices.assign(question="why", label=ESSAY, kind="text")
    workers = analyze(pd.concat([choices.assign(kind="single"), texts])).workers
    assert list(workers.index[workers["assisted"] != ""]) == ["pasted"]


def test_being_right_without_a_look_is_flagged_and_guessing_without_one_is_not():
    job = crowd(careful=12, spammer=5, agent=3)
    result = analyze(job.answers)
    assert flagged(result, job, "automation") == {"agent": 3}
    assert flagged(result, job) == {}
