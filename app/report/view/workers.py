"""Each worker's verdict, with the evidence beside the crowd's."""

from typing import Any

import pandas as pd

from crowdtell.estimators.analysis import Analysis

from ..text import figure, short
from . import behaviors, confusions

BY_URGENCY = ("exclude", "retrain", "unsure", "keep")
FLAGS = ("collusion", "automation", "assisted")
USAGE = ("bias", "spread", "noise")


def needs_attention(workers: pd.DataFrame) -> pd.Series:
    return workers["verdict"].isin(BY_URGENCY[:2]) | (workers[list(FLAGS)] != "").any(axis=1)


def worker_rows(
    result: Analysis, most: int | None, only: pd.Index | None = None
) -> list[dict[str, Any]]:
    workers = result.workers.assign(
        attention=needs_attention(result.workers),
        rank=result.workers["verdict"].map(BY_URGENCY.index),
    )
    if only is not None:
        workers = workers[workers.index.isin(only)]
    workers = workers.sort_values(
        ["attention", "rank", "accuracy", "careless"],
        ascending=[False, True, True, False],
        kind="stable",
    ).iloc[:most]
    usual = behaviors.of_workers(result.answers, workers.index)
    mistakes = confusions.of_workers(result, workers.index)
    return [
        {
            "worker": worker,
            "id": short(worker, 200),
            "verdict": row["verdict"],
            "attention": row["attention"],
            "answers": row["answers"],
            "accuracy": figure(row["accuracy"]),
            "careless": figure(row["careless"]),
            "low": figure(row["accuracy_low"]),
            "high": figure(row["accuracy_high"]),
            "reason": short(row["reason"], 400),
            "flags": {flag: short(row[flag], 400) for flag in FLAGS if row[flag]},
            "usage": {name: row[name] for name in USAGE if figure(row.get(name)) is not None},
            "confusions": mistakes[at],
            "behaviors": usual[at],
        }
        for at, (worker, row) in enumerate(workers.to_dict("index").items())
    ]
