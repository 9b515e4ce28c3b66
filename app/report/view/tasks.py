"""The tasks that are in doubt."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np
import pandas as pd

from crowdtell.estimators.analysis import Analysis

from ..text import figure, short

MOST_TASKS = 100
MOST_LABELS = 6
SCORE = ("score", "score_low", "score_high")


def tasks_to_review(result: Analysis) -> list[dict[str, Any]]:
    labels, answers = result.labels, result.answers
    doubtful = labels[labels["needs_review"]]
    certainty = doubtful["confidence"]
    if "score" in doubtful:  # the widest intervals come first
        certainty = (doubtful["score_low"] - doubtful["score_high"]).fillna(certainty)
    certainty = certainty.fillna(0)  # unknown, where only machines answered
    doubtful = doubtful.loc[certainty.nsmallest(MOST_TASKS).index]
    keys = list(labels.index.names)
    votes: dict[tuple, Counter[str]] = defaultdict(Counter)
    theirs = answers.loc[among(answers, doubtful.index), [*keys, "label"]]
    for *item, label in theirs.to_numpy(object):
        votes[tuple(item)][short(label)] += 1
    rows = []
    for key, row in doubtful.to_dict("index").items():
        item = key if isinstance(key, tuple) else (key,)
        given = sorted(votes[item].items(), key=lambda vote: (-vote[1], vote[0]))
        scored = figure(row.get("score_low")) is not None
        rows.append(
            {
                "task": short(item[0], 200),
                "question": short(item[1]) if item[1:] else "",
                "content": short(row.get("content") or "", 300),
                "label": short(row["label"]),
                "confidence": figure(row["confidence"]),
                **{name: figure(row.get(name)) if scored else None for name in SCORE},
                "votes": given[:MOST_LABELS],
                "other_votes": sum(times for _, times in given[MOST_LABELS:]),
            }
        )
    return rows


def among(answers: pd.DataFrame, items: pd.Index) -> np.ndarray:
    found = answers["task"].isin(items.get_level_values(0)).to_numpy(copy=True)
    if items.nlevels > 1:
        found[found] = pd.MultiIndex.from_frame(answers.loc[found, list(items.names)]).isin(items)
    return found
