from xml.etree import ElementTree

import pandas as pd
import pytest
from click.testing import CliRunner
from pandas.testing import assert_frame_equal

from crowdtell.cli import main
from crowdtell.estimators import DawidSkene, analyze
from crowdtell.estimators.aggregators.methods import AGGREGATORS
from crowdtell.experiments.comparison import Comparison
from crowdtell.experiments.crowds import Crowd
from crowdtell.experiments.parallel import Runner
from crowdtell.outputs.tables import write_table
from crowdtell.simulator import simulate


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def evaluate(line, succeeds=True):
    jobs = [] if "--dask" in line else ["--jobs", "1"]
    result = CliRunner().invoke(main, ["evaluate", *line.split(), *jobs], catch_exceptions=False)
    assert (result.exit_code == 0) == succeeds, result.output
    return result.output


def saved(preset="demo", **changes):
    crowd = simulate(preset, **changes)
    write_table(crowd.answers, "answers.csv")
    write_table(crowd.truth, "truth.csv")
    return crowd


def small(seed=0, preset="demo"):
    crowd = simulate(preset, seed, tasks=60, workers=12, answers_per_task=5)
    return Crowd(crowd.answers, crowd.truth, list(crowd.scenario.labels))


def words(plot):
    return " ".join(ElementTree.parse(plot).getroot().itertext())


def test_files_are_scored_by_every_method_without_seeing_the_truth():
    crowd = saved(answers_per_task=2)
    output = evaluate("methods answers.csv --truth truth.csv --out out")
    scores = pd.read_csv("out/methods.csv", index_col="method")["accuracy"]
    assert scores.index.tolist() == ["default", *AGGREGATORS]
    for method, labels in {
        "default": analyze(crowd.answers).labels["label"],
        "dawid-skene": DawidSkene().fit_predict(crowd.answers),
    }.items():
        assert scores[method] == pytest.approx((labels[crowd.truth.index] == crowd.truth).mean())
        assert f"{100 * scores[method]:.1f}" in output
    assert scores.max() < 1
    assert "Simulated" not in output
    assert "dawid-skene" in words("out/methods.svg")


def test_accuracy_rises_with_answers_and_has_a_spread_over_seeds():
    output = evaluate("answers --seeds 3 --method GLAD,mv --out out")
    summary = pd.read_csv("out/answers.csv").set_index(["method", "answers_per_task"])
    seeds = pd.read_csv("out/answers-seeds.csv").query("method == 'glad' and answers_per_task == 2")
    glad = summary.loc["glad"]
    assert glad.index.tolist() == [1, 2, 3, 5]
    assert glad["accuracy"][5] > glad["accuracy"][1] + 0.05
    assert seeds["seed"].tolist() == [0, 1, 2]
    assert glad["accuracy_sd"][2] == pytest.approx(seeds["accuracy"].std(), abs=1e-5)
    assert "Simulated" in output
    assert "Simulated" in words("out/answers.svg")
    assert "24/24" in output


def test_the_rakel_paper_is_one_command_with_a_curve_at_each_threshold():
    saved("emotions", tasks=40, workers=10, answers_per_task=3)
    evaluate("rakel answers.csv --truth truth.csv --seeds 1 --method rakel,mv --out out")
    spam = pd.read_csv("out/spammers.csv")
    rakel = spam[spam["method"] == "rakel"].groupby("threshold")["spammers"].agg(list)
    assert rakel.to_dict() == {at: [0, 1, 2, 3, 5, 10] for at in (0, 0.2, 0.5, 0.8)}
    voted = spam[spam["method"] == "majority-vote"].set_index("spammers")["micro_f1"]
    assert voted[10] < voted[0] - 0.2
    assert "θ = 0.8" in words("out/spammers.svg")
    assert pd.read_csv("out/answers.csv")["answers_per_task"].unique().tolist() == [1, 2, 3]


def test_a_multi_select_compares_the_default_with_the_papers_seven_methods():
    comparison = Comparison(lambda seed: small(seed, "emotions"), seeds=1, runner=Runner(1))
    scores = comparison.as_collected()
    assert scores["method"].nunique() == 8
    assert scores.query("method == 'default'")["accuracy"].item() > 0.8


def test_thinning_keeps_so_many_answers_and_more_include_fewer():
    two, three = (small().thinned(n, seed=1).answers for n in (2, 3))
    assert set(two["task"].value_counts()) == {2}
    assert set(two.index) < set(three.index)
    assert set(two.index) != set(small().thinned(2, seed=2).answers.index)


def test_spammers_give_every_task_one_label_or_none():
    crowd = small(preset="emotions")
    spam = crowd.spammed(3, seed=0).answers[len(crowd.answers) :]
    assert spam.groupby("worker")["task"].nunique().tolist() == [60] * 3
    assert set(spam["label"].map(tuple)) == {(), *((label,) for label in crowd.options)}
    assert crowd.spammed(3, seed=0).answers["worker"].nunique() == 15


def test_one_of_several_questions_is_scored():
    rows = [(t, w, q, f"{q}{t % 2}") for t in range(4) for w in "ab" for q in ("tone", "topic")]
    answers = pd.DataFrame(rows, columns=["task", "worker", "question", "label"])
    answers.to_csv("answers.csv", index=False)
    pd.DataFrame({"task": [0, 1], "tone": "tone0", "topic": ["topic0", "topic1"]}).to_csv(
        "truth.csv", index=False
    )
    line = "methods answers.csv --truth truth.csv --method mv"
    assert "--question" in evaluate(line, succeeds=False)
    assert " 50.0 " in evaluate(f"{line} --question tone")
    assert " 100.0 " in evaluate(f"{line} --question topic")


def test_the_intervention_table_from_a_file():
    saved(workers=60)
    output = evaluate("intervention answers.csv --seeds 1 --alpha 15 --min-tasks 10 --out out")
    table = pd.read_csv("out/intervention.csv")
    assert table["method"].tolist() == ["limited", "proposed"]
    assert f"{100 * table['recall'][1]:.1f}" in output
    assert "published" not in words("out/intervention.svg")


def test_the_simulated_intervention_table_stands_beside_the_published_one(monkeypatch):
    ours = pd.DataFrame({"alpha": [10.0], "method": "proposed", "precision": 0.5, "recall": 0.6})
    monkeypatch.setattr(
        "crowdtell.experiments.intervention.intervention_scores",
        lambda *_: ours.assign(f1=0.55),
    )
    assert "60.0 ±0.0 (84)" in evaluate("intervention --seeds 2 --alpha 10 --out out")
    assert "published" in words("out/intervention.svg")


def test_processes_give_the_scores_of_one():
    one, two = (Comparison(small, 2, ["mace"], runner=Runner(n)).by_answers() for n in (1, 2))
    assert_frame_equal(one, two)


def test_a_dask_cluster_does_the_fits_and_gives_the_same_scores():
    distributed = pytest.importorskip("distributed")
    line = "spammers --seeds 2 --spammers 0,4 --method ds,glad"
    evaluate(f"{line} --out here")
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        host="127.0.0.1",
        protocol="tcp",
        processes=False,
        dashboard_address=None,
    ) as cluster:
        evaluate(f"{line} --out there --dask {cluster.scheduler_address}")
        assert cluster.workers[0].state.executed_count > 0
    assert_frame_equal(*(pd.read_csv(f"{place}/spammers-seeds.csv") for place in ("here", "there")))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("methods answers.csv", "give --truth FILE"),
        ("methods answers.csv --truth other.csv", "no label that fits the answers"),
        ("methods --truth truth.csv", "need the FILES"),
        ("methods answers.csv --preset films", "not both"),
        ("methods --preset nope", "neither a file nor a preset"),
        ("methods --method best", "no method named 'best'"),
        ("spammers --threshold 0.5,2", "not in the range"),
        ("intervention --gold truth.csv", "needs the FILES"),
    ],
)
def test_mistakes_are_named(line, message):
    saved(tasks=20, workers=5)
    pd.DataFrame({"task": ["elsewhere"], "label": ["neutral"]}).to_csv("other.csv", index=False)
    assert message in evaluate(line, succeeds=False)


@pytest.mark.parametrize("preset", ["ratings", "survey"])
def test_a_preset_without_true_labels_is_refused(preset):
    assert "choose among labels" in evaluate(f"methods --preset {preset}", succeeds=False)
