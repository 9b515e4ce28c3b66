"""Behaviors in plain words: each worker's beside the crowd's, and those that predicted quality."""

from typing import Any

import numpy as np
import pandas as pd

from crowdtell.estimators.encoding import codes
from crowdtell.schema import behavior_columns

from ..text import figure, records, short

MOST_BEHAVIORS = 6
# In the order in which a worker's are shown.
TITLES = {
    "seconds": "Seconds per task",
    "view_seconds": "Seconds viewing",
    "views": "Views per task",
    "changes": "Changes of answer",
    "away_seconds": "Seconds away",
    "pastes": "Pastes per task",
    "copies": "Copies per task",
    "answer_seconds": "Seconds to choose",
    "seconds_per_char": "Seconds per character",
    "view_seconds_per_char": "Seconds viewing per character",
    "keys": "Key presses",
    "pointer_pixels": "Pointer travel",
    "scroll_pixels": "Scrolling",
}
# A median of these would say nothing.
MOSTLY_ZERO_OR_ONE = {"views", "changes", "away_seconds", "pastes", "copies"}
IN_PLAIN_WORDS = {
    "in step with others on the same task": "high on the same tasks as for other workers",
}


def title(name: str) -> str:
    return TITLES.get(name) or short(name.removeprefix("behavior_").replace("_", " ").capitalize())


def effects(behavior: pd.DataFrame) -> list[dict[str, Any]]:
    rows = records(behavior.replace({"pattern": IN_PLAIN_WORDS}))
    return [row | {"title": title(row["behavior"])} for row in rows]


def of_workers(answers: pd.DataFrame, workers: pd.Index) -> list[list[dict[str, Any]]]:
    """For each worker, their usual behavior, the middle worker's, and their rank among all."""
    own = [name for name in behavior_columns(answers) if name.startswith("behavior_")]
    names = [name for name in dict.fromkeys(["seconds", *own, *TITLES]) if name in answers]
    names = [name for name in names if answers[name].max() > answers[name].min()]
    found: list[list[dict[str, Any]]] = [[] for _ in workers]
    worker, everyone = codes(answers["worker"])
    for name in names[:MOST_BEHAVIORS]:
        statistic = "mean" if name in MOSTLY_ZERO_OR_ONE else "median"
        usual = answers[name].astype(float).groupby(worker).agg(statistic)
        usual = usual.set_axis(everyone).dropna()
        shared = {"name": title(name), "crowd": figure(usual.median())}
        ranks = _ranks(usual).reindex(workers)
        for rows, value, rank in zip(found, usual.reindex(workers), ranks, strict=True):
            if pd.notna(value):
                rows.append(shared | {"value": value, "rank": rank})
    return found


def _ranks(values: pd.Series) -> pd.Series:
    """In words that hold in a small crowd too, and where many workers tie."""
    share, middle = (values.rank() - 0.5) / len(values), values.median()
    places = {
        "middle": values == middle,
        "lowest": values == values.min(),
        "highest": values == values.max(),
        "lowest tenth": share < 0.1,
        "highest tenth": share > 0.9,
        "lower half": values < middle,
    }
    return pd.Series(np.select(list(places.values()), list(places), "upper half"), values.index)
