"""The default model on simulated crowds, beside Dawid-Skene and the paper's classifier.

    python benchmarks/accuracy/model_simulated.py [--seeds 10]

Seeds count from 0; the model was tuned on seeds from 100. F is for flagging the tenth of workers
with the lowest estimate, against the tenth whose true accuracy is lowest.
"""

import argparse

import numpy as np
import pandas as pd

from crowdtell.estimators import BehaviorClassifier, DawidSkene, analyze
from crowdtell.simulator import Simulation, simulate

CORE = ["task", "worker", "label"]
EARLY = {"answers_per_worker": 10, "answers_per_task": 2}
GOOD = {"careful": 0.7, "expert": 0.3}


def f_score(estimates: pd.Series, crowd: Simulation) -> float:
    """Both tenths are the same size, so precision, recall and F are one figure."""
    true, tenth = crowd.workers["accuracy"][estimates.index], round(len(estimates) / 10)
    return estimates.nsmallest(tenth).index.isin(true.nsmallest(tenth).index).mean()


def f_scores(crowd: Simulation, plain: Simulation, min_tasks: int) -> dict[str, float]:
    answers = crowd.answers
    scores = {
        "default model": f_score(analyze(answers).workers["accuracy"], crowd),
        "answers alone": f_score(analyze(answers[CORE]).workers["accuracy"], crowd),
        "no button": f_score(analyze(plain.answers).workers["accuracy"], plain),
        "Dawid-Skene": f_score(DawidSkene().fit(answers).skills_, crowd),
    }
    held_out = BehaviorClassifier(min_tasks=min_tasks).cross_validate(answers).workers
    return scores | {"paper's classifier": f_score(-held_out["score"], crowd)}


def judged(crowd: Simulation) -> pd.DataFrame:
    workers = analyze(crowd.answers).workers
    truth = crowd.workers.loc[workers.index]
    covered = truth["accuracy"].between(workers["accuracy_low"], workers["accuracy_high"])
    return workers.assign(persona=truth["persona"], covered=covered)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    seeds = range(parser.parse_args().seeds)

    table = {}
    for name, changes, min_tasks in (("paper", {}, 100), ("early", EARLY, 10)):
        crowds = (
            [simulate(p, seed, **changes) for p in ("paper", "paper-baseline")] for seed in seeds
        )
        table[name] = pd.DataFrame([f_scores(*pair, min_tasks) for pair in crowds]).mean()
    print(pd.DataFrame(table).round(3).to_string(), end="\n\n")

    paper, early, good = (
        pd.concat(judged(simulate("paper", seed, **changes)) for seed in seeds)
        for changes in ({}, EARLY, {"mix": GOOD})
    )
    regular = paper[paper["answers"] >= 30]
    fine = regular["verdict"][regular["persona"].isin(GOOD)]
    confused = regular["verdict"][regular["persona"] == "misunderstanding"]
    ours = table["early"]["default model"]
    for what, figure, target in (
        ("F on paper", table["paper"]["default model"], "0.72 or more"),
        ("early F over Dawid-Skene's", ours / table["early"]["Dawid-Skene"], "1.25 or more"),
        (
            "early F over the classifier's",
            ours / table["early"]["paper's classifier"],
            "1.25 or more",
        ),
        ("early F over answers alone", ours / table["early"]["answers alone"], "over 1"),
        ("careful and expert kept", np.mean(fine == "keep"), "0.95 or more"),
        ("careful and expert excluded", np.mean(fine == "exclude"), "under 0.01"),
        ("misunderstanding retrained", np.mean(confused == "retrain"), "0.8 or more"),
        ("excluded where none is bad", np.mean(good["verdict"] == "exclude"), "under 0.01"),
        ("covered on paper", paper["covered"].mean(), "0.85 to 0.95"),
        ("covered early", early["covered"].mean(), "0.85 to 0.95"),
        ("covered where none is bad", good["covered"].mean(), "0.85 to 0.95"),
    ):
        print(f"{what:32} {figure:6.3f}  target {target}")


if __name__ == "__main__":
    main()
