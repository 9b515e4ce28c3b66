"""Each worker's verdict, with the evidence beside the crowd's."""

from typing import Any

import pandas as pd

from crowdtell.estimators.analysis import Analysis
from crowdtell.schema import behavior_columns

from . import confusions
from .slips import Slips
from .text import figure, short

VERDICTS = ("exclude", "retrain", "unsure", "keep")
FLAGS = ("collusion", "automation")
MOST_BEHAVIORS = 6
# Long-tailed behaviors are told by their median, and counts by their mean.
SHOWN = {
    "seconds": ("Seconds a task", "median"),
    "view_seconds": ("Seconds viewing", "median"),
    "views": ("Views a task", "mean"),
    "changes": ("Changes of answer", "mean"),
    "away_seconds": ("Seconds away", "mean"),
    "pastes": ("Pastes a task", "mean"),
    "answer_seconds": ("Seconds to choose", "median"),
}


def needs_attention(workers: pd.DataFrame) -> pd.Series:
    return workers["verdict"].isin(VERDICTS[:2]) | (workers[list(FLAGS)] != "").any(axis=1)


def worker_rows(result: Analysis, slips: Slips, most: int | None) -> list[dict[str, Any]]:
    workers = result.workers.assign(
        calm=~needs_attention(result.workers), rank=result.workers["verdict"].map(VERDICTS.index)
    )
    workers = workers.sort_values(["calm", "rank", "accuracy"], kind="stable").iloc[:most]
    habits = _habits(result.answers, workers.index)
    mistakes = confusions.of_workers(slips, workers.index)
    return [
        {
            "id": short(worker, 200),
            "verdict": row["verdict"],
            "attention": not row["calm"],
            "answers": row["answers"],
            "accuracy": figure(row["accuracy"]),
            "low": figure(row["accuracy_low"]),
            "high": figure(row["accuracy_high"]),
            "reason": short(row["reason"], 400),
            "flags": {flag: short(row[flag], 400) for flag in FLAGS if row[flag]},
            "confusions": mistakes[at],
            "behaviors": habits[at],
        }
        for at, (worker, row) in enumerate(workers.to_dict("index").items())
    ]


def _habits(answers: pd.DataFrame, workers: pd.Index) -> list[list[dict[str, Any]]]:
    """For each worker, their usual behavior, the middle worker's, and their rank among all."""
    own = [name for name in behavior_columns(answers) if name.startswith("behavior_")]
    shown = SHOWN | {name: (short(name.removeprefix("behavior_")), "median") for name in own}
    names = [
        name for name in shown if name in answers and answers[name].max() > answers[name].min()
    ]
    habits: list[list[dict[str, Any]]] = [[] for _ in workers]
    by_worker = answers.groupby("worker", sort=False)
    for name in names[:MOST_BEHAVIORS]:
        title, statistic = shown[name]
        usual = by_worker[name].agg(statistic).dropna()
        crowd, ranks = figure(usual.median()), (usual.rank() - 0.5) / len(usual)
        for rows, value, rank in zip(
            habits, usual.reindex(workers), ranks.reindex(workers), strict=True
        ):
            if pd.notna(value):
                rows.append({"name": title, "value": value, "crowd": crowd, "rank": rank})
    return habits
