"""The rating model on real raters whose truth it never sees, and its intervals in simulation.

    python benchmarks/accuracy/ratings.py DATA SOURCE...

DATA has a folder for each set, with answers.csv and truth.csv. Each SOURCE lists the sets of one
study, joined by commas. For the left-out figures, the constants in GRID are chosen again without
the source that is scored.
"""

import sys
from itertools import product
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

from crowdtell.estimators import analyze
from crowdtell.estimators.kinds.rating import raters
from crowdtell.simulator import simulate

GRID = {"SPREAD_ANSWERS": (4, 40, 400), "BIAS_VARIANCE": (0.1, 0.5), "ATYPICAL": (0.02, 0.1, 0.25)}
SEEDS = range(10, 14)
COLUMNS = ["all answers", "three per task", "careless added"]


def with_careless(answers: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Half as many raters again: every other one draws from all ratings, and the rest give one."""
    rng, labels = np.random.default_rng(seed), answers["label"]
    own = dict(list(answers.groupby("worker")))
    parts = [answers]
    for number, like in enumerate(rng.choice(list(own), len(own) // 2)):
        drawn = rng.choice(labels, len(own[like]))
        if number % 2:
            drawn[rng.random(len(drawn)) < 0.9] = labels.mode()[0]
        parts.append(own[like].assign(worker=f"careless {number}", label=drawn))
    return pd.concat(parts).astype({"worker": str})


def correlations(folder: Path, by_mean: bool = False) -> list[float]:
    answers = pd.read_csv(folder / "answers.csv").assign(kind="rating")
    truth = pd.read_csv(folder / "truth.csv", index_col=0)["label"]
    thinned = [answers.sample(frac=1, random_state=s).groupby("task").head(3) for s in SEEDS]

    def correlation(view: pd.DataFrame) -> float:
        scores = view.groupby("task")["label"].mean() if by_mean else analyze(view).labels["score"]
        return scores.corr(truth)

    views = [answers], thinned, [with_careless(answers, seed) for seed in SEEDS]
    return [np.mean([correlation(view) for view in each]) for each in views]


def on_real_sets(data: Path, sources: list[list[str]]) -> pd.DataFrame:
    sets = [name for source in sources for name in source]

    def table(by_mean: bool = False) -> pd.DataFrame:
        return pd.DataFrame([correlations(data / name, by_mean) for name in sets], sets, COLUMNS)

    tried = []
    for point in product(*GRID.values()):
        with patch.multiple(raters, **dict(zip(GRID, point, strict=True))):
            tried.append(table())
    left_out = pd.concat(
        max(tried, key=lambda scores: scores.drop(source).mean(axis=None)).loc[source]
        for source in sources
    )
    rows = {"the mean": table(by_mean=True), "crowdtell": table(), "left out": left_out}
    return pd.DataFrame({name: scores.mean() for name, scores in rows.items()}).T


def coverage(**changes: object) -> float:
    shares = []
    for seed in SEEDS:
        crowd = simulate("ratings", seed, **changes)
        labels = analyze(crowd.answers).labels
        truth = crowd.truth[labels.index]
        shares.append(truth.between(labels["score_low"], labels["score_high"]).mean())
    return float(np.mean(shares))


if __name__ == "__main__":
    for changes in ({}, {"answers_per_task": 2}, {"answers_per_task": 10}, {"bounds": [0, 100]}):
        print(f"simulated {changes}: 90% intervals cover {coverage(**changes):.1%}")
    sources = [source.split(",") for source in sys.argv[2:]]
    print(on_real_sets(Path(sys.argv[1]), sources).round(3))
