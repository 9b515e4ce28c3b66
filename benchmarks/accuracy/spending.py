"""Replay real jobs under the spending rule, beside majority vote with five answers per task.

    python benchmarks/accuracy/spending.py FOLDER [--seeds 5]

FOLDER holds a folder for each job, with answers.csv (task, worker, label, and perhaps behaviors)
and truth.csv (task, label). Jobs with a mean of five answers per task or more are used. The rule
chooses a task and gets one of its unused answers at random; it never sees the truth.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from crowdtell.estimators import Analysis, analyze
from crowdtell.planning.replay import Replay
from crowdtell.schema import BEHAVIORS, REQUIRED

BUDGETS = (1.5, 2, 2.5, 3, 4)
STOPPING = {"min_priority": (0.1, 0.08, 0.06, 0.02), "target": (0.6, 0.8, 0.9)}
GOAL = 2.5
STEP = 0.25  # answers per task between refits


def load(folder: Path) -> tuple[pd.DataFrame, pd.Series]:
    answers = pd.read_csv(folder / "answers.csv", dtype=dict.fromkeys(REQUIRED, str))
    answers = answers.rename(columns=lambda c: c if c in REQUIRED + BEHAVIORS else f"behavior_{c}")
    truth = pd.read_csv(folder / "truth.csv", dtype=str).set_index("task")["label"]
    return answers.drop_duplicates(["task", "worker"]), truth[truth.index.isin(answers["task"])]


def majority(answers: pd.DataFrame, truth: pd.Series) -> float:
    """A tie counts as a fair draw among the tied labels."""
    votes = answers.value_counts(["task", "label"])
    winners = votes[votes == votes.groupby("task").transform("max")].reset_index()
    right = winners["label"] == winners["task"].map(truth)
    return right.groupby(winners["task"]).mean()[truth.index].mean()


def score(result: Analysis, truth: pd.Series) -> dict[str, float]:
    labels = result.labels.loc[truth.index]
    gap = (labels["confidence"] - (labels["label"] == truth)).to_numpy()
    tenth = (labels["confidence"] * 10).astype(int).clip(upper=9)
    return {
        "answers": len(result.answers) / len(result.labels),
        "accuracy": (labels["label"] == truth).mean(),
        "confidence": labels["confidence"].mean(),
        "ece": np.abs(np.bincount(tenth, gap)).sum() / len(gap),
    }


def run(answers: pd.DataFrame, truth: pd.Series, seed: int) -> dict[str, dict[str, float]]:
    replay, tasks = Replay(answers, seed), answers["task"].nunique()
    five = replay.fixed(5)
    rows = {"majority 5": {"answers": len(five) / tasks, "accuracy": majority(five, truth)}}
    rows["fixed 3"] = score(analyze(replay.fixed(3)), truth)
    curve = [score(each, truth) for each in replay.adaptive(budget=4 * tasks, step=STEP)]
    for budget in BUDGETS:
        rows[f"budget {budget:g}"] = [row for row in curve if row["answers"] <= budget][-1]
    for setting, values in STOPPING.items():
        for value in values:
            *_, last = replay.adaptive(**{setting: value}, step=2 * STEP)
            rows[f"{setting} {value:g}"] = score(last, truth)
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    runs = {}
    for path in sorted(options.folder.glob("*/truth.csv")):
        answers, truth = load(path.parent)
        if len(answers) >= 5 * answers["task"].nunique():
            for seed in range(100, 100 + options.seeds):  # none of them used to choose the rule
                runs[path.parent.name, seed] = pd.DataFrame(run(answers, truth, seed)).T
    table = pd.concat(runs, names=["set", "seed", "rule"])
    by_set = table.groupby(["set", "rule"], sort=False).mean()
    for measure in ("accuracy", "answers", "ece"):
        print(f"\n{measure}\n{by_set[measure].unstack(sort=False).round(3).to_string()}")
    means = by_set.groupby("rule", sort=False).mean()
    by_seed = table["accuracy"].groupby(["seed", "rule"]).mean().unstack()
    gain = by_seed.sub(by_seed["majority 5"], axis=0)
    means = means.assign(over_majority=gain.mean(), standard_error=gain.sem())
    print(f"\nMeans over the sets (target: majority vote's accuracy with {GOAL} answers)")
    print(means.round(4).to_string())
    for family in ("budget", *STOPPING):
        curve = means[means.index.str.startswith(family)]
        needed = np.interp(0, curve["over_majority"], curve["answers"], np.nan, np.nan)
        print(
            f"By {family}, it takes {needed:.2f} answers per task to match (nan: outside the curve)"
        )


if __name__ == "__main__":
    main()
