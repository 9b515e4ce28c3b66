"""On real people and language models: what machines save, and how well copying one is flagged.

    python benchmarks/accuracy/machines.py DATA

DATA has a folder for each set, with people's answers.csv and the models' machines.csv.

The replay buys at most one answer per task, by a hosted job's rule: a random sample, and then the
most doubtful tasks after each refit. Labels are scored against the people's other answers, and it
ends when they match those as often as one person on every task does.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from crowdtell.collector.hosted.pool.pool import sample_size
from crowdtell.estimators import analyze
from crowdtell.estimators.spending import worth_another_answer

SEEDS, STEP = range(5), 0.1  # of the tasks, between refits
COPIED, COPIER_ANSWERS = 0.9, 100


def share_needed(people: pd.DataFrame, machines: pd.DataFrame, seed: int) -> float:
    shuffled = people.sample(frac=1, random_state=seed)
    first = ~shuffled["task"].duplicated()
    once, held = (
        shuffled[first].set_index("task").sample(frac=1, random_state=seed),
        shuffled[~first],
    )

    def matches(labels: pd.Series) -> float:
        return (held["task"].map(labels) == held["label"]).groupby(held["task"]).mean().mean()

    bought = once.index[: sample_size(len(once))]
    while len(bought) < len(once):
        result = analyze(pd.concat([once.loc[bought].reset_index(), machines]))
        if matches(result.labels["label"]) >= matches(once["label"]):
            break
        doubtful = worth_another_answer(result, target=None).query("answers == 0")
        bought = bought.append(doubtful.index[: round(STEP * len(once))])
    return len(bought) / len(once)


def flags(people: pd.DataFrame, machines: pd.DataFrame, name: str, seed: int) -> pd.Series:
    """With a worker added who gives this machine's answer, or else that of a real person."""
    rng = np.random.default_rng(seed)
    own = people.sample(frac=1, random_state=rng).drop_duplicates("task").head(COPIER_ANSWERS)
    said = own["task"].map(machines[machines["worker"] == name].set_index("task")["label"])
    copier = own.assign(
        worker="copier", label=said.where(rng.random(len(own)) < COPIED, own["label"])
    )
    return analyze(pd.concat([people, copier, machines])).workers["assisted"] != ""


def score(folder: Path) -> dict[str, float]:
    people = pd.read_csv(folder / "answers.csv")
    machines = pd.read_csv(folder / "machines.csv").assign(machine=True)
    names = machines["worker"].unique().tolist() * 3
    flagged = pd.DataFrame(flags(people, machines, name, seed) for seed, name in enumerate(names))
    return {
        "answers needed": np.mean([share_needed(people, machines, seed) for seed in SEEDS]),
        "copiers flagged": flagged.pop("copier").mean(),
        "people flagged": flagged.mean(axis=None),
    }


if __name__ == "__main__":
    table = pd.DataFrame({x.name: score(x) for x in sorted(Path(sys.argv[1]).iterdir())}).T
    table.loc["mean"] = table.mean()
    print(table.round(3).to_string())
